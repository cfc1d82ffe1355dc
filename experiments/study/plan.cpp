#include "experiments/study/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/input/columns.hpp"
#include "experiments/study/cost_notes.hpp"
#include "experiments/study/defaults.hpp"
#include "experiments/study/row_parts.hpp"
#include "experiments/study/split_checks.hpp"
#include "framework/core/scope.hpp"
#include "framework/data/feature_groups.hpp"

namespace pare {

namespace {

/// The method for one data set, with all that it inherits. Throws a KeyError, relative to the method.
Method method_for(const MethodSpec& spec, const Study& study, const DataPlan& set) {
  const FeatureGroups groups(size_of(set.data.features), set.data.feature_groups);
  const std::vector<Choice<Preprocessor>>& steps = spec.preprocess ? *spec.preprocess : study.preprocess;
  Sizes sizes = spec.features;
  if (sizes.exactly > 0) sizes.min = sizes.max = sizes.exactly;
  const Choice<Strategy> strategy = spec.strategy ? spec.strategy : "all";
  const int least = sizes.min.value_or(strategy->traits().tests ? 0 : 1);
  return {.label = spec.label,
          .strategy = strategy,
          .scorer = spec.scorer,
          .extractor = spec.extract,
          .model = spec.model ? spec.model : set.model,
          .limits = {std::max(1, least), sizes.max > 0 ? sizes.max : groups.count(),
                     groups.groups_of(input::find_columns(set.data.features, "keep", spec.keep)),
                     spec.size_rule, spec.size_penalty, least == 0 && strategy->needs() != Needs::kNothing},
          .scale = spec.scale.value_or(study.scale),
          .budget = spec.budget.value_or(study.budget),
          .preprocessors = {steps.begin(), steps.end()},
          .balances_classes = spec.balance_classes.value_or(study.balance_classes),
          .runs = spec.runs.value_or(study.runs)};
}

/// Completes the plan's last data set.
void settle_dataset(Plan& plan) {
  const int dataset = size_of(plan.datasets) - 1;
  DataPlan& set = plan.datasets.back();
  if (plan.study.methods.empty()) {
    add_default_comparison(plan.study, set);
    plan.study.check();
  }
  if (!set.model) set.model = default_model(set.data.task);
  for (const std::string& note : set.reading.notes) plan.notes.push_back(set.name + ": " + note);
  settle_splits(set, plan.study, dataset, plan.notes);
  set.parts =
      row_parts(set.test_splits, set.tested_groups(), set.test.rule.time_of_row, set.test.rule.shuffles());
  Shape with_data = set.shape;
  with_data.data = &set.data;
  for (int method = 0; method < size_of(plan.study.methods); ++method) {
    try {
      set.methods.emplace_back(method_for(plan.study.methods[method], plan.study, set)).check(with_data);
    } catch (const KeyError& error) {
      plan.refuse(error, dataset, method);
    }
  }

  const auto dates = std::ranges::find(set.reading.set_aside, "dates", &input::SetAside::reason);
  if (!set.test.none && dates != set.reading.set_aside.end() && set.test.rule.shuffles()) {
    plan.notes.push_back(fmt::format(
        "{}: the rows have dates, in {}, but are shuffled for the test; to predict later rows "
        "from earlier ones, set cv.test to {{time: 5}}, or else list the column under data.ignore",
        set.name, dates->column));
  }
  note_thin_splits(set, plan.notes);
  for (const Method& method : set.methods) note_quadratic_cost(set, method, plan.notes);
}

}  // namespace

void Plan::refuse(const KeyError& error, int dataset, int method) const {
  study.refuse(datasets[dataset].named_in(error), {dataset, method, study.methods[method].label});
}

Plan make_plan(std::vector<Data> data, Study study) {
  study.check();
  if (data.empty()) study.refuse(KeyError("data", "is required"));
  if (data.size() > 1 && study.methods.empty())
    study.refuse(KeyError("methods", "is required for several data sets"));
  Plan plan{.study = std::move(study)};
  for (int i = 0; i < size_of(data); ++i) {
    if (std::ranges::contains(plan.datasets, data[i].name, &DataPlan::name))
      plan.study.refuse(
          KeyError("name", "must differ from those of the other data sets, got " + data[i].name),
          {.dataset = i});
    plan.datasets.push_back(prepare(std::move(data[i]), plan.study, i, data.size() > 1));
    settle_dataset(plan);
  }
  for (const std::string& note : plan.notes) add_note(note);
  return plan;
}

}  // namespace pare
