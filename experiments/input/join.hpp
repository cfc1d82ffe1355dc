#pragma once

#include <optional>
#include <string>
#include <variant>

#include "experiments/input/input_file.hpp"
#include "experiments/input/table.hpp"

namespace pare::input {

/// What Table::how says before the name of a joined table.
inline constexpr std::string_view kJoinedWith = "; joined with ";

/// A second table, with a row for each sample.
struct Join {
  std::variant<InputFile, Table> source;
  ReadOptions options;
  std::optional<std::string> on;  ///< its column of ids, if that is not the first
};

/// Gives each row the cells of the sheet's row that has its id. The ids are in the sheet's column `on` and in
/// the table's column of that name, or else in their first columns. Throws a KeyError under `join` or
/// `transpose`.
void join_by_id(Table& table, Table sheet, const std::optional<std::string>& on);

/// Reads the table that the options join, if there is one, and does that with it.
void add_joined(Table& table, const ReadOptions& options);

}  // namespace pare::input
