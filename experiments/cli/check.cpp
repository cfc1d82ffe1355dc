#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "experiments/cli/options.hpp"
#include "experiments/input/columns.hpp"
#include "experiments/report/evidence.hpp"
#include "experiments/report/text.hpp"
#include "experiments/study/plan.hpp"

namespace pare::cli {
namespace {

constexpr std::size_t kMostShown = 8;

std::string target_text(const DataPlan& set) {
  const Dataset& data = set.data;
  if (data.task == Task::kSurvival) return report::survival_text(data.targets, set.reading);
  if (data.task != Task::kClassification) return listed(input::names_of(data.targets), kMostShown);
  const Column& target = data.targets.front();
  std::vector<std::string> classes;
  classes.reserve(target.levels.size());
  for (int label = 0; label < size_of(target.levels); ++label) {
    classes.push_back(fmt::format("{} ({})", target.levels[label],
                                  counted(std::ranges::count(target.values, label), "row")));
  }
  return fmt::format("{}: {}{}", target.name, listed(classes, kMostShown),
                     classes.size() == 2 ? "; the last is positive" : "");
}

report::TextRows column_rows(const DataPlan& set) {
  report::TextRows rows{{"file", set.reading.how},
                        {"task", fmt::format("{} ({})", name_of(set.data.task), set.reading.task_reason)},
                        {"target", target_text(set)}};
  const auto add = [&](const char* title, const std::vector<std::string>& names) {
    if (!names.empty())
      rows.push_back({title, fmt::format("{}: {}", with_commas(size_of(names)), listed(names, kMostShown))});
  };
  const auto features_that = [&](const auto& holds) {
    std::vector<std::string> names;
    for (const Column& column : set.data.features) {
      if (holds(column)) names.push_back(column.name);
    }
    return names;
  };
  const auto missing = [](double value) { return std::isnan(value); };
  add("numeric", features_that([](const Column& column) { return !column.categorical(); }));
  add("categorical", features_that([](const Column& column) { return column.categorical(); }));
  add("incomplete",
      features_that([&](const Column& column) { return std::ranges::any_of(column.values, missing); }));
  add("constant", features_that([](const Column& column) {
        return std::ranges::count(column.values, column.values[0]) == std::ssize(column.values);
      }));
  add("set aside", set.reading.set_aside_with_reasons());
  if (!set.data.groups.empty())
    rows.push_back({"groups", with_commas(std::ranges::max(set.data.groups) + 1)});
  rows.push_back({"metric", set.metric->name()});
  rows.push_back({"search folds", set.search.described()});
  rows.push_back({"held out", set.test.described()});
  return rows;
}

std::string effort_text(const Method& method, const Shape& shape) {
  constexpr double kLargestInFull = 1e15;
  const double evaluations = method.planned_evaluations(shape);
  if (std::isinf(evaluations))
    return method.budget.seconds ? fmt::format("for {:g} s", *method.budget.seconds) : "until no gain";
  return evaluations < kLargestInFull ? with_commas(std::llround(evaluations))
                                      : fmt::format("{:.1e}", evaluations);
}

report::TextRows method_rows(const DataPlan& set) {
  report::TextRows rows{
      {"method", "strategy", "scorer", "model", "features", "searches", "evaluations each"}};
  for (const Method& method : set.methods) {
    const Limits& limits = method.limits;
    const std::string scorer = method.scorer_or_model()->name();
    rows.push_back({method.label, method.strategy->name(),
                    method.strategy->needs() <= Needs::kRows ? "-" : scorer, method.model->name(),
                    limits.fewest() == limits.max ? std::to_string(limits.min)
                                                  : fmt::format("{} to {}", limits.fewest(), limits.max),
                    with_commas((std::ssize(set.test_splits) + 1) * method.runs),
                    effort_text(method, set.shape)});
  }
  return rows;
}

void check_experiment(const Invocation& invocation) {
  auto [keys, study, data] = experiment_of(invocation);
  const Plan plan = make_plan(std::move(data), study);
  std::int64_t searches = 0;
  for (const DataPlan& set : plan.datasets) {
    std::cout << fmt::format("{}: {}, {}\n{}\n{}\n", report::printable(set.name),
                             counted(set.data.rows(), "row"), counted(set.shape.features, "feature"),
                             report::aligned(column_rows(set), "ll"),
                             report::aligned(method_rows(set), "llllrrr"));
    for (const Method& method : set.methods)
      searches += method.runs * (std::ssize(set.test_splits) * (plan.study.permutations + 1) + 1);
  }
  std::cout << fmt::format("The experiment is valid: {} planned.\n", counted(searches, "search", "searches"));
}

}  // namespace

Command check_command() {
  return {"check",
          {"EXPERIMENT.yaml|DATA"},
          "validate it, and show how the data is read and the work planned",
          {target_option(), event_option(), transpose_option(), join_option(), set_option()},
          check_experiment};
}

}  // namespace pare::cli
