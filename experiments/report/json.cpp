#include "experiments/report/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/report/evidence.hpp"
#include "experiments/report/verdict.hpp"

namespace pare::report {
namespace {

/// Keeps keys in order, and writes a number that is not finite as null.
using Json = nlohmann::ordered_json;

void add_chosen(Json& json, const Setting& setting, const SettingWords& words) {
  for (const auto& [key, word] : words) json["chosen"][key] = word;
  for (const auto& [key, value] : setting) json["chosen"][key] = value;
}

void add_search(Json& json, const DataSummary& data, const JobRecord& record) {
  const Selection& selection = record.selection;
  json["search_score"] = selection.search_score;
  json["selected"] = pick(data.features, selection.features);
  json["evaluations"] = selection.evaluations;
  json["seconds"] = record.seconds;
  add_chosen(json, selection.setting, selection.setting_words);
}

/// Appends, since inserting by key would search all the earlier names.
Json by_name(const std::vector<std::string>& names, const double* values) {
  Json::object_t object;
  for (const std::string& name : names) object.emplace_back(name, *values++);
  return object;
}

void add_description(Json& json, const DataSummary& data, const JobRecord& record) {
  const Description& fit = record.description;
  if (fit.explained.size() > 0) {
    json["components"] = fit.explained.size();
    json["explained"] = std::vector(fit.explained.begin(), fit.explained.end());
  }
  if (fit.explained_target.size() > 0)
    json["explained_target"] = std::vector(fit.explained_target.begin(), fit.explained_target.end());
  const std::vector<std::string> outputs = data.outputs();
  for (Index t = 0; t < fit.coefficients.cols(); ++t) {
    json["linear"].push_back({{"output", outputs[t]},
                              {"intercept", fit.intercept(t)},
                              {"coefficients", by_name(record.columns, fit.coefficients.col(t).data())}});
  }
  if (fit.coefficients.size() > 0 && has_hazard_ratios(data, data.methods[record.id.method].label))
    json["hazard_ratios"] = by_name(record.columns, Vector(fit.coefficients.array().exp()).data());
}

void add_findings(Json& json, const DataSummary& data, const Findings& findings) {
  if (findings.fdr)
    json.update({{"fdr", *findings.fdr}, {"q_values", by_name(data.features, findings.q_values.data())}});
  if (findings.error_bound) json["error_bound"] = *findings.error_bound;
  if (!findings.confirmed) return;
  json["confirmed"] = pick(data.features, *findings.confirmed);
  json["tentative"] = pick(data.features, findings.tentative);
}

Json final_json(const DataSummary& data, const JobRecord& record) {
  Json json;
  add_search(json, data, record);
  if (!record.selection.weights.empty())
    json["weights"] = by_name(data.features, record.selection.weights.data());
  add_findings(json, data, record.selection.findings);
  add_description(json, data, record);
  if (!record.selection.by_size.empty()) json["measure"] = data.measure_of(record.selection).name;
  for (const auto& [features, score] : record.selection.front)
    json["front"].push_back(
        {{"features", features.size()}, {"score", score}, {"selected", pick(data.features, features)}});
  for (const Selection::Point& point : record.selection.by_size)
    json["by_size"].push_back({{"features", point.size}, {"score", point.score}});
  return json;
}

Json test_json(const MethodOutcome& method) {
  if (method.splits.empty()) return nullptr;
  Json json{{"mean", method.test_mean},
            {"std", method.test_deviation},
            {"optimism", method.optimism},
            {"metrics", method.other_metrics}};
  if (!method.shuffled_scores.empty())
    json.update({{"p_chance", method.p_chance}, {"shuffled_scores", method.shuffled_scores}});
  return json;
}

Json size_json(const DataSummary& data, const MethodOutcome& method, const SizeScore& point) {
  constexpr int kMostNamed = 100;
  Json json{{"features", point.size}, {"score", point.mean}};
  const auto& nested = method.final->selection.nested;
  const auto own = std::ranges::find(nested, point.size, &Selection::Nested::size);
  if (own != nested.end() && point.size <= kMostNamed) json["selected"] = pick(data.features, own->features);
  return json;
}

Json method_json(const DataSummary& data, const MethodOutcome& method) {
  Json json{{"name", method.name},
            {"test", test_json(method)},
            {"stability", method.stability},
            {"folds", Json::array()}};
  for (int i = 0; i < size_of(method.splits); ++i) {
    Json fold{{"test_score", method.record_scores[i]}};
    if (method.finals.size() > 1)
      fold.update({{"split", method.splits[i]->id.split + 1}, {"run", method.splits[i]->id.run + 1}});
    if (!data.split_names.empty()) fold["held_out"] = data.split_names[method.splits[i]->id.split];
    add_search(fold, data, *method.splits[i]);
    json["folds"].push_back(std::move(fold));
  }
  if (const RunSpread& runs = method.runs; method.finals.size() > 1) {
    json["runs"] = {{"mean", runs.mean},
                    {"std", runs.deviation},
                    {"best", runs.best},
                    {"worst", runs.worst},
                    {"scores", method.run_scores}};
  }
  for (const SizeScore& point : method.held_out_by_size)
    json["held_out_by_size"].push_back(size_json(data, method, point));
  if (!method.notes.empty()) json["notes"] = method.notes;
  json["final"] = final_json(data, *method.final);
  return json;
}

Json comparison_json(const DataOutcome& outcome, const Comparison& pair) {
  static const std::array kFindings{"better", "worse", "tie", "inconclusive"};
  const Estimate& difference = pair.difference;
  Json json{{"a", outcome.methods[pair.a].name},
            {"b", outcome.methods[pair.b].name},
            {"difference", difference.value},
            {"p", nullptr},
            {"p_holm", nullptr}};
  (outcome.compared_over_rows() ? json["over_rows"] : json)
      .update({{"p", difference.p()},
               {"p_holm", pair.p_holm},
               {"interval", {difference.value - difference.reach(), difference.value + difference.reach()}}});
  json["finding"] = kFindings[static_cast<int>(finding_of(outcome, pair))];
  if (outcome.compared_over_rows())
    json["note"] = "the splits allow no test, so the methods are compared over the test rows";
  if (!difference.testable())
    json["note"] = difference.error == 0 ? "the differences are all equal, so there is no test"
                                         : "too few splits for a test";
  if (!std::isfinite(difference.value)) json["note"] = "a score is not finite, so there is no test";
  return json;
}

Json recommendation_json(const DataOutcome& outcome, const Recommendation& advice) {
  const DataSummary& data = *outcome.data;
  const bool empty = advice.features.empty();
  const std::vector<std::string> names = pick(data.features, advice.features);
  Json json{
      {"method", empty ? Json() : Json(outcome.methods[advice.method].name)},
      {"model", empty ? Json() : Json(advice.model)},
      {"selected", names},
      {"score", advice.score},
      {"interval", {advice.low, advice.high}},
      {"baseline", advice.baseline},
      {"beats_baseline", advice.beats_baseline},
      {"all_features", advice.all_features < 0 ? kNoFigure : outcome.methods[advice.all_features].test_mean}};
  if (!advice.extractor.empty()) json["extract"] = advice.extractor;
  add_chosen(json, advice.setting, advice.setting_words);
  if (!advice.recurrence.empty())
    json.update({{"stable", advice.stable()}, {"recurrence", by_name(names, advice.recurrence.data())}});
  for (const auto& [selected, other, correlation] : advice.stand_ins)
    json["interchangeable"][data.features[selected]][data.features[other]] = correlation;
  return json;
}

Json dataset_json(const DataOutcome& outcome) {
  const DataSummary& data = *outcome.data;
  Json json{{"name", data.name},
            {"task", name_of(data.task)},
            {"metric", data.metric->name()},
            {"rows", data.rows()}};
  for (const Column& target : data.targets) json["targets"].push_back(target.name);
  if (data.task == Task::kClassification) json["classes"] = data.targets.front().levels;
  if (data.task == Task::kSurvival) json["events"] = std::ranges::count(data.targets.back().values, 1);
  json["features"] = data.features;
  if (!data.split_names.empty()) json["split_column"] = data.split_column;
  json["recommendation"] =
      outcome.recommendation ? recommendation_json(outcome, *outcome.recommendation) : Json();
  json["methods"] = Json::array();
  json["comparisons"] = Json::array();
  for (const MethodOutcome& method : outcome.methods) json["methods"].push_back(method_json(data, method));
  for (const auto& [name, reason] : outcome.unfinished)
    json["unfinished"].push_back({{"name", name}, {"reason", reason}});
  for (const Comparison& pair : outcome.comparisons)
    json["comparisons"].push_back(comparison_json(outcome, pair));
  json["verdict"] = verdict_of(outcome);
  return json;
}

Json overall_json(const Overall& overall) {
  const Friedman& test = overall.friedman;
  Json json{
      {"mean_ranks", by_name(overall.methods, overall.mean_ranks.data())},
      {"friedman",
       {{"statistic", test.statistic}, {"p", test.p}, {"critical_difference", test.critical_difference}}}};
  for (const Overall::Pair& pair : overall.pairs) {
    json["comparisons"].push_back({{"a", overall.methods[pair.a]},
                                   {"b", overall.methods[pair.b]},
                                   {"wins", pair.wins},
                                   {"ties", pair.ties},
                                   {"losses", pair.losses},
                                   {"p", pair.p},
                                   {"p_holm", pair.p_holm}});
  }
  json["verdict"] = verdict_of(overall);
  return json;
}

}  // namespace

void write_results_json(std::ostream& out, const Results& results) {
  const StudyRecord& study = *results.study;
  Json json{{"format", kResultsFormat},
            {"version", study.version},
            {"name", study.name},
            {"notes", results.notes()}};
  for (const DataOutcome& outcome : results.datasets) json["datasets"].push_back(dataset_json(outcome));
  if (results.overall) json["overall"] = overall_json(*results.overall);
  out << json.dump(1, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace pare::report
