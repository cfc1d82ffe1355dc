#include "experiments/study/protocol.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "experiments/study/data_plan.hpp"
#include "framework/data/feature_groups.hpp"
#include "framework/data/target_encoding.hpp"

namespace pare {
namespace {

template <class Kind>
ComponentUse use_of(const std::shared_ptr<const Kind>& component) {
  if (!component) return {};
  ComponentUse use{.name = component->name(), .foreign = component->foreign()};
  const auto arguments_of = [](const Component& own) {
    Parameters::Arguments arguments;
    for (const Parameter& parameter : own.parameters())
      arguments[parameter.key] = argument_of(parameter.value);
    return arguments;
  };
  if (!use.foreign && Registry<Kind>::entries().contains(use.name)) {
    use = ComponentUse::named<Kind>(use.name);
    use.defaults = arguments_of(*Registry<Kind>::make(use.name));
  }
  use.arguments = arguments_of(*component);
  return use;
}

std::string budget_prose(const Budget& budget) {
  std::vector<std::string> limits;
  if (budget.evaluations) limits.push_back(counted(*budget.evaluations, "evaluation"));
  if (budget.seconds) limits.push_back(fmt::format("{:g} s", *budget.seconds));
  if (budget.patience) limits.push_back(counted(*budget.patience, "evaluation") + " without gain");
  return fmt::to_string(fmt::join(limits, " or "));
}

std::string rule_prose(const SplitSpec& spec, const Dataset& data) {
  using enum SplitRule::Kind;
  const SplitRule& rule = spec.rule;
  const char* stratified = data.task == Task::kRegression ? "" : "stratified ";
  const std::string repeated = rule.repeats > 1 ? fmt::format(", repeated {} times", rule.repeats) : "";
  if (rule.kind == kFolds)
    return fmt::format("{}{}-fold cross-validation{}", stratified, rule.folds, repeated);
  if (rule.kind == kLeaveOneOut)
    return data.groups.empty() ? "leave-one-out cross-validation" : "leave-one-group-out cross-validation";
  if (rule.kind == kHoldout) {
    return fmt::format("holding out a {}random sample of {}{}{}", stratified,
                       data.groups.empty() ? "" : "about ",
                       rule.holdout_rows > 0 ? counted(rule.holdout_rows, "row")
                                             : fmt::format("{:g}% of the rows", 100 * rule.holdout),
                       repeated);
  }
  if (rule.kind == kTime) {
    return fmt::format("forward validation in time ({}), with {} predicted from earlier rows alone{}",
                       spec.order_described(), counted(rule.folds, "period"),
                       rule.gap > 0 ? " after a gap of " + counted(rule.gap, "time point") : "");
  }
  if (rule.kind == kSplitter) return spec.divisions ? spec.described() : "the splitter " + spec.splitter_name;
  if (spec.names_rows()) return "holding out " + spec.described();
  return fmt::format("holding out each value of {} in turn", spec.column.value_or(""));
}

std::string split_prose(const SplitSpec& spec, const Dataset& data) {
  if (spec.none) return "";
  std::vector<std::string> together;
  const SplitRule& rule = spec.rule;
  if (!data.groups.empty() && rule.kind != SplitRule::Kind::kSplitter && !rule.pooled())
    together.emplace_back("the rows of a group");
  if (!data.copy_groups.empty() && rule.shuffles()) together.emplace_back("duplicate rows");
  return rule_prose(spec, data) +
         (together.empty() ? "" : fmt::format(", keeping {} together", fmt::join(together, " and ")));
}

}  // namespace

DataProtocol protocol_of(const DataPlan& set) {
  const Dataset& data = set.data;
  DataProtocol protocol{.search = split_prose(set.search, data),
                        .test = split_prose(set.test, data),
                        .metric = use_of(set.metric),
                        .groups = size_of(std::set(data.groups.begin(), data.groups.end()))};
  for (const Column& column : data.features) {
    const int missing =
        std::ranges::any_of(column.values, [](double cell) { return std::isnan(cell); }) ? 1 : 0;
    protocol.incomplete += missing;
    protocol.categorical += column.categorical() ? 1 : 0;
    protocol.many_levelled += size_of(column.levels) + missing > kMostIndicators ? 1 : 0;
  }
  return protocol;
}

MethodProtocol protocol_of(const DataPlan& set, const Method& method) {
  const Needs needs = method.strategy->needs();
  MethodProtocol protocol{
      .strategy = needs == Needs::kNothing ? ComponentUse() : use_of(method.strategy),
      .scorer = method.scorer.filter() ? use_of(method.scorer.filter()) : use_of(method.scorer.model()),
      .extractor = use_of(method.extractor),
      .model = use_of(method.model),
      .model_scores = !method.scorer && needs != Needs::kNothing && needs != Needs::kRows,
      .limits = method.limits,
      .scale = method.scale,
      .budget = budget_prose(method.budget_for(set.shape.features))};
  protocol.limits.keep =
      FeatureGroups(size_of(set.data.features), set.data.feature_groups).features_of(method.limits.keep);
  for (const auto& step : method.preprocessors) protocol.preprocessors.push_back(use_of(step));
  return protocol;
}

MethodProtocol protocol_in(const std::string& recipe) {
  auto steps =
      recipe | std::views::split(std::string_view(", then ")) | std::ranges::to<std::vector<std::string>>();
  if (steps.empty()) return {};
  MethodProtocol protocol{.model = ComponentUse::named<Model>(steps.back())};
  protocol.model.foreign = !Registry<Model>::entries().contains(steps.back());
  steps.pop_back();
  for (const std::string& step : steps) {
    const std::size_t by = step.find(" by ");
    if (Registry<Preprocessor>::entries().contains(step)) {
      protocol.preprocessors.push_back(ComponentUse::named<Preprocessor>(step));
    } else if (Registry<Extractor>::entries().contains(step)) {
      protocol.extractor = ComponentUse::named<Extractor>(step);
    } else {
      protocol.strategy = ComponentUse::named<Strategy>(step.substr(0, by));
    }
    if (by == std::string::npos) continue;
    const std::string scorer = step.substr(by + 4);
    protocol.scorer = Registry<Filter>::entries().contains(scorer) ? ComponentUse::named<Filter>(scorer)
                                                                   : ComponentUse::named<Model>(scorer);
  }
  return protocol;
}

}  // namespace pare
