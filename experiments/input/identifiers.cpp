#include "experiments/input/identifiers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "experiments/input/columns.hpp"
#include "experiments/input/dates.hpp"
#include "experiments/input/labels.hpp"

namespace pare::input {
namespace {

bool is_letter(char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; }

/// The words of a name, in lower case: those of "PassengerId" are passenger and id.
std::vector<std::string> words_of(const std::string& name) {
  std::vector<std::string> words;
  char previous = ' ';
  for (const char letter : name) {
    const bool hump = previous >= 'a' && previous <= 'z' && letter >= 'A' && letter <= 'Z';
    if (is_letter(letter) && (!is_letter(previous) || hump)) words.emplace_back();
    if (is_letter(letter)) words.back() += static_cast<char>(std::tolower(letter));
    previous = letter;
  }
  return words;
}

/// Nearly all of its labels are dates, and so are most of its cells.
bool holds_dates(const Column& column, int present) {
  std::vector<char> dated(column.levels.size());
  std::size_t others = 0;
  for (std::size_t level = 0; level < dated.size(); ++level) {
    dated[level] = static_cast<char>(is_date(column.levels[level]));
    if (dated[level] == 0 && 10 * ++others > dated.size()) return false;
  }
  const auto is_dated = [&](double level) {
    return !std::isnan(level) && dated[static_cast<int>(level)] != 0;
  };
  return 2 * std::ranges::count_if(column.values, is_dated) > present;
}

std::string text_kind(const Column& column, int present) {
  const int levels = size_of(column.levels);
  if (holds_dates(column, present)) return "dates";
  return levels >= 6 && 2 * levels > present ? "mostly unique text" : "";
}

bool counts_rows(const Cells& values, const std::vector<double>& distinct) {
  const int rows = size_of(values);
  int unit_steps = 0;
  for (int i = 1; i < size_of(distinct); ++i)
    unit_steps += static_cast<int>(distinct[i] - distinct[i - 1] == 1);
  return rows >= 10 && (unit_steps == rows - 1 || (std::ranges::is_sorted(values) && 2 * unit_steps > rows));
}

std::string number_kind(const Table& table, int position) {
  const Column& column = table.columns[position];
  const Cells& values = column.values;
  if (!std::ranges::all_of(values,
                           [](double value) { return value == std::floor(value) || std::isnan(value); }))
    return "";
  const std::vector<std::string> words = words_of(column.name);
  const auto mentions = [&](std::initializer_list<std::string_view> any) {
    return std::ranges::find_first_of(words, any) != words.end();
  };
  const bool called_id =
      mentions({"id", "ids", "uid", "pid", "identifier", "rowid", "userid", "subject", "patient"}) ||
      column.name.contains("编号");
  const bool may_be_id =
      words.size() <= 3 && !mentions({"of"}) &&
      mentions({"no", "nr", "number", "code", "index", "key", "sample", "row", "serial", "case", "obs"});
  const bool called_date = mentions({"date", "timestamp", "datetime"});
  const bool unnamed = position == 0 && (!table.has_header || std::ranges::contains(table.unnamed, 0));
  // Most whole-number columns are codes or counts, which a few rows show.
  const auto some = std::span(values).first(std::min<std::size_t>(values.size(), 24));
  if (!called_id && !called_date && !may_be_id && !unnamed &&
      std::set(some.begin(), some.end()).size() + 1 < some.size())
    return "";

  const std::vector<double> distinct = distinct_values(column);
  const double rows = size_of(values);
  const double unique = size_of(distinct) / rows;
  if (distinct.size() < 3) return "";
  if (called_date && distinct.front() >= 10000) return "dates";
  if (unique == 1 && counts_rows(values, distinct)) return "a row counter";
  if (called_id && (unique >= 0.5 || distinct.size() > 20) &&
      (words.size() == 1 || !mentions({"subject", "patient"}) || mentions({"id", "no", "number"})))
    return "an id";
  if (may_be_id && unique >= 0.9 && rows >= 10) return "an id";
  if (unnamed && (table.has_header ? unique == 1 : unique >= 0.9 && rows >= 30 && distinct.front() >= 1000))
    return "an id";
  const bool one_length = distinct.front() >= 1e6 &&
                          std::floor(std::log10(distinct.front())) == std::floor(std::log10(distinct.back()));
  return one_length && unique == 1 && rows >= 30 && position == 0 ? "an id" : "";
}

}  // namespace

std::string identifier_kind(const Table& table, int column) {
  const Column& cells = table.columns[column];
  const auto is_present = [](double value) { return !std::isnan(value); };
  if (std::ranges::none_of(cells.values, is_present))
    return table.faults.contains(cells.name) ? "" : "no values";
  if (!cells.categorical()) return is_gene_like(table, column) ? "" : number_kind(table, column);
  const auto present = static_cast<int>(std::ranges::count_if(cells.values, is_present));
  if (std::ranges::contains(table.unnamed, column) && size_of(cells.levels) == present) return "row names";
  return text_kind(cells, present);
}

bool is_gene_like(const Table& table, int column) {
  const Column& cells = table.columns[column];
  return table.conventions.transposed() && !cells.categorical() && !table.joined.contains(cells.name) &&
         cells.name.find_first_of("0123456789") != std::string::npos;
}

bool tells_time(const Table& table, int column) {
  const Column& cells = table.columns[column];
  if (identifier_kind(table, column) == "dates" || std::ranges::contains(table.times, cells.name))
    return true;
  if (cells.categorical()) return false;
  const std::vector<std::string> words = words_of(cells.name);
  const bool called_time =
      std::ranges::any_of(std::array{"time", "timestamp", "datetime", "date", "ts", "epoch", "unix"},
                          [&](const char* word) { return std::ranges::contains(words, word); });
  const auto fits = [&](double value) {
    return std::isnan(value) || is_date_number(value) || (called_time && is_unix_time(value));
  };
  return std::ranges::all_of(cells.values, fits) && distinct_values(cells).size() >= 3;
}

bool is_named_for_subjects(const std::string& name) {
  static const std::set<std::string> kSubjects{
      "subject", "subj",      "patient",   "participant", "person", "donor", "animal", "speaker", "usubjid",
      "subjid",  "subjectid", "patientid", "patid",       "ptid",   "pid",   "mrn",    "id"};
  static const std::set<std::string> kLabels{"id", "no", "nr", "number", "code", "name"};
  const std::vector<std::string> words = words_of(name);
  return !words.empty() && kSubjects.contains(words[0]) &&
         (words.size() == 1 || (words.size() == 2 && kLabels.contains(words[1])));
}

}  // namespace pare::input
