#pragma once

#include <limits>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "experiments/input/table.hpp"
#include "framework/core/subset.hpp"
#include "framework/data/table.hpp"

namespace pare::input {

inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

std::vector<std::string> names_of(std::span<const Column> columns);
/// The name of a column of a file without a header: V1, V2, ...
std::string numbered_name(int position);
/// For each of `names`, whether it is one of `wanted`, regardless of case, spaces and Unicode form.
std::vector<char> among(const std::vector<std::string>& wanted, const std::vector<std::string>& names);

/// Finds columns by name: exactly, or else regardless of case, spaces and Unicode form if that leaves only
/// one.
class ColumnFinder {
 public:
  explicit ColumnFinder(std::span<const Column> columns) : columns_(columns) {}
  /// -1 if there is none.
  int position(const std::string& name) const;
  /// The columns from one to another, for "first..last"; empty for any other text, and for the name of a
  /// column.
  std::vector<int> range(const std::string& text) const;

 private:
  std::span<const Column> columns_;
  mutable std::unordered_map<std::string, int> exact_;  ///< both are built on first use
  mutable std::unordered_map<std::string, int> loose_;
};

/// The positions of the named columns and ranges. Throws a KeyError under `key` that gives the nearest name.
std::vector<int> find_columns(std::span<const Column> columns, const std::string& key,
                              const std::vector<std::string>& names);
/// The values that occur, ascending.
std::vector<double> distinct_values(const Column& column);

/// A category whose levels are the words as they are, in the order in which they come.
Column column_of_words(std::string name, std::span<const std::string> words);
/// A numeric column becomes a category whose levels are its values, ascending.
Column as_category(Column column);
/// The position of a level, by its text or else its value as a number. Throws a KeyError under `key`.
int find_level(const Column& column, const std::string& key, const std::string& label);
/// Level i becomes the one that was at order[i].
void reorder_levels(Column& column, Indices order);
void drop_unused_levels(Column& column);
/// Throws a KeyError under `key` if the cell of one of those rows is missing.
void require_complete(const Column& column, const std::string& key, const RowPlaces& places);

/// Appends another column's cells; its levels are added as they are. Throws a KeyError for text after
/// numbers.
void append_cells(Column& column, Column more);

}  // namespace pare::input
