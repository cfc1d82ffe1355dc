#pragma once

#include <set>

#include "experiments/input/read_options.hpp"
#include "experiments/input/spellings.hpp"
#include "framework/data/table.hpp"

namespace pare::input {

/// Two of the reasons for which a column is set aside.
inline constexpr const char* kSampleIds = "sample ids";
inline constexpr const char* kAnnotation = "an annotation";

/// Where rows stand, for messages.
struct RowPlaces {
  std::vector<int> numbers;
  std::string unit;

  /// "line 12" in a file, "sample 11" in a transposed one, and "row 11" in memory.
  std::string operator()(std::size_t row) const { return unit + " " + std::to_string(numbers[row]); }
};

/// Typed columns with distinct names and at least one row.
struct Table {
  std::string file;
  std::string extension;
  ReadOptions options;  ///< under which it was read
  std::vector<Column> columns;
  std::vector<int> lines;  ///< where each row starts in the file
  bool in_memory = false;  ///< its lines are then the numbers of its rows
  bool has_header = true;
  Conventions conventions;
  /// The header cells, as they were written, of the columns whose names differ from them.
  std::map<std::string, std::string> headers;
  std::vector<int> unnamed;        ///< the columns whose header cell was empty
  std::vector<std::string> times;  ///< the numeric columns that are known to count time
  /// Why a column cannot be used, by its name. It is an error only if the column is used.
  std::map<std::string, std::string> faults;
  /// Cells as they were written, of the columns that were asked for and that the file holds as text.
  std::map<std::string, Spellings> verbatim;
  /// Why a column is no feature unless the user includes it, by its name.
  std::map<std::string, std::string> aside;
  std::set<std::string> joined;          ///< the columns that came from a sheet of samples
  std::vector<std::string> annotations;  ///< the columns of a transposed file that were not samples
  std::string how;                       ///< "semicolons, decimal commas, header on line 3"
  std::vector<std::string> notes;

  int rows() const { return static_cast<int>(lines.size()); }
  RowPlaces places() const { return {lines, row_unit()}; }
  std::string row_unit() const { return conventions.transposed() ? "sample" : in_memory ? "row" : "line"; }
  /// "wine.csv:12: " and the text.
  std::string at(int line, const std::string& text) const {
    return file + (row_unit() == "line" ? ":" : ", " + row_unit() + " ") + std::to_string(line) + ": " + text;
  }
  /// Whether a label of later rows must have the case of its own. Labels from memory are never merged, but
  /// were not said to differ.
  bool heeds_case() const { return !in_memory && options.case_matters.value_or(false); }
  /// As the file spells it.
  const std::string& header_of(int column) const;
  /// As the file spells them if they are verbatim, and empty where they are missing.
  std::vector<std::string> written_cells(int column) const;
  /// Throws the column's fault, if it has one, as a UserError.
  void require_sound(const std::string& column) const;
  /// Keeps those rows of the columns.
  void keep_rows(const std::vector<int>& rows);
};

}  // namespace pare::input
