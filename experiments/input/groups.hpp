#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/input/table.hpp"

namespace pare::input {

/// Which rows belong together.
struct Grouping {
  std::optional<std::string> column;
  std::optional<std::string>
      pattern;        ///< finds the group in the column's text: its first capture, or all it matches
  int every = 0;      ///< without a column: so many consecutive rows of the file
  bool none = false;  ///< the rows are independent, whatever they look like

  bool given() const { return column || every > 0 || none; }

  /// Each row's group; empty if there are none. `numbers` are the rows' positions in their file. Throws a
  /// KeyError.
  std::vector<int> groups_of(const Table& table, const std::vector<int>& numbers) const;
  /// The same by name, as a category. There must be a column.
  Column labels_of(const Table& table) const;
};

}  // namespace pare::input
