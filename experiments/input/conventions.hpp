#pragma once

#include <map>
#include <string>

namespace pare::input {

/// How a file turned out to be written. Where a test file or new rows leave a doubt, they are read as the
/// training file was.
struct Conventions {
  char separator = 0;  ///< 0 unless it is delimited text or a sheet
  char decimal = 0;    ///< 0 unless the file or the user left no doubt of it
  std::string sheet;   ///< empty unless it is a workbook
  bool has_header = true;
  int top_line = 0;  ///< of the header, or else of the first row
  /// The columns of a matrix, or of a file without a header; 0 if empty ones were dropped from among them.
  int positional_columns = 0;
  bool turned = false;  ///< it has the features in its rows
  bool has_totals = false;
  /// The percent or currency sign of each column that has one.
  std::map<std::string, std::string> units;

  /// Whether it is turned and, unlike a MATLAB matrix, names its features.
  bool transposed() const { return turned && positional_columns == 0; }
  std::string unit_of(const std::string& column) const {
    const auto found = units.find(column);
    return found == units.end() ? "" : found->second;
  }
};

}  // namespace pare::input
