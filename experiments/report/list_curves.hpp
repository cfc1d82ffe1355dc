#pragma once

#include "experiments/study/risk_groups.hpp"

namespace pare::report {

/// The held-out curves of a data set, for classes. A list has none if its predictions are not finite, and has
/// no bins if its model gives no probabilities.
struct ListCurves {
  std::vector<std::vector<ClassCurves>> methods;  ///< in the order of DataOutcome::methods
  std::vector<ClassCurves> recommendation;
};

ListCurves list_curves(const DataOutcome& outcome);

/// For survival; none unless there is a recommendation with features.
std::vector<SurvivalCurve> recommended_risk_groups(const DataOutcome& outcome);

}  // namespace pare::report
