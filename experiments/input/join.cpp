#include "experiments/input/join.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "experiments/input/columns.hpp"
#include "experiments/input/frame.hpp"
#include "experiments/input/paths.hpp"
#include "experiments/input/reader.hpp"
#include "framework/core/error.hpp"
#include "framework/core/wording.hpp"

namespace pare::input {
namespace {

constexpr std::size_t kMostIdsShown = 8;

using RowOfId = std::unordered_map<std::string, int>;

/// Throws unless each id stands once. Empty ones are left out.
RowOfId rows_by_id(const std::vector<std::string>& ids, const std::string& file) {
  RowOfId rows;
  std::vector<std::string> repeated;
  for (int row = 0; row < size_of(ids); ++row) {
    if (ids[row].empty()) continue;
    const auto [entry, fresh] = rows.emplace(ids[row], row);
    if (!fresh && std::exchange(entry->second, -1) >= 0) repeated.push_back(ids[row]);
  }
  if (repeated.empty()) return rows;
  throw KeyError("join",
                 fmt::format("needs each id once, but {} repeats {}", file, listed(repeated, kMostIdsShown)));
}

/// Throws if the sheet's ids name more of the table's columns than of its rows.
void require_samples_in_rows(const Table& table, const std::vector<std::string>& ids, const RowOfId& known,
                             const std::string& sheet) {
  const auto is_known = [&](const std::string& id) { return known.contains(id); };
  const auto in_rows = std::ranges::count_if(ids, is_known);
  const auto in_header = std::ranges::count_if(table.columns, is_known, &Column::name);
  if (in_rows == std::ssize(ids) || in_header <= in_rows) return;
  const bool transposed = table.conventions.transposed();
  throw KeyError("transpose", fmt::format("must be {}, since the ids of {} name the {} of {}", !transposed,
                                          sheet, transposed ? "rows" : "columns", table.file));
}

/// The end of a message about ids that the sheet lacks.
std::string remedy_for(const std::vector<std::string>& ids, const Table& table, const Table& sheet) {
  const bool few = 2 * size_of(ids) <= table.rows();

  for (const Column& column : sheet.columns) {
    if (std::ranges::contains(column.levels, ids.front()))
      return fmt::format(". Its column {} has such an id, and join.on can name that", column.name);
  }
  return table.conventions.transposed() && few ? ". List what is not a sample under data.annotations" : "";
}

/// The sheet's row for each of the table's.
Rows matching_rows(Table& table, int own_ids, const Table& sheet, int sheet_ids) {
  const std::vector<std::string> ids = table.written_cells(own_ids);
  std::vector<std::string> offered = sheet.written_cells(sheet_ids);
  const RowOfId known = rows_by_id(offered, sheet.file);
  require_samples_in_rows(table, ids, known, sheet.file);
  Rows rows;
  std::vector<std::string> unknown;
  for (int row = 0; row < table.rows(); ++row) {
    if (ids[row].empty())
      throw KeyError("join", fmt::format("needs an id in every row, but {} has none on {}", table.file,
                                         table.places()(row)));
    if (const auto found = known.find(ids[row]); found != known.end()) {
      rows.push_back(found->second);
    } else {
      unknown.push_back(ids[row]);
    }
  }
  const RowOfId used = rows_by_id(ids, table.file);
  std::erase_if(offered, [&](const std::string& id) { return id.empty() || used.contains(id); });
  const std::string spare = listed(offered, kMostIdsShown);
  if (!unknown.empty()) {
    throw KeyError(
        "join",
        fmt::format("must have a row for each sample of {}, but {} lacks {} in its column of ids, {}{}{}",
                    table.file, sheet.file, listed(unknown, kMostIdsShown), sheet.columns[sheet_ids].name,
                    offered.empty() ? "" : "; its unmatched ids are " + spare,
                    remedy_for(unknown, table, sheet)));
  }
  // A later file may share the sheet with that of training.
  if (!offered.empty() && !table.options.training)
    table.notes.push_back(
        fmt::format("{} lacks {} of {}: {}", table.file, counted(size_of(offered), "id"), sheet.file, spare));
  return rows;
}

bool same_cells(const Column& a, const Column& b) {
  const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
  return a.levels == b.levels && std::ranges::equal(a.values, b.values, same);
}

/// Puts what one map says of a column into another, in place of what that said.
template <class Facts>
void hand_over(const std::string& column, Facts& from, Facts& to) {
  to.erase(column);
  to.insert(from.extract(column));
}

/// One of the same name gives way if it is no feature, and must otherwise agree.
void take_column(Table& table, Table& sheet, Column column) {
  const std::string name = column.name;
  if (column.categorical()) drop_unused_levels(column);
  const auto own = std::ranges::find(table.columns, name, &Column::name);
  if (own == table.columns.end()) {
    table.columns.push_back(std::move(column));
  } else if (table.aside.contains(name) || same_cells(*own, column)) {
    *own = std::move(column);
  } else {
    throw KeyError(
        "join", fmt::format("cannot add the column {} of {}, since {} has a different one of that name", name,
                            sheet.file, table.file));
  }
  table.joined.insert(name);
  hand_over(name, sheet.aside, table.aside);
  hand_over(name, sheet.faults, table.faults);
  hand_over(name, sheet.headers, table.headers);
  hand_over(name, sheet.verbatim, table.verbatim);
  hand_over(name, sheet.conventions.units, table.conventions.units);
}

/// What the main table's options say of columns and cells holds for the sheet too.
Table read_sheet(const Join& join, const ReadOptions& main) {
  ReadOptions options = join.options;
  std::ranges::copy(main.missing, std::back_inserter(options.missing));
  if (!options.case_matters) options.case_matters = main.case_matters;
  if (const auto* given = std::get_if<Table>(&join.source)) {
    Table sheet = *given;
    apply_options(sheet, options);
    return sheet;
  }
  const auto& file = std::get<InputFile>(join.source);
  if (!options.encoding && columnar_format_of(file.extension()).empty()) options.encoding = main.encoding;
  options.expected = main.expected;
  options.mentioned = main.mentioned;
  options.categorical = main.categorical;
  options.labels = main.labels;
  options.verbatim = main.verbatim;
  if (join.on) options.verbatim.push_back(*join.on);
  options.spells_ids = true;
  return read_table(file, std::move(options));
}

}  // namespace

void join_by_id(Table& table, Table sheet, const std::optional<std::string>& on) {
  const int sheet_ids = on ? find_columns(sheet.columns, "join.on", {*on}).front() : 0;
  const int own_ids = on ? std::max(0, ColumnFinder(table.columns).position(*on)) : 0;
  sheet.keep_rows(matching_rows(table, own_ids, sheet, sheet_ids));
  table.aside[table.columns[own_ids].name] = sheet.aside[sheet.columns[sheet_ids].name] = kSampleIds;
  for (int j = 0; j < size_of(sheet.columns); ++j) {
    // Row numbers that R or pandas wrote before the ids.
    if (j < sheet_ids && std::ranges::contains(sheet.unnamed, j)) continue;
    take_column(table, sheet, std::move(sheet.columns[j]));
  }
  std::ranges::copy(sheet.times, std::back_inserter(table.times));
  for (const std::string& note : sheet.notes) table.notes.push_back(fmt::format("{}: {}", sheet.file, note));
}

void add_joined(Table& table, const ReadOptions& options) {
  if (!options.join) return;
  Table sheet;
  try {
    sheet = read_sheet(*options.join, options);
  } catch (const KeyError& error) {
    throw error.under("join");
  }
  table.how += fmt::format("{}{}", kJoinedWith, std::filesystem::path(sheet.file).filename().string());
  table.options.join = options.join;
  join_by_id(table, std::move(sheet), options.join->on);
}

}  // namespace pare::input
