#include "experiments/cli/new_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include <utility>
#include "experiments/input/columns.hpp"
#include "experiments/input/labels.hpp"
#include "experiments/input/numbers.hpp"
#include "experiments/report/text.hpp"

namespace pare {
namespace {

void inherit(ReadOptions& options, const Origin& origin, const std::filesystem::path& path) {
  options.missing.insert(options.missing.end(), origin.missing.begin(), origin.missing.end());
  options.case_matters = true;  // until the labels have met the trained ones
  if (!options.matrix && !origin.matrix.empty()) options.matrix = origin.matrix;
  if (path.extension() != origin.extension) return;
  if (!options.format && !origin.format.empty()) options.format = origin.format;
  if (!options.encoding) options.encoding = origin.encoding;
}

/// Without a header, a column is known only by its position in the training file, whose targets may now be
/// absent. Returns the name that each such column has in a file of `columns`.
std::map<std::string, std::string> renumbering(const Origin& origin, const Table& table) {
  const int columns = size_of(table.columns);
  std::map<std::string, std::string> names;
  if (table.has_header || origin.headerless_columns == 0 || columns == origin.headerless_columns)
    return names;
  const Subset present = without(sequence(origin.headerless_columns),
                                 top(origin.target_positions, size_of(origin.target_positions)));
  if (columns != size_of(present)) {
    throw UserError(
        fmt::format("{} has no header, so it must have the {} columns of the training file, or {} without "
                    "the target; it has {}",
                    table.file, origin.headerless_columns, present.size(), columns));
  }
  for (int j = 0; j < columns; ++j) {
    if (present[j] != j) names[numbered_name(present[j])] = numbered_name(j);
  }
  return names;
}

/// Respells a column's labels as the trained ones that they stand for, and returns those that stand for none.
std::vector<std::string> respell(Column& column, const FeatureCode& code, bool case_matters) {
  const auto by_value = [](std::string_view label) {
    const auto number = plain_number(label);
    return number ? fmt::to_string(*number + 0.0) : comparable(label);
  };
  const std::vector<std::function<std::string(std::string_view)>> forms{comparable, by_value,
                                                                        case_matters ? comparable : folded};
  std::vector<std::map<std::string, std::vector<std::string>>> trained(forms.size());
  for (int form = 0; form < size_of(forms); ++form) {
    for (const std::string& level : code.levels) trained[form][forms[form](level)].push_back(level);
  }
  std::vector<std::string> unseen;
  for (std::string& level : column.levels) {
    int form = 0;
    while (form < size_of(forms) && trained[form][forms[form](level)].size() != 1) ++form;
    if (form == size_of(forms)) unseen.push_back(level);
    if (form < size_of(forms)) level = trained[form][forms[form](level)].front();
  }
  return unseen;
}

void conform(Table& table, Column& column, const FeatureCode& code, bool case_matters) {
  table.require_sound(column.name);
  if (code.categorical) {
    column = as_category(std::move(column));
    const std::vector<std::string> unseen = respell(column, code, case_matters);
    if (!unseen.empty())
      table.notes.push_back(
          fmt::format("column {} has labels that training never saw: {}", column.name, listed(unseen, 5)));
  } else if (column.categorical()) {
    const auto word = std::ranges::find_if(column.values, [&](double level) {
      return !std::isnan(level) && !plain_number(column.levels[static_cast<int>(level)]);
    });
    const auto row = word == column.values.end() ? 0 : word - column.values.begin();
    throw UserError(table.at(
        table.lines[row], fmt::format("column {} held numbers in training, but has text here", column.name)));
  }
}

}  // namespace

NewRows read_new_rows(const std::filesystem::path& path, ReadOptions options, const Origin& origin,
                      const std::vector<FeatureCode>& needed, std::vector<std::string> shown) {
  inherit(options, origin, path);
  std::map<std::string, std::string> renamed;
  const auto here = [&](const std::string& name) { return renamed.contains(name) ? renamed.at(name) : name; };
  const auto read = [&] {
    ReadOptions settled = options;
    settled.mentioned = shown;
    for (const std::string& name : shown) settled.verbatim.push_back(here(name));
    for (const FeatureCode& code : needed) {
      settled.expected.push_back(code.name);
      if (code.name.starts_with('f'))
        settled.least_features =
            std::max(settled.least_features,
                     static_cast<int>(std::min(plain_number(code.name.substr(1)).value_or(0), 1e9)));
      if (!code.categorical) continue;
      settled.categorical.push_back(here(code.name));
      settled.as_text.push_back(here(code.name));
    }
    return read_table(path, settled);
  };
  NewRows rows{.table = read()};
  renamed = renumbering(origin, rows.table);
  std::vector<std::string> spelled_out;
  const ColumnFinder ranges(rows.table.columns);
  for (const std::string& name : shown) {
    const std::vector<int> range = ranges.range(name);
    std::ranges::copy(range.empty() ? std::vector{name} : pick(names_of(rows.table.columns), range),
                      std::back_inserter(spelled_out));
  }
  if (std::exchange(shown, spelled_out) != spelled_out || !renamed.empty()) rows.table = read();
  rows.shown_names = shown;

  const ColumnFinder finder(rows.table.columns);
  std::vector<std::string> missing;
  const auto find = [&](const std::string& name) {
    const int position = finder.position(here(name));
    if (position < 0 && std::ranges::count(missing, name) == 0) missing.push_back(name);
    return position;
  };
  for (const FeatureCode& code : needed) rows.sources.push_back(find(code.name));
  for (const std::string& name : shown) rows.shown.push_back(find(name));
  if (!missing.empty())
    throw UserError(fmt::format("{} lacks {}: {}", rows.table.file, counted(size_of(missing), "column"),
                                listed(missing, 20)));
  for (int j = 0; j < size_of(rows.sources); ++j)
    conform(rows.table, rows.table.columns[rows.sources[j]], needed[j], origin.case_matters);
  return rows;
}

}  // namespace pare
