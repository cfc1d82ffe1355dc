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
#include "experiments/input/modules/module.hpp"
#include "experiments/input/numbers.hpp"
#include "experiments/input/typing.hpp"
#include "framework/core/error.hpp"
#include "framework/core/parallel.hpp"
#include "framework/core/wording.hpp"

namespace pare::input {
namespace {

bool is_empty(const Column& column) {
  if (column.categorical()) return std::ranges::all_of(column.levels, &std::string::empty);
  return std::ranges::all_of(column.values, [](double value) { return std::isnan(value); });
}

/// Those that have neither name nor values, unless training gave their position a meaning. Returns where the
/// others stood.
std::vector<int> drop_void_columns(RawTable& table, const ReadOptions& options) {
  const int meant = options.training && !table.has_header ? options.training->positional_columns : 0;
  std::vector<int> kept;
  for (int j = 0; j < size_of(table.columns); ++j) {
    if (j >= meant && tidied(table.columns[j].name).empty() && is_empty(table.columns[j])) continue;
    if (!table.has_header) table.conventions.positional_columns = size_of(kept) == j ? j + 1 : 0;
    std::swap(table.columns[kept.size()], table.columns[j]);
    kept.push_back(j);
  }
  table.columns.resize(kept.size());
  return kept;
}

/// Tidies the names, names the nameless columns, and tells repeats apart.
void settle_names(RawTable& table, const ReadOptions& options) {
  std::unordered_set<std::string> given;
  for (Column& column : table.columns) given.insert(column.name = tidied(column.name));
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
    // Genes share names, and new samples list them in the order of training.
    const bool genes = options.every_row && table.conventions.transposed();
    if (!genes && std::ranges::any_of(options.expected, is_it))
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
  std::vector<double> numbers(column.values.begin(), column.values.end());
  for (double& value : numbers)
    value = of_level.empty() || std::isnan(value) ? value : of_level[static_cast<int>(value)];
  return numbers;
}

/// The labels of the columns that are known to be categories, by their folded names.
KnownLabels known_categories(const RawTable& table, const ReadOptions& options) {
  KnownLabels known;
  for (const std::string& name : options.categorical) known[folded(name)];
  for (const KnownLabels* source : {&table.declared, &options.labels}) {
    for (const auto& [name, labels] : *source)
      std::ranges::copy(labels, std::back_inserter(known[folded(name)]));
  }
  return known;
}

/// Null unless the column is among them.
const std::vector<std::string>* labels_of(const Column& column, const KnownLabels& known) {
  const auto found = column.categorical() ? known.find(folded(column.name)) : known.end();
  return found == known.end() ? nullptr : &found->second;
}

/// The word in the last row that calls it a summary, if it is not otherwise a label of its column.
std::string summary_label(const RawTable& table, const KnownLabels& known) {
  static const std::set<std::string> kWords{"total",  "totals", "grand total", "sum",  "summe",
                                            "gesamt", "mean",   "average",     "合计", "合計"};
  for (const Column& column : table.columns) {
    if (!column.categorical() || std::isnan(column.values.back())) continue;
    std::string word = folded(column.levels[static_cast<int>(column.values.back())]);
    if (word.ends_with(':')) word.pop_back();
    if (!kWords.contains(word) || std::ranges::count(column.values, column.values.back()) > 1) continue;
    const std::vector<std::string>* labels = labels_of(column, known);
    if (labels == nullptr || !std::ranges::contains(*labels, word, folded)) return word;
  }
  return "";
}

/// Whether the last row holds the sums of the others, or has a label and holds their means.
bool ends_in_summary(const RawTable& table, const std::string& label) {
  constexpr int kColumnsSeen = 30;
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
  return label.empty() ? matching >= 2 && matching >= 0.7 * filled : matching > 0 && 2 * matching >= filled;
}

/// Says whether there was one.
bool drop_summary_row(RawTable& table, const ReadOptions& options, const KnownLabels& known) {
  const std::string label = summary_label(table, known);
  if (table.rows() < (label.empty() ? 6 : 3)) return false;
  const bool summary = ends_in_summary(table, label);
  const bool misfit = !summary && label.contains("total");
  const bool unannounced = summary && label.empty() && !(options.training && options.training->has_totals);
  if (options.every_row && (misfit || unannounced)) {
    table.notes.push_back(
        fmt::format("{} may be a row of totals, but was taken as data", table.places()(table.rows() - 1)));
    return false;
  }
  if (misfit) {
    throw UserError(table.at(
        table.lines.back(),
        "this looks like a row of totals, though its figures are not the sums of the rows above; remove it"));
  }
  if (!summary) return false;
  table.notes.push_back(
      fmt::format("{} sums up the rows above it, and was skipped", table.places()(table.rows() - 1)));
  table.keep_rows(sequence(table.rows() - 1));
  table.conventions.has_totals = true;
  return true;
}

/// Spreadsheets save rows of empty cells below a table.
void drop_blank_end(RawTable& table) {
  int rows = table.rows();
  for (; !table.blank_lines.empty() && table.blank_lines.back() == table.lines[rows - 1]; --rows)
    table.blank_lines.pop_back();
  if (rows == 0) throw UserError(table.file + " has no rows");
  if (rows < table.rows()) table.keep_rows(sequence(rows));
}

void settle_rows(RawTable& table, const ReadOptions& options, const KnownLabels& known) {
  constexpr int kMostSummaryRows = 3;
  drop_blank_end(table);
  for (int dropped = 0; dropped < kMostSummaryRows && drop_summary_row(table, options, known); ++dropped)
    drop_blank_end(table);
  if (!table.blank_lines.empty())
    table.notes.push_back(fmt::format("kept {} without any value, the first on line {}",
                                      counted(size_of(table.blank_lines), "row"), table.blank_lines.front()));
}

void settle_header(RawTable& table, const ReadOptions& options) {
  const std::vector<std::string> written = names_of(table.columns);
  if (std::ranges::contains(written, kUnsavedFormula))
    throw UserError(unsaved_formula(table, table.conventions.top_line, "the header"));
  settle_names(table, options);
  for (int j = 0; table.has_header && j < size_of(written); ++j) {
    if (written[j] != table.columns[j].name) table.headers[table.columns[j].name] = written[j];
  }
}

void keep_spellings(RawTable& table, const ReadOptions& options, const std::vector<int>& positions) {
  std::vector<char> wanted = among(options.verbatim, names_of(table.columns));
  wanted.front() |= static_cast<char>(options.spells_ids);
  for (int j = 0; j < size_of(table.columns); ++j) {
    const Column& column = table.columns[j];
    if (wanted[j] == 0 || (!column.categorical() && !table.spellings.contains(positions[j]))) continue;
    Spellings& cells = table.verbatim[column.name] = std::move(table.spellings[positions[j]]);
    for (int row = 0; column.categorical() && row < table.rows(); ++row) {
      const double level = column.values[row];
      cells.add(std::isnan(level) ? std::string_view() : column.levels[static_cast<int>(level)]);
    }
    cells.pad(table.rows());
  }
}

}  // namespace

Table settle_table(RawTable raw, const ReadOptions& options) {
  if (raw.lines.empty()) throw UserError(raw.file + " has no rows");
  const KnownLabels known = known_categories(raw, options);
  const std::vector<int> positions = drop_void_columns(raw, options);
  settle_header(raw, options);
  if (raw.columns.empty()) throw UserError(raw.file + " has no values");
  settle_rows(raw, options, known);

  keep_spellings(raw, options, positions);
  const ColumnTyper typer(raw, options);
  std::vector<ColumnTyper::Findings> findings(raw.columns.size());
  parallel_each(size_of(raw.columns), kHeavyCell * raw.rows(),
                [&](int j) { findings[j] = typer.settle(raw.columns[j], labels_of(raw.columns[j], known)); });
  constexpr int kMostNotes = 5;
  int noted = 0;
  for (int j = 0; j < size_of(findings); ++j) {
    if (!findings[j].fault.empty()) raw.faults.emplace(raw.columns[j].name, findings[j].fault);
    if (!findings[j].unit.empty()) raw.conventions.units[raw.columns[j].name] = findings[j].unit;
    if (!findings[j].note.empty() && ++noted <= kMostNotes) raw.notes.push_back(findings[j].note);
  }
  if (noted > kMostNotes)
    raw.notes.push_back(fmt::format("{} more columns were read in such ways", noted - kMostNotes));
  raw.options = options;
  return std::move(static_cast<Table&>(raw));
}

}  // namespace pare::input
