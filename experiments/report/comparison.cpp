#include "experiments/report/comparison.hpp"

#include <fmt/format.h>

#include "experiments/report/evidence.hpp"
#include "experiments/report/tables.hpp"

namespace pare::report {
namespace {

std::string bullets(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += "- " + wrapped(line, "  ").substr(2);
  return text;
}

std::string advice_text(const Advice& advice) {
  constexpr std::size_t kMostNamed = 200;
  if (advice.headline.empty()) return "";
  return "\n" + wrapped(advice.headline, "") +
         (advice.names.empty() ? "" : wrapped(listed(advice.names, kMostNamed), "  ")) + "\n" +
         bullets(advice.sentences) + "\nThe methods, each with as many features as it chose itself:\n";
}

std::string table_text(const TextTable& table, const std::string& selection) {
  return fmt::format("{}\n{}{}\n\n{}\n{}{}", printable(table.title), advice_text(table.advice),
                     printable(table.caption),
                     aligned(table.rows, "l" + std::string(table.rows[0].size() - 1, 'r')),
                     table.advice.headline.empty() ? selection : "", bullets(table.verdict));
}

std::string selection_text(const DataOutcome& outcome) {
  constexpr std::size_t kMostNamed = 60;
  if (outcome.methods.empty()) return "";
  const MethodOutcome& best = outcome.best();
  const Selection& final = best.final->selection;
  if (final.features.empty()) return "";
  return wrapped(fmt::format("Final selection of {} ({}{}):", best.name,
                             counted(size_of(final.features), "feature"),
                             chosen_text(final.setting, final.setting_words)),
                 "") +
         wrapped(listed(as_ranges(outcome.data->features, final.features), kMostNamed), "  ") + "\n";
}

}  // namespace

std::string comparison_text(const Results& results) {
  std::string text;
  for (const DataOutcome& outcome : results.datasets) {
    text += (text.empty() ? "" : "\n") + table_text(table_of(outcome), selection_text(outcome));
    // The files have the tables of every method.
    const std::vector<TextTable> tables = feature_tables(outcome);
    if (!tables.empty())
      text += "\n" + printable(tables.front().title) + "\n" + wrapped(tables.front().caption, "") + "\n" +
              aligned(tables.front().rows, "lr");
  }
  return results.overall ? text + "\n" + table_text(table_of(*results.overall), "") : text;
}

}  // namespace pare::report
