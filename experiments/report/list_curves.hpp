#pragma once

#include "experiments/study/outcome.hpp"

namespace pare::report {

/// The held-out curves of a data set, for classes. A list has none if its predictions are not finite, and has
/// no bins if its model gives no probabilities.
struct ListCurves {
  std::vector<std::vector<ClassCurves>> methods;  ///< in the order of DataOutcome::methods
  std::vector<ClassCurves> recommendation;
};

ListCurves list_curves(const DataOutcome& outcome);

}  // namespace pare::report
