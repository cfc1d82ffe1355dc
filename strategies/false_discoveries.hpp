#pragma once

#include "framework/strategy.hpp"

namespace pare::strategies {

/// A strategy that gives each feature a q-value, and selects those within `fdr`, which it declares.
class FalseDiscoveryControl : public Strategy {
 public:
  Subset run(Search& search) const final;

 protected:
  /// Both have an entry for every feature. The q-values must not rise with the weights.
  struct Tested {
    Weights weights;
    Weights q_values;
  };

  FalseDiscoveryControl(Parameters& parameters, Needs needs);

  double fdr() const { return fdr_; }

 private:
  /// On the training rows of a fold, or of kAllRows.
  virtual Tested test(Search& search, int fold) const = 0;

  double fdr_;
};

}  // namespace pare::strategies
