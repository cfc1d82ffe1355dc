#pragma once

#include "strategies/discover/additive_model.hpp"

namespace pare::strategies {

/// What draws from the posterior show, for each feature that has terms.
struct Inclusion {
  Weights shares;   ///< of the draws in which it has a term
  Weights promise;  ///< the terms that it is expected to have, which also orders those that were never drawn
  double misfit = 0;  ///< minus the log-likelihood of a row in the first chain, but for a constant
  std::vector<double> residuals;  ///< of one last draw, response by response

  static auto members(auto& self) { return std::tie(self.shares, self.promise, self.misfit, self.residuals); }
};

struct Sampling {
  int features = 0;  ///< among which those with terms were shortlisted
  int chains = 1;    ///< at first; their number doubles until they give precise shares
  int sweeps = 0;    ///< of each chain, the first fifth of which are not counted
};

/// Draws which terms are in the model, by Gibbs sampling.
///
/// A priori, a feature's odds of joining k others among p are about (k + 1) / p, and the coefficients are
/// normal, with a variance that is learnt.
Inclusion sample_inclusion(const AdditiveModel& model, const Terms& terms, const Sampling& sampling,
                           Random random);

}  // namespace pare::strategies
