#include "experiments/study/migration.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "experiments/study/boosting_migration.hpp"

namespace pare {

void migrate_fields(nlohmann::json& tree) {
  using nlohmann::json;
  const auto reshape = [](json& state) {
    state = {{"matrices", std::move(state)}, {"bytes", json::object()}};
  };
  if (tree.contains("state")) reshape(tree["state"]);
  if (tree.contains("preprocessor_states")) std::ranges::for_each(tree["preprocessor_states"], reshape);
  if (!tree.contains("datasets")) return;
  for (json& data : tree["datasets"]) {
    data["metric_recipe"] = {{"name", data.at("metric")}};
    if (data.contains("weights")) data["row_weights"] = std::move(data["weights"]);
    for (json& method : data["methods"]) {
      const std::string recipe = method.at("recipe");  // which ends in the model
      method["model"] = recipe.substr(recipe.rfind(' ') + 1);
    }
  }
}

void infer_protocol(StudyRecord& study) {
  constexpr std::string_view kSeedKey = "\nseed: ";
  if (const std::size_t key = study.experiment.find(kSeedKey);
      study.seed.empty() && key != std::string::npos) {
    const std::string rest = study.experiment.substr(key + kSeedKey.size());
    study.seed = rest.substr(0, rest.find('\n'));
  }
  for (DataSummary& data : study.datasets) {
    if (data.protocol.recorded()) continue;
    // Format 1 held back "the last 10 rows" and "the rows of a file" too, but had no field to say so.
    data.holds_back |= study.format == 1 && data.test_rule.starts_with("the ");
    data.protocol.metric = ComponentUse::named<Metric>(data.metric_recipe.name);
    data.protocol.groups = size_of(std::set(data.groups.begin(), data.groups.end()));
    for (MethodSummary& method : data.methods) method.protocol = protocol_in(method.recipe);
  }
}

void migrate(StoredPipeline& pipeline) {
  if (pipeline.model.name != "boosting") return;
  State& state = pipeline.state;
  const std::string prefix = pipeline.extractor.name.empty() ? "" : "model.";
  for (auto& [key, matrix] : migrated_boosting(state.at(prefix + "model"), state.at(prefix + "facts")))
    state[prefix + key] = std::move(matrix);
  state.erase(prefix + "model");
  state.erase(prefix + "facts");
}

void migrate(const DataSummary& data, JobRecord& record) {
  // The recipe has "rank by anova_f, then" if the method has a scorer.
  const std::string& recipe = data.methods[record.id.method].recipe;
  const std::size_t by = recipe.find(" by ");
  if (by == std::string::npos) return;
  const std::string scorer = recipe.substr(by + 4, recipe.find(',', by) - by - 4);
  const std::string before = recipe.substr(0, by);
  const std::string strategy = before.substr(before.rfind(' ') + 1);
  if (!Registry<Filter>::entries().contains(scorer)) return;

  Selection& selection = record.selection;
  if (Registry<Strategy>::entries().contains(strategy)) {
    const Needs needs = Registry<Strategy>::make(strategy)->needs();
    if (needs == Needs::kMerits || needs == Needs::kMeritsAndWeights) {
      selection.merit_name = scorer;
      return;
    }
  }
  // The model scored the subsets.
  const Metric& metric = *data.metric;
  for (Selection::Point& point : selection.trace) point.score = metric.oriented(point.score);
  for (Selection::Point& point : selection.by_size) point.score = metric.oriented(point.score);
  for (Selection::Option& option : selection.front) option.score = metric.oriented(option.score);
}

}  // namespace pare
