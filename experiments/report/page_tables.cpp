#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/report/evidence.hpp"
#include "experiments/report/page_parts.hpp"
#include "experiments/report/score_format.hpp"
#include "experiments/report/tables.hpp"
#include "experiments/report/verdict.hpp"

namespace pare::report {
namespace {

PageValue page_cells(const TextRows& rows) {
  return PageValue::list(rows, [](const auto& row) { return PageValue::list(row); });
}

PageValue page_summary(const TextTable& table) {
  return PageValue::object(
      {{"title", table.title},
       {"caption", table.caption},
       {"rows", page_cells(table.rows)},
       {"best", PageValue::list(table.best)},
       {"verdict", PageValue::list(table.verdict)},
       {"advice", table.advice.headline.empty()
                      ? PageValue()
                      : PageValue::object({{"headline", table.advice.headline},
                                           {"names", PageValue::list(table.advice.names)},
                                           {"sentences", PageValue::list(table.advice.sentences)}})}});
}

std::string p_cell(double p) {
  if (std::isnan(p)) return "-";
  return p < 0.001 ? "< 0.001" : fmt::format("{:.3f}", p);
}

/// The same comparison, seen from its other method.
Comparison turned_round(Comparison pair) {
  std::swap(pair.a, pair.b);
  pair.difference.value = -pair.difference.value;
  return pair;
}

std::string finding_word(const DataOutcome& outcome, const Comparison& pair) {
  const Finding finding = finding_of(outcome, pair);
  if (finding == Finding::kInconclusive) return "inconclusive";
  if (finding == Finding::kTie) return "tie";
  return finding == Finding::kBetter ? "better" : "worse";
}

TextRows other_metric_rows(const DataOutcome& outcome) {
  TextRows rows{{"method"}};
  for (const MethodOutcome& method : outcome.methods) {
    if (method.other_metrics.empty()) continue;
    rows.push_back({method.name});
    for (const auto& [name, score] : method.other_metrics) {
      if (rows.size() == 2) rows.front().push_back(name);
      const char* format = std::abs(score) >= 1e3 && std::abs(score) < 1e12 ? "{:.0f}" : "{:#.4g}";
      rows.back().push_back(std::isnan(score) ? "-" : fmt::format(fmt::runtime(format), score));
    }
  }
  return rows;
}

TextRows pair_rows(const DataOutcome& outcome) {
  const ScoreFormat score(outcome);
  TextRows rows{{"method", "against", "difference", "95% interval", "p (Holm)", "finding"}};
  for (const Comparison& pair : outcome.comparisons) {
    const Estimate& gap = pair.difference;
    const double reach = gap.testable() ? gap.reach() : kNoFigure;
    rows.push_back({outcome.methods[pair.a].name, outcome.methods[pair.b].name, score(gap.value),
                    gap.testable() ? score(gap.value - reach) + " to " + score(gap.value + reach) : "-",
                    p_cell(pair.p_holm), finding_word(outcome, pair)});
  }
  return rows;
}

/// A row for each size, and a column for each method that has held-out scores at several.
TextRows size_rows(const DataOutcome& outcome) {
  const ScoreFormat score(outcome);
  TextRows rows{{"features"}};
  std::map<int, std::vector<std::string>> cells;
  for (const MethodOutcome& method : outcome.methods) {
    if (method.held_out_by_size.size() < 2) continue;
    for (const SizeScore& point : method.held_out_by_size) {
      cells[point.size].resize(rows.front().size(), "-");
      cells[point.size].push_back(score(point.mean));
    }
    rows.front().push_back(method.name);
  }
  for (auto& [size, row] : cells) {
    row.front() = with_commas(size);
    row.resize(rows.front().size(), "-");
    rows.push_back(std::move(row));
  }
  return rows;
}

TextRows reading_rows(const DataSummary& data) {
  constexpr std::size_t kMostNamed = 30;
  std::vector<std::string> set_aside;
  set_aside.reserve(data.reading.set_aside.size());
  for (const auto& [column, reason] : data.reading.set_aside)
    set_aside.push_back(fmt::format("{} ({})", column, reason));
  const std::string outputs = listed(data.outputs(), kMostNamed);
  TextRows rows{{"file", data.reading.how},
                {"task", fmt::format("{} ({})", name_of(data.task), data.reading.task_reason)},
                {"target", data.task == Task::kSurvival    ? survival_text(data.targets, data.reading)
                           : data.targets[0].categorical() ? data.targets[0].name + ": " + outputs
                                                           : outputs},
                {"features", with_commas(size_of(data.features)) + ": " + listed(data.features, kMostNamed)},
                {"set aside", set_aside.empty() ? "nothing" : listed(set_aside, kMostNamed)},
                {"search folds", data.search_rule},
                {"held out", data.test_rule}};
  if (!data.groups.empty()) rows.push_back({"groups", with_commas(std::ranges::max(data.groups) + 1)});
  for (const std::string& note : data.reading.notes) rows.push_back({"note", note});
  return rows;
}

TextRows selection_rows(const DataOutcome& outcome) {
  constexpr std::size_t kMostRanges = 60;
  const DataSummary& data = *outcome.data;
  TextRows rows{{"method", "steps", "final size", "final selection"}};
  for (const MethodOutcome& method : outcome.methods) {
    const Subset& kept = method.final->selection.features;
    rows.push_back({method.name,
                    data.method(method.name).recipe +
                        chosen_text(method.final->selection.setting, method.final->selection.setting_words),
                    with_commas(size_of(kept)),
                    kept.empty() ? "nothing was found"
                    : kept.size() == data.features.size()
                        ? "all"
                        : listed(as_ranges(data.features, kept), kMostRanges)});
  }
  return rows;
}

}  // namespace

PageValue page_tables(const DataOutcome& outcome) {
  constexpr int kAfterSearchScore = 4;
  constexpr int kMostSplits = 200;
  const ScoreFormat score(outcome);
  const TextTable splits = split_table(outcome, kMostSplits);
  TextTable table = table_of(outcome);
  for (int row = 0; row < size_of(table.rows); ++row) {
    table.rows[row].insert(table.rows[row].begin() + kAfterSearchScore,
                           row == 0 ? "optimism" : score(outcome.methods[row - 1].optimism));
  }
  return PageValue::object({{"summary", page_summary(table)},
                            {"metrics", page_cells(other_metric_rows(outcome))},
                            {"pairs", page_cells(pair_rows(outcome))},
                            {"splits", splits.rows.empty() ? PageValue() : page_summary(splits)},
                            {"features", PageValue::list(feature_tables(outcome), page_summary)},
                            {"sizes", page_cells(size_rows(outcome))},
                            {"selections", page_cells(selection_rows(outcome))},
                            {"reading", page_cells(reading_rows(*outcome.data))}});
}

PageValue page_overall(const Overall& overall) {
  TextRows pairs{{"method", "against", "wins", "ties", "losses", "p (Holm)"}};
  for (const Overall::Pair& pair : overall.pairs) {
    pairs.push_back({overall.methods[pair.a], overall.methods[pair.b], std::to_string(pair.wins),
                     std::to_string(pair.ties), std::to_string(pair.losses), p_cell(pair.p_holm)});
  }
  return PageValue::object({{"summary", page_summary(table_of(overall))},
                            {"pairs", page_cells(pairs)},
                            {"methods", PageValue::list(overall.methods)},
                            {"ranks", PageValue::list(overall.mean_ranks)},
                            {"differ", overall.friedman.p < kSignificance},
                            {"criticalDifference", overall.friedman.critical_difference}});
}

PageValue page_differences(const DataOutcome& outcome) {
  if (outcome.comparisons.empty()) return {};
  // With a control, that is the one method which all others were compared with.
  const std::vector<int> standing = outcome.standing();
  const int anchor = std::ranges::max(standing, {}, [&](int i) {
    return std::ranges::count_if(outcome.comparisons,
                                 [&](const Comparison& pair) { return pair.a == i || pair.b == i; });
  });
  std::vector<Comparison> pairs;
  for (const int i : standing) {
    for (const Comparison& pair : outcome.comparisons) {
      if (std::minmax(pair.a, pair.b) == std::minmax(i, anchor))
        pairs.push_back(pair.a == i ? pair : turned_round(pair));
    }
  }
  const auto entry = [&](const Comparison& pair) {
    return PageValue::object({{"method", outcome.methods[pair.a].name},
                              {"value", pair.difference.value},
                              {"reach", pair.difference.testable() ? pair.difference.reach() : kNoFigure},
                              {"finding", finding_word(outcome, pair)}});
  };
  return PageValue::object(
      {{"against", outcome.methods[anchor].name}, {"pairs", PageValue::list(pairs, entry)}});
}

}  // namespace pare::report
