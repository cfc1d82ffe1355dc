#pragma once

#include "experiments/study/data_plan.hpp"

namespace pare {

/// A method's held-out score after one shuffle of the target, with the splits, searches and fits all made
/// afresh (Ojala and Garriga, 2010). Every method gets the same shuffles. Throws as Job::run() does.
double shuffled_score(const DataPlan& set, const Method& method, int shuffle, EvaluationCounter* counter);

}  // namespace pare
