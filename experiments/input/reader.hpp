#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/input/spellings.hpp"
#include "framework/table.hpp"

namespace pare {

inline const std::vector<std::string> kFormats{"csv", "xlsx", "mat", "arff", "libsvm"};

/// How to read a file. What is not given is worked out from it.
struct ReadOptions {
  std::optional<std::string> format;
  std::optional<std::string> encoding;  ///< UTF-8 if not given
  std::optional<char> separator;        ///< a space stands for runs of blanks
  std::optional<char> decimal;
  std::optional<bool> header;
  std::optional<int> header_line;
  std::optional<std::string> sheet;
  std::optional<std::string> matrix;
  std::vector<std::string> missing;
  std::optional<bool> case_matters;  ///< in labels

  /// Names, or else positions, of columns that the table should have. They show which row is the header.
  std::vector<std::string> expected;
  /// Other columns that will be asked for, which a file of separate variables must then include.
  std::vector<std::string> mentioned;
  /// Columns that are categories even if most of their cells are numbers.
  std::vector<std::string> categorical;
  /// The least number of features, for a format that leaves out trailing zeros.
  int least_features = 0;
  /// Columns whose numbers are told apart by their spelling.
  std::vector<std::string> as_text;
  /// Columns for Table::verbatim.
  std::vector<std::string> verbatim;
};

/// A file as typed columns with distinct names and at least one row.
struct Table {
  std::string file;
  std::vector<Column> columns;
  std::vector<int> lines;  ///< where each row starts in the file
  bool has_header = true;
  std::vector<int> unnamed;  ///< the columns whose header cell was empty
  /// Why a column cannot be used, by its name. It is an error only if the column is used.
  std::map<std::string, std::string> faults;
  /// Cells as they were written, of the columns that were asked for and that the file holds as text.
  std::map<std::string, Spellings> verbatim;
  std::string how;  ///< "semicolons, decimal commas, header on line 3"
  std::vector<std::string> notes;

  int rows() const { return static_cast<int>(lines.size()); }
  /// "wine.csv:12: " and the text.
  std::string at(int line, const std::string& text) const {
    return file + ":" + std::to_string(line) + ": " + text;
  }
  /// Throws the column's fault, if it has one, as a UserError.
  void require_sound(const std::string& column) const;
  /// Keeps those rows of the columns.
  void keep_rows(const std::vector<int>& rows);
};

/// Throws a UserError that names the file, and the line where there is one.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});
/// The same for text in memory, of options.format.
Table read_text_table(std::string text, const std::string& name, const ReadOptions& options = {});

}  // namespace pare
