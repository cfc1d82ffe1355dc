#include "experiments/study/describe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "experiments/input/columns.hpp"
#include "experiments/study/digest.hpp"
#include "experiments/study/plugins.hpp"

namespace pare {
namespace {

std::string recipe_of(const Method& method) {
  std::vector<std::string> steps;
  steps.reserve(method.preprocessors.size());
  for (const auto& step : method.preprocessors) steps.push_back(step->name());
  if (method.strategy->needs() != Needs::kNothing)
    steps.push_back(method.strategy->name() + (method.scorer ? " by " + method.scorer->name() : ""));
  if (method.extractor) steps.push_back(method.extractor->name());
  steps.push_back(method.model->name());
  return fmt::to_string(fmt::join(steps, ", then "));
}

std::string settings_of(const Component* component) {
  // Nothing shows that foreign code is as it was, so no earlier work may match.
  if (component != nullptr && component->foreign()) {
    std::random_device chance;
    return fmt::format("{} {}", chance(), chance());
  }
  const Recipe recipe = Recipe::of(component);
  return fmt::format("{} {}", recipe.name, recipe.arguments);
}

/// All that a method's jobs depend on, but for their number.
std::string settings_of(const Method& method) {
  const auto& [min, max, keep, size_rule, size_penalty, may_be_empty] = method.limits;
  const auto& [evaluations, seconds, patience] = method.budget;
  std::string text =
      fmt::format("{}\n{} {} {} {} {} {} {} {} {} {}", method.label, may_be_empty ? 0 : min, max, keep,
                  static_cast<int>(size_rule), size_penalty, evaluations.value_or(0), seconds.value_or(0),
                  patience.value_or(0), static_cast<int>(method.scale), method.balances_classes);
  for (const Component* component : std::initializer_list<const Component*>{
           method.strategy.get(), method.scorer ? &*method.scorer : nullptr, method.extractor.get(),
           method.model.get()})
    text += "\n" + settings_of(component);
  for (const auto& step : method.preprocessors) text += "\n" + settings_of(step.get());
  return text;
}

std::string digest_of_folds(const std::vector<Fold>& folds) {
  std::string parts;
  for (const Fold& fold : folds)
    parts += digest_of(bytes_of(fold.validation)) + digest_of(bytes_of(fold.unused));
  return digest_of(parts);
}

/// How often the test splits go over their rows, or 0 if they are no shuffled ones and go over them once.
int repeats_of(const DataPlan& set) {
  const SplitRule& rule = set.test.rule;
  if (rule.kind == SplitRule::Kind::kFolds || rule.kind == SplitRule::Kind::kHoldout) return rule.repeats;
  std::vector<int> tests(set.data.rows());
  for (const Fold& split : set.test_splits) {
    for (const int row : split.validation) ++tests[row];
  }
  const int most = std::ranges::max(tests);
  return most > 1 ? most : 0;
}

/// All that a data set's jobs depend on, whatever their method.
std::string conditions_of(const Plan& plan, const DataPlan& set) {
  std::string text = fmt::format("{} {} {} {} {}", code_identity(), Random(set.final_random).bits(),
                                 plan.study.seed, settings_of(set.metric.get()), digest_of(set.data));
  for (const SplitSpec* level : {&set.search, &set.test}) {
    const SplitRule& rule = level->rule;
    text += fmt::format("\n{} {} {} {} {} {} {} {}", level->none, level->names_rows(),
                        static_cast<int>(rule.kind), rule.folds, rule.repeats, rule.holdout,
                        rule.holdout_rows, digest_of(bytes_of(rule.fold_of_row)));
    text += fmt::format(" {} {}", rule.gap, digest_of(bytes_of(rule.time_of_row)));
  }
  // A splitter is known by the folds that it gives.
  if (set.search.rule.splitter || set.test.rule.splitter) {
    text += digest_of_folds(set.test_splits);
    for (int split = kFinal; split < size_of(set.test_splits); ++split)
      text += digest_of_folds(set.job(split).search_folds());
  }
  return text;
}

DataSummary summary_of(const Plan& plan, const DataPlan& set) {
  DataSummary summary{.name = set.name,
                      .task = set.data.task,
                      .reading = set.reading,
                      .metric_recipe = Recipe::of(set.metric.get()),
                      .metric = set.metric,
                      .features = input::names_of(set.data.features),
                      .targets = set.data.targets,
                      .groups = set.tested_groups(),
                      .times = set.test.rule.time_of_row,
                      .row_weights = set.data.row_weights,
                      .tolerance = plan.study.tolerance,
                      .search_rule = set.search.described(),
                      .test_rule = set.test.described(),
                      .pooled = set.test.rule.pooled(),
                      .repeats = repeats_of(set),
                      .test_splits = set.test_splits,
                      .holds_back = set.test.names_rows(),
                      .parts = set.parts,
                      .split_column = set.split_names.column(),
                      .split_names = set.split_names.of(set.test_splits),
                      .protocol = protocol_of(set),
                      .permutations = plan.study.permutations};
  for (Column& target : summary.targets) target.values.own();  // results outlive what they borrow
  const std::string conditions = conditions_of(plan, set);
  for (const Method& method : set.methods) {
    summary.methods.push_back(
        {.label = method.label,
         .recipe = recipe_of(method),
         .baseline = method.strategy->needs() == Needs::kNothing && !method.extractor,
         .extractor = method.extractor ? method.extractor->name() : "",
         .model = method.model->name(),
         .balances_classes = method.balances_classes && set.data.task == Task::kClassification,
         .preprocesses = !method.preprocessors.empty(),
         .runs = method.runs,
         .size_penalty = method.limits.size_penalty,
         .candidates = set.shape.features,
         .key = digest_of(conditions + "\n" + settings_of(method)),
         .protocol = protocol_of(set, method)});
  }
  return summary;
}

}  // namespace

StudyRecord describe(const Plan& plan) {
  StudyRecord study{.format = kResultsFormat,
                    .name = plan.study.name,
                    .version = PARE_VERSION,
                    .experiment = plan.study.source ? plan.study.source->resolved(plan) : "",
                    .control = plan.study.control,
                    .notes = plan.notes,
                    .seed = std::to_string(plan.study.seed)};
  for (const DataPlan& set : plan.datasets) study.datasets.push_back(summary_of(plan, set));
  return study;
}

}  // namespace pare
