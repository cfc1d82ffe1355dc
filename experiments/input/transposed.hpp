#pragma once

#include "experiments/input/formats.hpp"

// Tables that have the features in their rows. They come out with a row for each sample, and its id first.

namespace pare::input {

/// Each line becomes a column as it is read, so the numbers are held only once.
RawTable read_transposed(TextSource& source, const ReadOptions& options);
/// For a table whose columns came with their types.
Table transposed(const Table& table, const ReadOptions& options);

/// Throws a KeyError under `transpose` if one of the names is that of a row of the table, not of a column.
void require_right_way_up(const Table& table, const std::vector<std::string>& names);

}  // namespace pare::input
