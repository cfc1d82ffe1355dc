#pragma once

#include "experiments/input/table.hpp"
#include "experiments/input/text_source.hpp"

namespace pare::input {

/// Whether the text starts as a series matrix of the Gene Expression Omnibus does.
bool is_series_matrix(TextSource& source);

/// Its values, with a row for each sample, and then what it says of the samples, in columns that are set
/// aside. A series without values gives those columns alone.
Table read_series_matrix(TextSource& source, const ReadOptions& options);

}  // namespace pare::input
