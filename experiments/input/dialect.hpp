#pragma once

#include <string>
#include <vector>

#include "experiments/input/cells.hpp"
#include "experiments/input/formats.hpp"

namespace pare::input {

/// How a delimited file is laid out, as its first rows show.
struct Dialect {
  char separator = ',';
  char decimal = '.';
  bool decimal_sure = false;
  bool decimal_contested = false;  ///< training had the other mark
  int header_line = 0;             ///< 0 if there is no header
  int first_line = 0;              ///< of the data
  std::vector<std::string> names;
  int least_cells = 0;        ///< in a row; unnamed columns at the end may be left off
  std::vector<char> textual;  ///< the columns in which words were seen
  std::vector<std::string> notes;

  /// As TextSource::scan() takes them.
  std::string separators() const { return separator == ' ' ? " \t" : std::string(1, separator); }
  /// Where semicolons part the cells and nothing shows the decimal mark, 1.250 may be a thousand and more.
  bool in_doubt() const { return decimal_contested || (separator == ';' && !decimal_sure); }
  /// Refuses a row, of which so many cells were taken, unless it is well formed and fits the header.
  void finish_row(CellCursor& cursor, int cells, const TextSource& source, int line) const;
  /// Tells a table how its file was written.
  void describe(RawTable& table) const;
};

/// Throws a UserError if there is no table to be seen.
Dialect sniff_dialect(TextSource& source, const ReadOptions& options);

}  // namespace pare::input
