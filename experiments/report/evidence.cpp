#include "experiments/report/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/report/advice.hpp"
#include "experiments/report/score_format.hpp"
#include "framework/core/wording.hpp"

namespace pare::report {
namespace {

constexpr int kMostTabled = 40;  // which fit on a page

std::string found_text(const DataSummary& data, const MethodOutcome& method) {
  const Selection& selection = method.final->selection;
  const Findings& findings = selection.findings;
  const Subset& keep = data.method(method.name).protocol.limits.keep;
  const int found = size_of(without(selection.features, keep));
  const std::string count = found == 0 ? "nothing" : counted(found, "feature");
  const std::string start =
      fmt::format("{} found {}{}", method.name, count, keep.empty() ? "" : " beyond those that it must keep");
  if (findings.fdr && std::ranges::all_of(without(selection.features, keep),
                                          [&](int j) { return findings.q_values[j] <= *findings.fdr; }))
    return fmt::format("{} at a false discovery rate of {:g}%.", start, 100 * *findings.fdr);
  if (findings.confirmed) {
    const auto selected = [&](const Subset& some) {
      return size_of(some) - size_of(without(some, selection.features));
    };
    return fmt::format("{} selected {} that its test confirmed, and {} of the {} that it left tentative.",
                       method.name, counted(selected(*findings.confirmed), "feature"),
                       selected(findings.tentative), findings.tentative.size());
  }
  // A least size may have added features that the bound does not cover.
  if (found > 0 && findings.error_bound && data.method(method.name).protocol.limits.may_be_empty)
    return fmt::format("{}; the bound on how many of them to expect from noise is {:.2g}.", start,
                       *findings.error_bound);
  return selection.features.empty() ? start + "." : "";
}

std::string chance_text(const DataOutcome& outcome, const MethodOutcome& method) {
  if (method.shuffled_scores.empty()) return "";
  const int shuffles = size_of(method.shuffled_scores);
  const bool keeps = !outcome.data->method(method.name).protocol.limits.keep.empty();
  return fmt::format(
      "{}{} {} chance: of {} of the target, {} scored at least as well (p = {:.2g}), and their mean was "
      "{}.{}",
      method.name, keeps ? ", with the features that it must keep," : "",
      method.p_chance <= kSignificance ? "beats" : "was not shown to beat", counted(shuffles, "shuffle"),
      std::lround(method.p_chance * (shuffles + 1)) - 1, method.p_chance,
      ScoreFormat(outcome)(mean_and_deviation(method.shuffled_scores).first),
      1.0 / (shuffles + 1) > kSignificance
          ? fmt::format(" So few shuffles cannot reach p = {}.", kSignificance)
          : "");
}

void cut_to_page(TextTable& table, std::string_view file) {
  if (size_of(table.rows) <= kMostTabled + 1) return;
  table.caption +=
      fmt::format("; these are the first {} of {}, and {} has all", kMostTabled, table.rows.size() - 1, file);
  table.rows.resize(kMostTabled + 1);
}

TextTable q_table(const DataSummary& data, const MethodOutcome& method) {
  const Selection& selection = method.final->selection;
  const Weights& q_values = selection.findings.q_values;
  TextTable table{.title = fmt::format("{}: q-values from {}", data.name, method.name),
                  .caption = "A q-value is the least false discovery rate at which a feature is selected",
                  .rows = {{"feature", "q-value"}}};
  Ranking order = without(selection.features, data.method(method.name).protocol.limits.keep);
  std::ranges::stable_sort(order, {}, [&](int j) { return q_values[j]; });
  for (const int j : order) table.rows.push_back({data.features[j], fmt::format("{:.2g}", q_values[j])});
  cut_to_page(table, "evidence.csv");
  return table;
}

TextTable hazard_table(const DataSummary& data, const std::string& owner, const auto& fit) {
  TextTable table{.title = fmt::format("{}: hazard ratios from {}", data.name, owner),
                  .caption =
                      "For a rise of one unit; two levels of a category compare by the quotient of theirs. "
                      "Selection exaggerates them, and a strong penalty draws them far towards 1",
                  .rows = {{"column", "hazard ratio"}}};
  for (Index j = 0; j < fit.description.coefficients.rows(); ++j)
    table.rows.push_back(
        {fit.columns[j], fmt::format("{:#.4g}", std::exp(fit.description.coefficients(j, 0)))});
  cut_to_page(table, "coefficients.csv");
  return table;
}

}  // namespace

std::string survival_text(const std::vector<Column>& targets, const input::Reading& reading) {
  const Cells& events = targets.back().values;
  return fmt::format("{}, with the event {} = {} in {} of {}", targets.front().name, targets.back().name,
                     reading.event, with_commas(std::ranges::count(events, 1)),
                     counted(size_of(events), "row"));
}

std::vector<std::string> evidence_on(const DataOutcome& outcome, const MethodOutcome& method) {
  std::vector<std::string> sentences{found_text(*outcome.data, method), chance_text(outcome, method)};
  std::erase(sentences, "");
  return sentences;
}

std::vector<TextTable> feature_tables(const DataOutcome& outcome) {
  const DataSummary& data = *outcome.data;
  std::vector<TextTable> tables;
  if (has_advice(outcome) && !outcome.recommendation->features.empty()) {
    const MethodOutcome& method = outcome.methods[outcome.recommendation->method];
    const ShorterFit fit = recommended_fit(outcome);
    if (has_hazard_ratios(data, method.name)) tables.push_back(hazard_table(data, "the recommendation", fit));
  }
  for (const MethodOutcome& method : outcome.methods) {
    if (!method.final->selection.findings.q_values.empty()) tables.push_back(q_table(data, method));
    if (has_hazard_ratios(data, method.name))
      tables.push_back(hazard_table(data, method.name, *method.final));
  }
  std::erase_if(tables, [](const TextTable& table) { return table.rows.size() == 1; });
  return tables;
}

bool has_hazard_ratios(const DataSummary& data, const std::string& method) {
  // Least squares fits the log-rank scores, and not the hazards.
  return data.task == Task::kSurvival && data.method(method).model != "linear";
}

std::string_view decision_on(const Findings& findings, int feature) {
  if (findings.confirmed && contains(*findings.confirmed, feature)) return "confirmed";
  return contains(findings.tentative, feature) ? "tentative" : "";
}

}  // namespace pare::report
