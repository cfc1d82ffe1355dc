#include "experiments/study/records.hpp"

#include <algorithm>

namespace pare {

std::vector<std::string> DataSummary::labels() const {
  std::vector<std::string> all(methods.size());
  std::ranges::transform(methods, all.begin(), &MethodSummary::label);
  return all;
}

const SizeTrial* JobRecord::trial_at(int size) const {
  const auto found = std::ranges::find(size_trials, size, &SizeTrial::size);
  return found == size_trials.end() ? nullptr : &*found;
}

Tolerance Tolerance::for_metric(const Metric& metric) const {
  if (amount > 0 || share > 0) return *this;
  return metric.may_have_units() ? Tolerance{.share = 0.02} : Tolerance{.amount = 0.01};
}

const MethodSummary& DataSummary::method(const std::string& label) const {
  return *std::ranges::find(methods, label, &MethodSummary::label);
}

Measure DataSummary::measure_of(const Selection& selection) const {
  if (!selection.merit_name.empty()) return {selection.merit_name + " merit"};
  return {metric->name(), metric->larger_is_better()};
}

std::vector<JobId> StudyRecord::jobs_of(int dataset, int method) const {
  std::vector<JobId> ids;
  for (int split = kFinal; split < size_of(datasets[dataset].test_splits); ++split) {
    for (int run = 0; run < datasets[dataset].methods[method].runs; ++run)
      ids.push_back({dataset, method, split, run});
  }
  for (int shuffle = 0; shuffle < datasets[dataset].permutations; ++shuffle)
    ids.push_back({dataset, method, kShuffled, shuffle});
  return ids;
}

std::vector<JobId> StudyRecord::jobs() const {
  std::vector<JobId> ids;
  for (int dataset = 0; dataset < size_of(datasets); ++dataset) {
    for (int method = 0; method < size_of(datasets[dataset].methods); ++method)
      std::ranges::copy(jobs_of(dataset, method), std::back_inserter(ids));
  }
  return ids;
}

}  // namespace pare
