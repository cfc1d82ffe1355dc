#pragma once

#include "framework/model.hpp"
#include "framework/search.hpp"

namespace pare::strategies {

/// The same rows under a metric that shows small gains: squared errors for numbers, the log loss for the
/// logits of three or more classes, and the ROC area for other classes. Survival keeps its metric.
Problem smoothly_scored(const Problem& rows, const Model& model);

struct Guidance {
  double trust = 1;  ///< the prior odds of the feature at place i are (i + 3) to the power of -trust
  int places = 1;    ///< to fill
  int spare = 0;     ///< the features beyond those that take part
  int batch = 1;     ///< the features that a later step scores: the most promising when they were last scored
};

/// Reorders the start of a ranking by forward selection, on a problem that is smoothly scored. A feature
/// counts by its gain in log-likelihood on the folds, plus the log of its prior odds. So many rows overrule
/// the ranking, and few leave it as it is.
Ranking guided_forward(Search& search, Ranking ranking, const Guidance& guidance);

}  // namespace pare::strategies
