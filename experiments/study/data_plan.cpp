#include "experiments/study/data_plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "experiments/input/frame.hpp"
#include "experiments/study/defaults.hpp"
#include "experiments/study/records.hpp"

namespace pare {

namespace {

/// The task that the metric implies, or else a model.
std::optional<Task> implied_task(const Metric* metric, const Model* model, const Study& study) {
  std::vector<const Component*> components{metric, model};
  for (const MethodSpec& method : study.methods) components.push_back(method.model.get());
  for (const Component* component : components) {
    if (component != nullptr && component->tasks().only()) return component->tasks().only();
  }
  return std::nullopt;
}

void require_suitable_metric(const DataPlan& set) {
  const Task task = set.data.task;
  if (set.metric->tasks().contains(task)) return;
  const auto suitable =
      Registry<Metric>::names_where([&](const Metric& other) { return other.tasks().contains(task); });
  throw KeyError("metric", fmt::format("must suit {}, the task of {} ({}), got {}; use one of {}",
                                       name_of(task), set.name, set.reading.task_reason, set.metric->name(),
                                       fmt::join(suitable, ", ")));
}

void require_features(const DataPlan& set) {
  constexpr int kMostNamed = 10;
  if (!set.data.features.empty()) return;
  const std::vector<std::string> aside = set.reading.set_aside_with_reasons();
  throw KeyError("", "must have a feature, but none is usable: " +
                         (aside.empty() ? "the target is the only column"
                                        : "set aside are " + listed(aside, kMostNamed)));
}

void require_groups_in_time(const DataPlan& set, const input::Grouping& grouping,
                            const input::RowPlaces& places) {
  for (const SplitSpec* spec : {&set.test, &set.search}) {
    if (!spec->in_time() || set.data.groups.empty()) continue;
    const int timed = spec->rule.time_of_row.empty() ? set.data.rows() : size_of(spec->rule.time_of_row);
    const auto rows = interleaved_rows(spec->rule, SplitRows::of(set.data, sequence(timed)));
    if (!rows) continue;
    throw KeyError(
        "groups",
        fmt::format("must follow one another under a split in time, but those{} on {}s {} and {} "
                    "interleave {}, so keeping them whole would train on the future. "
                    "Remove groups to predict later rows of the same ones, or use folds to predict new ones",
                    grouping.column ? " of " + *grouping.column : "", places.unit,
                    places.numbers[rows->first], places.numbers[rows->second], spec->order_described()));
  }
}

}  // namespace

Job DataPlan::job(int split) const {
  // Without the rows that the user named as the test set, the final search is the very one that was tested.
  if (split == kFinal && test.names_rows()) split = 0;
  return job_on(split == kFinal ? sequence(data.rows()) : test_splits[split].train(), split);
}

Job DataPlan::job_on(Rows train, int split) const {
  return {.data = &data,
          .search = &search.rule,
          .metric = metric.get(),
          .train = std::move(train),
          .random = split == kFinal ? final_random : random.fork("test split").fork(split)};
}

KeyError DataPlan::named_in(const KeyError& error) const {
  return one_of_several ? KeyError(error.key(), fmt::format("{} (data set {})", error.rule(), name)) : error;
}

void DataPlan::locate_in_cv(const Study& study, const std::string& key,
                            const std::function<void()>& work) const {
  try {
    work();
  } catch (const KeyError& error) {
    study.refuse(named_in(error.under("cv." + key)));
  }
}

DataPlan prepare(Data data, const Study& study, int dataset, bool several) {
  const NestedSplits splits = NestedSplits::of(
      study.search, data.test && !study.test ? SplitSpec::by_table("the test table") : study.test);
  const Random random(study.seed);
  DataPlan set{.name = data.name,
               .one_of_several = several,
               .metric = data.metric ? data.metric : study.metric,
               .model = data.model ? data.model : study.model,
               .search = splits.search,
               .test = splits.test,
               .random = random,
               .final_random = study.final_random.value_or(random.fork("final"))};
  const input::RoleHints hints{splits.columns(data.roles.include),
                               (set.test.none ? set.search : set.test).rule.shuffles(),
                               implied_task(set.metric.get(), set.model.get(), study)};
  const StudyPart part{.dataset = dataset};
  input::RoleAssignment assignment = study.locate(part, [&] {
    input::require_well_formed(data.table);
    if (data.test) input::require_well_formed(*data.test);
    if (data.roles.target.empty()) throw KeyError("target", "is required");
    if (data.test && !set.test.table)
      throw KeyError("test", "is a table to hold out, so the study must leave its own test unset");
    if (!data.test && set.test.table)
      throw KeyError("test", "is required, since the study's test is by a table");
    return input::RoleAssignment(std::move(data.table), data.roles, hints);
  });
  const int own_rows = assignment.table().rows();
  set.origin = input::Origin::of(assignment.table(), assignment.targets());
  if (data.test) set.locate_in_cv(study, "test", [&] { assignment.append(std::move(*data.test)); });
  set.locate_in_cv(study, "test", [&] { set.test.bind(assignment, own_rows); });
  set.locate_in_cv(study, "search", [&] { set.search.bind(assignment, own_rows); });
  for (const SplitSpec* spec : {&set.search, &set.test}) {
    if (spec->by && spec->by != kRowOrder) assignment.set_aside_time(*spec->by);
  }

  const input::RowPlaces places = assignment.table().places();
  study.locate(part, [&] {
    set.split_names = SplitNames(set.test, data.roles.grouping, assignment.table());
    std::tie(set.data, set.reading) = std::move(assignment).finish();
    require_features(set);
    require_groups_in_time(set, data.roles.grouping, places);
  });
  set.shape = shape_of(set.data);
  set.shape.data = nullptr;  // a plan may move
  set.metric_by_default = !set.metric;
  if (set.metric_by_default) set.metric = default_metric(set.data.task);
  study.locate(data.metric ? part : StudyPart(), [&] {
    require_suitable_metric(set);
    set.metric->check({.task = set.data.task, .data = &set.data});
  });
  if (study.tolerance.amount >= 1 && !set.metric->may_have_units()) {
    study.refuse(KeyError("tolerance", fmt::format("must be below 1 for {}; for a share, write {}%",
                                                   set.metric->name(), study.tolerance.amount)));
  }
  return set;
}

}  // namespace pare
