#pragma once

#include <span>

#include "experiments/input/table.hpp"

namespace pare::input {

// Tables from the caller's memory.

/// A numeric column that borrows its numbers, which must outlive the call that it is given to. NaN is a
/// missing cell.
inline Column numbers(std::string name, std::span<const double> cells) {
  return {std::move(name), Cells::borrow(cells), {}};
}

/// One that owns them.
inline Column numbers(std::string name, std::vector<double>&& cells) {
  return {std::move(name), std::move(cells), {}};
}

/// A category, whose labels are taken as they are spelled. An empty one is a missing cell.
Column categories(std::string name, std::span<const std::string> labels);

/// The same from each row's position among the labels, or NaN. The labels may repeat, be unused, and come in
/// any order.
Column categories(std::string name, std::vector<double> codes, std::span<const std::string> labels);

/// A category of dates as a file would spell them, from seconds since 1970.
Column dates(Column seconds);

Table table_of(std::vector<Column> columns);

/// Applies `transpose`, `missing` and `case` to a table whose columns came with their types. Throws a
/// KeyError for an option that only other files have.
void apply_options(Table& table, const ReadOptions& options);

/// Makes the cells that hold one of the user's marks missing ones.
void mark_missing(Table& table, const std::vector<std::string>& marks);

/// For a table that the caller may have changed. Throws a UserError unless its columns have distinct names,
/// the same number of rows, and no code without a level. An infinite number becomes the fault of its column.
void require_well_formed(Table& table);

}  // namespace pare::input
