#include "experiments/study/risk_groups.hpp"

#include <algorithm>
#include <array>

#include "framework/linalg/sorting.hpp"

namespace pare {
namespace {

SurvivalCurve kaplan_meier(std::string name, const Target& target) {
  constexpr int kMostSteps = 200;
  const std::vector<int> order = rising_order(target.times);
  std::vector<SurvivalCurve::Step> steps{{.at_risk = target.rows()}};
  double at_risk = target.total_weight();
  for (int first = 0, end = 0; first < size_of(order); first = end) {
    const double time = target.times(order[first]);
    double events = 0;
    double leaving = 0;
    for (; end < size_of(order) && target.times(order[end]) == time; ++end) {
      leaving += target.weight(order[end]);
      events += target.weight(order[end]) * target.events(order[end]);
    }
    steps.push_back({time, steps.back().survival * (events > 0 ? std::max(0.0, 1 - events / at_risk) : 1),
                     size_of(order) - end});
    at_risk -= leaving;
  }
  return {std::move(name), target.rows(), static_cast<int>(target.events.sum()),
          pick(steps, thinned(sequence(size_of(steps)), kMostSteps))};
}

}  // namespace

// Each split has a model of its own, so risks are compared only within it, unless it is too small for that.
std::vector<SurvivalCurve> risk_groups(const DataSummary& data, const MethodOutcome& method, int size) {
  static const std::array kGroupNames{"low risk", "middle risk", "high risk"};
  if (data.task != Task::kSurvival) return {};
  std::array<Rows, kGroupNames.size()> groups;
  std::vector<bool> placed(data.rows());
  Rows rows;
  std::vector<double> risks;
  for (int split = 0; split < size_of(data.test_splits); ++split) {
    const JobRecord& record = method.tested(split, 0);
    const Matrix predictions = size > 0 ? record.trial_at(size)->predictions : record.predicted();
    if (!predictions.allFinite()) return {};
    rows.append_range(data.test_splits[split].validation);
    risks.append_range(predictions.reshaped());
    if (data.pooled && split + 1 < size_of(data.test_splits)) continue;
    const Vector ranks = mid_ranks(Vector::Map(risks.data(), size_of(risks)));
    for (int i = 0; i < size_of(rows); ++i) {
      if (!placed[rows[i]])
        groups.at(static_cast<int>(size_of(groups) * ranks(i) / size_of(rows))).push_back(rows[i]);
      placed[rows[i]] = true;
    }
    rows.clear();
    risks.clear();
  }
  const Dataset targets{.task = data.task, .targets = data.targets, .row_weights = data.row_weights};
  std::vector<SurvivalCurve> curves;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!groups.at(i).empty())
      curves.push_back(kaplan_meier(kGroupNames.at(i), Target::of(targets, groups.at(i))));
  }
  return curves;
}

}  // namespace pare
