#pragma once

#include <numeric>

#include "experiments/input/reader.hpp"
#include "experiments/input/text_source.hpp"

// Each format gives raw columns: one with any text holds all of its cells as levels, spelled as they were,
// and a name may be empty or repeated. settle_table() then does all that the formats have in common.

namespace pare::input {

struct RawTable : Table {
  /// The decimal mark, and whether the file or the user left no doubt of it.
  char decimal = '.';
  bool decimal_sure = true;
  bool decimal_contested = false;  ///< training had the other mark
  KnownLabels declared;
  std::vector<int> blank_lines;  ///< of the rows whose cells are all empty, ascending
  /// Of the verbatim numbers, by their column's position in the file. Zeros at the end may be left out.
  std::map<int, Spellings> spellings;

  /// Gives it a row for each of so many samples, which its file has in columns.
  void number_samples(int count) {
    lines.resize(count);
    std::ranges::iota(lines, 1);
    conventions.turned = true;
  }
};

RawTable read_delimited(TextSource& source, const ReadOptions& options);
RawTable read_arff(TextSource& source, const ReadOptions& options);
RawTable read_libsvm(TextSource& source, const ReadOptions& options);
RawTable read_xlsx(const InputFile& file, const ReadOptions& options);
RawTable read_mat(const InputFile& file, const ReadOptions& options);

/// Drops empty columns and totals, names the columns, and decides which are numbers.
Table settle_table(RawTable raw, const ReadOptions& options);

/// Refuses a sparse row that gives one column twice.
void require_distinct(std::vector<double> indices, const TextSource& source, int line);

/// Throws a UserError if such a table passes the limit on columns, or would not fit in memory with room to
/// work.
void require_room(const std::string& file, double rows, double columns);

}  // namespace pare::input
