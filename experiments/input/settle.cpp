#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "experiments/input/columns.hpp"
#include "experiments/input/formats.hpp"
#include "experiments/input/labels.hpp"
#include "experiments/input/numbers.hpp"
#include "experiments/input/typing.hpp"
#include "framework/error.hpp"
#include "framework/parallel.hpp"

namespace pare {
namespace {

bool is_empty(const Column& column) {
  if (column.categorical()) return std::ranges::all_of(column.levels, &std::string::empty);
  return std::ranges::all_of(column.values, [](double value) { return std::isnan(value); });
}

/// Those that have neither name nor values.
void drop_void_columns(RawTable& table) {
  for (Column& column : table.columns) column.name = tidied(column.name);
  const auto is_void = [](const Column& column) { return column.name.empty() && is_empty(column); };
  for (int j = size_of(table.spellings) - 1; j >= 0; --j) {
    if (is_void(table.columns[j])) table.spellings.erase(table.spellings.begin() + j);
  }
  std::erase_if(table.columns, is_void);
}

/// Names the nameless columns, and tells repeats apart.
void settle_names(RawTable& table, const ReadOptions& options) {
  std::unordered_set<std::string> given;
  for (const Column& column : table.columns) given.insert(column.name);
  std::unordered_map<std::string, int> seen;
  std::string renamed;
  for (int j = 0; j < size_of(table.columns); ++j) {
    std::string& name = table.columns[j].name;
    if (table.has_header && (name.empty() || name.starts_with("Unnamed: "))) table.unnamed.push_back(j);
    const bool made = name.empty();
    if (made) name = table.has_header ? fmt::format("column {}", j + 1) : numbered_name(j);
    int& count = seen[name];
    if (++count == 1 && !(made && given.contains(name))) continue;
    const std::string repeated = name;
    const auto is_it = [&](const std::string& expected) { return folded(expected) == folded(repeated); };
    if (std::ranges::any_of(options.expected, is_it))
      table.faults[repeated] = fmt::format("{}: two columns are named {}, so it is not clear which is meant",
                                           table.file, repeated);
    for (count = std::max(count, 2); !given.insert(name = fmt::format("{}_{}", repeated, count)).second;)
      ++count;
    if (renamed.empty())
      renamed = fmt::format("a repeated column name gets a suffix: the second {} is {}", repeated, name);
  }
  if (!renamed.empty()) table.notes.push_back(renamed);
}

/// A column's cells as numbers; NaN for words.
std::vector<double> numbers_of(const Column& column, char decimal) {
  std::vector<double> of_level;
  of_level.reserve(column.levels.size());
  for (const std::string& level : column.levels)
    of_level.push_back(spelled_number(level, decimal).value_or(SpelledNumber{kMissing}).value);
  std::vector<double> numbers = column.values;
  for (double& value : numbers)
    value = of_level.empty() || std::isnan(value) ? value : of_level[static_cast<int>(value)];
  return numbers;
}

/// The word in the last row that calls it a summary, if no other row of its column has it.
std::string summary_label(const RawTable& table) {
  static const std::set<std::string> kWords{"total",  "totals", "grand total", "sum",  "summe",
                                            "gesamt", "mean",   "average",     "合计", "合計"};
  for (const Column& column : table.columns) {
    if (!column.categorical() || std::isnan(column.values.back())) continue;
    std::string word = folded(column.levels[static_cast<int>(column.values.back())]);
    if (word.ends_with(':')) word.pop_back();
    if (kWords.contains(word) && std::ranges::count(column.values, column.values.back()) == 1) return word;
  }
  return "";
}

/// Drops the last row if it holds the sums of the others, or is labelled and holds their means.
bool drop_summary_row(RawTable& table) {
  constexpr int kColumnsSeen = 30;
  const std::string label = summary_label(table);
  if (table.rows() < (label.empty() ? 6 : 3)) return false;
  int filled = 0;
  int matching = 0;
  for (int j = 0;
       j < size_of(table.columns) && filled < kColumnsSeen && (filled - matching < 3 || !label.empty());
       ++j) {
    const Column& column = table.columns[j];
    if (column.categorical() &&
        (std::isnan(column.values.back()) ||
         !spelled_number(column.levels[static_cast<int>(column.values.back())], table.decimal)))
      continue;
    std::vector<double> numbers = numbers_of(column, table.decimal);
    const double last = numbers.back();
    numbers.pop_back();
    std::erase_if(numbers, [](double value) { return std::isnan(value); });
    // One other value that equals the last proves nothing.
    if (std::isnan(last) || std::ranges::count_if(numbers, [](double value) { return value != 0; }) < 2)
      continue;
    const double sum = std::reduce(numbers.begin(), numbers.end());
    const auto is = [&](double value, double share) {
      return last != 0 && std::abs(last - value) <= share * std::abs(last);
    };
    ++filled;
    matching += static_cast<int>(is(sum, label.empty() ? 1e-4 : 1e-2) ||
                                 (!label.empty() && is(sum / size_of(numbers), 1e-2)));
  }
  const bool summary =
      label.empty() ? matching >= 2 && matching >= 0.7 * filled : matching > 0 && 2 * matching >= filled;
  if (!summary && label.find("total") != std::string::npos) {
    throw UserError(table.at(
        table.lines.back(),
        "this looks like a row of totals, though its figures are not the sums of the rows above; remove it"));
  }
  if (!summary) return false;
  table.notes.push_back(
      fmt::format("line {} sums up the rows above it, and was skipped", table.lines.back()));
  table.keep_rows(sequence(table.rows() - 1));
  return true;
}

void keep_spellings(RawTable& table, const ReadOptions& options) {
  if (options.verbatim.empty()) return;
  const std::vector<char> wanted = among(options.verbatim, names_of(table.columns));
  table.spellings.resize(table.columns.size());
  for (int j = 0; j < size_of(table.columns); ++j) {
    const Column& column = table.columns[j];
    if (wanted[j] == 0) continue;
    for (int row = 0; column.categorical() && row < table.rows(); ++row) {
      const double level = column.values[row];
      table.spellings[j].add(std::isnan(level) ? std::string_view() : column.levels[static_cast<int>(level)]);
    }
    if (!table.spellings[j].empty()) table.verbatim[column.name] = std::move(table.spellings[j]);
  }
}

}  // namespace

Table settle_table(RawTable raw, const ReadOptions& options) {
  if (raw.lines.empty()) throw UserError(raw.file + " has no rows");
  std::set<std::string> categories;
  for (const int j : raw.declared_categories) categories.insert(folded(raw.columns[j].name));
  for (const std::string& name : options.categorical) categories.insert(folded(name));
  drop_void_columns(raw);
  settle_names(raw, options);
  if (raw.columns.empty()) throw UserError(raw.file + " has no values");
  constexpr int kMostSummaryRows = 3;
  for (int dropped = 0; dropped < kMostSummaryRows && drop_summary_row(raw);) ++dropped;

  keep_spellings(raw, options);
  const Typist typist(raw, options);
  std::vector<Typist::Findings> findings(raw.columns.size());
  parallel_blocks(
      size_of(raw.columns), 1 + (1 << 14) / raw.rows(), [&](std::ptrdiff_t first, std::ptrdiff_t count) {
        for (auto j = first; j < first + count; ++j) {
          Column& column = raw.columns[j];
          findings[j] =
              typist.settle(column, column.categorical() && categories.contains(folded(column.name)));
        }
      });
  constexpr int kMostNotes = 5;
  int noted = 0;
  for (int j = 0; j < size_of(findings); ++j) {
    if (!findings[j].fault.empty()) raw.faults.emplace(raw.columns[j].name, findings[j].fault);
    if (!findings[j].note.empty() && ++noted <= kMostNotes) raw.notes.push_back(findings[j].note);
  }
  if (noted > kMostNotes)
    raw.notes.push_back(fmt::format("{} more columns were read in such ways", noted - kMostNotes));
  return std::move(static_cast<Table&>(raw));
}

}  // namespace pare
