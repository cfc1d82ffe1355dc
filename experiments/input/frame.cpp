#include "experiments/input/frame.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_set>

#include "experiments/input/columns.hpp"
#include "experiments/input/labels.hpp"
#include "experiments/input/level_coder.hpp"
#include "experiments/input/numbers.hpp"
#include "experiments/input/transposed.hpp"
#include "framework/core/error.hpp"
#include "framework/core/parallel.hpp"

namespace pare::input {

namespace {

/// The first row whose cell the column cannot hold, or its number of rows.
std::size_t first_unsound_row(const Column& column, bool in_memory) {
  const Cells& cells = column.values;
  const auto lacks_level = [&](double code) {
    return !std::isnan(code) && !(code >= 0 && code < size_of(column.levels) && code == std::floor(code));
  };
  if (column.categorical()) return std::ranges::find_if(cells, lacks_level) - cells.begin();
  if (!in_memory) return cells.size();  // the reader has looked
  return std::ranges::find_if(cells, [](double value) { return std::isinf(value); }) - cells.begin();
}

}  // namespace

Column categories(std::string name, std::span<const std::string> labels) {
  std::vector<double> codes(labels.size());
  std::ranges::iota(codes, 0);
  return categories(std::move(name), std::move(codes), labels);
}

Column categories(std::string name, std::vector<double> codes, std::span<const std::string> labels) {
  Column column{std::move(name)};
  LevelCoder coder;
  std::vector<double> level_of(labels.size(), -1);
  for (double& code : codes) {
    if (std::isnan(code)) continue;
    if (code < 0 || code >= size_of(labels))
      throw UserError(
          fmt::format("column {} has the code {}, but {} labels", column.name, code, labels.size()));
    const auto label = static_cast<std::size_t>(code);
    if (level_of[label] < 0)
      level_of[label] = labels[label].empty() ? kMissing : coder.code(labels[label], column);
    code = level_of[label];
  }
  column.values = std::move(codes);
  std::vector<int> order = sequence(size_of(column.levels));
  std::ranges::sort(order, {}, [&](int level) -> const std::string& { return column.levels[level]; });
  reorder_levels(column, order);
  return column;
}

Column dates(Column seconds) {
  constexpr double kDay = 86400;
  const std::vector<double> times = distinct_values(seconds);
  const auto all_in = [&](double unit) {
    return std::ranges::all_of(times, [&](double time) { return std::fmod(time, unit) == 0; });
  };
  const std::size_t length = all_in(kDay) ? 10 : all_in(1) ? 19 : std::string::npos;
  Column column = as_category(std::move(seconds));
  for (int i = 0; i < size_of(times); ++i) {
    const double whole = std::floor(times[i] + 0.5e-6);
    column.levels[i] = fmt::format("{:%F %T}.{:06}", fmt::gmtime(static_cast<std::time_t>(whole)),
                                   std::lround((times[i] - whole) * 1e6))
                           .substr(0, length);
  }
  return column;
}

Table table_of(std::vector<Column> columns) {
  std::vector<int> rows(columns.empty() ? 0 : columns.front().values.size());
  std::ranges::iota(rows, 1);
  return {.file = "the table",
          .options = {.case_matters = true},
          .columns = std::move(columns),
          .lines = std::move(rows),
          .in_memory = true,
          .how = "a table in memory"};
}

void apply_options(Table& table, const ReadOptions& options) {
  for (const auto& [key, given] :
       std::map<std::string, bool>{{"encoding", options.encoding.has_value()},
                                   {"separator", options.separator.has_value()},
                                   {"decimal", options.decimal.has_value()},
                                   {"header", options.header || options.header_line},
                                   {"sheet", options.sheet.has_value()},
                                   {"matrix", options.matrix.has_value()}}) {
    if (given)
      throw KeyError(
          key, fmt::format("does not apply to {}, whose columns have their names and types", table.file));
  }
  if (options.transposes()) {
    table = transposed(table, options);
    return;
  }
  mark_missing(table, options.missing);
  table.options.format = options.format;
  table.options.missing = options.missing;
  if (options.case_matters.value_or(true)) return;
  table.options.case_matters = false;
  for (Column& column : table.columns) {
    if (column.categorical()) unify_labels(column, false);
  }
}

void mark_missing(Table& table, const std::vector<std::string>& marks) {
  if (marks.empty()) return;
  const MissingMarks users(marks);
  parallel_each(size_of(table.columns), table.rows(), [&](int j) {
    Column& column = table.columns[j];
    const auto marked = [&](double value) {
      return column.categorical()
                 ? !std::isnan(value) && users.is_users(column.levels[static_cast<int>(value)])
                 : std::ranges::contains(users.numbers(), value);
    };
    if (std::ranges::none_of(column.values, marked)) return;
    std::ranges::replace_if(column.values.own(), marked, kMissing);
    if (column.categorical()) drop_unused_levels(column);
  });
}

void require_well_formed(Table& table) {
  const std::size_t rows = table.lines.size();
  if (table.columns.empty() || rows == 0)
    throw UserError("a table must come from table_of() or read_table(), and have a column and a row");
  std::unordered_set<std::string_view> names(table.columns.size());
  for (const Column& column : table.columns) {
    if (!names.insert(column.name).second)
      throw UserError(fmt::format("{} has two columns named {}", table.file, column.name));
    if (column.values.size() != rows)
      throw UserError(fmt::format("column {} must have the {} rows of {}, got {}", column.name, rows,
                                  table.file, column.values.size()));
  }

  std::vector<std::size_t> unsound(table.columns.size());
  parallel_each(size_of(unsound), table.in_memory ? table.rows() : 1,
                [&](int j) { unsound[j] = first_unsound_row(table.columns[j], table.in_memory); });
  for (int j = 0; j < size_of(unsound); ++j) {
    if (unsound[j] == rows) continue;
    const Column& column = table.columns[j];
    const std::string cell =
        fmt::format("column {} has {} in row {}", column.name, column.values[unsound[j]], unsound[j] + 1);
    if (column.categorical())
      throw UserError(
          fmt::format("{}, which is not the position of one of its {} levels", cell, column.levels.size()));
    table.faults[column.name] = cell + "; use NaN for a missing cell";
  }
}

}  // namespace pare::input
