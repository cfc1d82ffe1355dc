#pragma once

#include <optional>

#include "framework/core/subset.hpp"

namespace pare {

/// The evidence of a strategy that tests features. A part that does not apply is empty.
struct Findings {
  /// For each feature, the least false discovery rate at which it would be selected.
  Weights q_values;
  std::optional<double> fdr;  ///< the rate that was asked for
  /// A bound on the expected number of selected features that are noise.
  std::optional<double> error_bound;
  /// Of a test that may leave features undecided: those that passed it, and those that are left.
  std::optional<Subset> confirmed;
  Subset tentative;
};

}  // namespace pare
