#include "experiments/report/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "experiments/report/evidence.hpp"
#include "experiments/report/score_format.hpp"
#include "experiments/report/verdict.hpp"

namespace pare::report {
namespace {

std::string two_decimals(double value) { return std::isfinite(value) ? fmt::format("{:.2f}", value) : "-"; }

/// With how many components the final fit makes of them.
std::string features_cell(const MethodOutcome& method) {
  // A model that each search chooses anew may have components in one and none in another.
  const bool varies = method.final->selection.setting_words.contains("model");
  const Index components = varies ? 0 : method.final->description.explained.size();
  return fmt::format("{:.{}f}{}", method.features, method.splits.size() > 1 ? 1 : 0,
                     components == 0 ? "" : fmt::format(" as {}", components));
}

/// What the scores mean.
std::string caption_of(const DataSummary& data) {
  std::vector<std::string> parts{fmt::format("{}, {} is better", data.metric->name(),
                                             data.metric->larger_is_better() ? "higher" : "lower"),
                                 "held out: " + data.test_rule};
  if (data.task == Task::kClassification && data.outputs().size() == 2)
    parts.push_back("positive class: " + data.outputs().back());
  if (data.task == Task::kSurvival) parts.push_back(survival_text(data.targets, data.reading));
  if (!data.row_weights.empty()) parts.emplace_back("rows are weighted in training and in scores");
  std::vector<std::string> balancing;
  for (const MethodSummary& method : data.methods) {
    if (method.balances_classes) balancing.push_back(method.label);
  }
  if (!balancing.empty())
    parts.push_back("classes are balanced in training" +
                    (balancing.size() < data.methods.size() ? " by " + listed(balancing, 5) : ""));
  return fmt::to_string(fmt::join(parts, "; "));
}

/// What must be known of single methods.
std::vector<std::string> remarks_on(const DataOutcome& outcome) {
  std::vector<std::string> lines;
  for (const MethodOutcome& method : outcome.methods) {
    lines.append_range(evidence_on(outcome, method));
    for (const std::string& note : method.notes)
      lines.push_back(fmt::format("Note on {}: {}.", method.name, note));
  }
  for (const auto& [name, reason] : outcome.unfinished)
    lines.push_back(fmt::format("{} has no result: {}.", name, reason));
  return lines;
}

}  // namespace

std::string chosen_text(const Setting& setting, const SettingWords& words, std::string_view frame) {
  std::vector<std::string> parts;
  for (const auto& [key, word] : words) parts.push_back(fmt::format("{} {}", key, word));
  for (const auto& [key, value] : setting) parts.push_back(fmt::format("{} {:.4g}", key, value));
  return parts.empty() ? "" : fmt::format(fmt::runtime(frame), fmt::join(parts, ", "));
}

TextTable table_of(const DataOutcome& outcome) {
  const DataSummary& data = *outcome.data;
  const ScoreFormat score(outcome);
  const std::string classes = data.task == Task::kClassification
                                  ? ", " + counted(size_of(data.targets[0].levels), "class", "classes")
                                  : "";
  const bool has_best = !outcome.methods.empty() && std::isfinite(outcome.best().test_mean);
  TextTable table{
      .title = fmt::format("{}: {}, {}, {}{} ({})", data.name, counted(data.rows(), "row"),
                           counted(size_of(data.features), "feature"), name_of(data.task), classes,
                           data.reading.task_reason),
      .caption = caption_of(data),
      .rows = {{"method", "held-out", "spread", "search", "features", "stability", "evaluations", "seconds"}},
      .best = has_best ? outcome.leaders() : std::vector<int>(),
      .verdict = verdict_of(outcome),
      .advice = advice_of(outcome)};
  for (const MethodOutcome& method : outcome.methods) {
    table.rows.push_back({method.name, score(method.test_mean), score(method.test_deviation),
                          score(method.search_score), features_cell(method), two_decimals(method.stability),
                          with_commas(method.evaluations), fmt::format("{:.2f}", method.seconds)});
  }
  const auto add_column = [&](const std::string& heading,
                              const std::function<std::string(const MethodOutcome&)>& cell) {
    table.rows[0].push_back(heading);
    for (int i = 0; i < size_of(outcome.methods); ++i) table.rows[i + 1].push_back(cell(outcome.methods[i]));
  };
  const auto model_of = [](const MethodOutcome& method) -> std::string {
    const SettingWords& words = method.final->selection.setting_words;
    return words.contains("model") ? words.at("model") : "-";
  };
  if (data.permutations > 0)
    add_column("p (chance)",
               [](const MethodOutcome& method) { return fmt::format("{:.2g}", method.p_chance); });
  if (!outcome.methods.empty()) add_column("model", model_of);
  if (std::ranges::any_of(data.methods, [](const MethodSummary& method) { return method.runs > 1; })) {
    add_column("runs", [](const MethodOutcome& method) { return std::to_string(method.finals.size()); });
    add_column("deviation", [&](const MethodOutcome& method) { return score(method.runs.deviation); });
    add_column("best", [&](const MethodOutcome& method) { return score(method.runs.best); });
    add_column("worst", [&](const MethodOutcome& method) { return score(method.runs.worst); });
  }
  if (data.test_splits.size() == 1 && data.task == Task::kRegression && data.targets.size() == 1) {
    for (const std::string name : {"bias", "sep"})
      add_column(name, [&](const MethodOutcome& method) { return score(method.other_metrics.at(name)); });
    add_column("rpd",
               [](const MethodOutcome& method) { return two_decimals(method.other_metrics.at("rpd")); });
  }
  // A column with nothing in it only takes room.
  for (int column = size_of(table.rows[0]) - 1; column > 1 && !outcome.methods.empty(); --column) {
    if (std::any_of(table.rows.begin() + 1, table.rows.end(),
                    [&](const auto& row) { return row[column] != "-"; }))
      continue;
    for (std::vector<std::string>& row : table.rows) row.erase(row.begin() + column);
  }
  std::ranges::move(remarks_on(outcome), std::back_inserter(table.verdict));
  return table;
}

TextTable table_of(const Overall& overall) {
  const int best = overall.leaders().front();
  // The method that all others were compared with: the best, unless there is a control.
  const auto in_every_pair = [&](int i) {
    return std::ranges::all_of(overall.pairs,
                               [&](const Overall::Pair& pair) { return pair.a == i || pair.b == i; });
  };
  const std::vector<int> everyone = sequence(size_of(overall.methods));
  const auto control = std::ranges::find_if(everyone, in_every_pair);
  const int anchor = control == everyone.end() || in_every_pair(best) ? best : *control;
  TextTable table{
      .title = fmt::format("Across {} data sets", overall.datasets),
      .caption = fmt::format("wins, ties and losses against {}, with Wilcoxon's test after Holm's correction",
                             overall.methods[anchor]),
      .rows = {{"method", "mean rank", "wins", "ties", "losses", "p"}},
      .best = overall.leaders(),
      .verdict = verdict_of(overall)};
  for (const int i : everyone)
    table.rows.push_back(
        {overall.methods[i], fmt::format("{:.2f}", overall.mean_ranks[i]), "-", "-", "-", "-"});
  for (const Overall::Pair& pair : overall.pairs) {
    if (pair.a != anchor && pair.b != anchor) continue;
    std::vector<std::string>& row = table.rows[pair.a + pair.b - anchor + 1];
    row[2] = std::to_string(pair.a == anchor ? pair.losses : pair.wins);
    row[3] = std::to_string(pair.ties);
    row[4] = std::to_string(pair.a == anchor ? pair.wins : pair.losses);
    if (!std::isnan(pair.p_holm)) row[5] = fmt::format("{:.3f}", pair.p_holm);
  }
  return table;
}

TextTable split_table(const DataOutcome& outcome, int most) {
  const DataSummary& data = *outcome.data;
  const int splits = size_of(data.split_names);
  if (splits == 0 || outcome.methods.empty()) return {};
  const ScoreFormat score(outcome);
  TextTable table{.title = fmt::format("{}: {} for each held-out value of {}", data.name, data.metric->name(),
                                       data.split_column),
                  .caption = splits > most ? fmt::format("The first {} of {} splits; folds.csv has all", most,
                                                         with_commas(splits))
                                           : "Each is predicted from the other rows",
                  .rows = {{"held out", "rows"}}};
  for (const MethodOutcome& method : outcome.methods) table.rows[0].push_back(method.name);
  for (int split = 0; split < std::min(splits, most); ++split) {
    table.rows.push_back({data.split_names[split], with_commas(size_of(data.test_splits[split].validation))});
    for (const MethodOutcome& method : outcome.methods)
      table.rows.back().push_back(score(method.test_scores[split]));
  }
  return table;
}

}  // namespace pare::report
