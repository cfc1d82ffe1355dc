#include "experiments/study/shuffles.hpp"

#include <algorithm>

#include "experiments/study/held_out.hpp"
#include "framework/core/parallel.hpp"
#include "framework/data/permutation.hpp"

namespace pare {
namespace {

/// Neighbours in time are alike, and stay neighbours if the target is only shifted, with its end wrapped
/// round.
Rows shifted_in_time(const SplitRule& rule, int rows, Random random) {
  Rows order = sequence(rows);
  std::ranges::stable_sort(order, {}, [&](int row) { return rule.time_of(row); });
  const int shift = random.below(rows);
  Rows donors(rows);
  for (int i = 0; i < rows; ++i) donors[order[i]] = order[(i + shift) % rows];
  return donors;
}

/// For each row, the one whose target it gets. The values of a split column count as groups if there are no
/// others.
Rows donors_for(const DataPlan& set, const Random& random) {
  const int rows = set.data.rows();
  const SplitRule& rule = set.test.rule;
  if (set.tested_groups().empty() && set.test.in_time()) return shifted_in_time(rule, rows, random);
  const std::vector<Rows> groups =
      rows_by_group(set.tested_groups().empty() ? rule.fold_of_row : set.tested_groups(), rows);
  return constant_within(groups, Target::of(set.data, sequence(rows))) ? shuffled_between(groups, random)
                                                                       : shuffled_within(groups, random);
}

/// It borrows the features. A row's weight goes with its target.
Dataset with_targets_from(const Dataset& data, const Rows& donors) {
  Dataset shuffled{
      .task = data.task,
      .groups = data.groups,
      .copy_groups = data.copy_groups,
      .row_weights = data.row_weights.empty() ? data.row_weights : pick(data.row_weights, donors),
      .feature_groups = data.feature_groups,
      .spectrum = data.spectrum};
  for (const auto& [name, values, levels] : data.features)
    shuffled.features.push_back({name, Cells::borrow(values), levels});
  for (const auto& [name, values, levels] : data.targets)
    shuffled.targets.push_back({name, pick(values, donors), levels});
  return shuffled;
}

}  // namespace

double shuffled_score(const DataPlan& set, const Method& method, int shuffle, EvaluationCounter* counter) {
  const Dataset data =
      with_targets_from(set.data, donors_for(set, set.random.fork("shuffles").fork(shuffle)));
  const DataSummary summary{.task = data.task,
                            .metric = set.metric,
                            .targets = data.targets,
                            .row_weights = data.row_weights,
                            .pooled = set.test.rule.pooled(),
                            .test_splits = set.test_splits_of(data)};
  std::vector<JobRecord> records(summary.test_splits.size() * method.runs);
  parallel_within_memory(
      size_of(records), 16.0 * set.shape.rows * set.shape.columns + method.scratch_bytes(set.shape.rows),
      [&](int i) {
        const JobId id{.split = i / method.runs, .run = i % method.runs};
        const Fold& rows = summary.test_splits[id.split];
        Job job = set.job_on(rows.train(), id.split);
        job.data = &data;
        job.method = &method;
        job.run_number = id.run;
        const Trained made = job.run({counter});
        records[i] = {.id = id,
                      .predictions = made.pipeline.predict(data.features, made.sources, rows.validation,
                                                           set.metric->reads_labels()),
                      .output = made.pipeline.output};
      });
  MethodOutcome outcome{.finals = std::vector<const JobRecord*>(method.runs, records.data()),
                        .final = records.data()};
  for (const JobRecord& record : records) outcome.splits.push_back(&record);
  HeldOutScorer(summary).score(outcome);
  return outcome.test_mean;
}

}  // namespace pare
