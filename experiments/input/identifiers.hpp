#pragma once

#include <string>

#include "experiments/input/reader.hpp"

namespace pare::input {

/// Why a column describes which row this is rather than what it is like, in a few words; empty if it does
/// not. In a file sorted by class, such a column gives the answer away.
std::string identifier_kind(const Table& table, int column);

/// Whether it is a row of numbers in a transposed file with a name such as ID1 or NR4A1, which is a gene's.
bool is_gene_like(const Table& table, int column);

/// Whether a column holds dates, be it as numbers that may also serve as a feature.
bool tells_time(const Table& table, int column);

/// Whether a column's name says that it tells subjects apart, as "patient" and "SubjectID" do.
bool is_named_for_subjects(const std::string& name);

}  // namespace pare::input
