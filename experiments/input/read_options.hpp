#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "experiments/input/conventions.hpp"

namespace pare::input {

inline const std::vector<std::string> kFormats{"csv", "xlsx", "mat", "arff", "libsvm"};

/// Those that only a Host reads.
inline const std::vector<std::string> kColumnarFormats{"parquet", "feather"};

/// The labels of categories, by the name of their column.
using KnownLabels = std::map<std::string, std::vector<std::string>>;

struct Join;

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
  std::optional<bool> case_matters;      ///< in labels
  std::optional<bool> transpose;         ///< the features are in its rows
  std::vector<std::string> annotations;  ///< the columns of such a file that are not samples
  std::shared_ptr<const Join> join;

  /// Names, or else positions, of columns that the table should have. They show which row is the header.
  std::vector<std::string> expected;
  /// Other columns that will be asked for, which a file of separate variables must then include.
  std::vector<std::string> mentioned;
  /// Columns that are categories even if most of their cells are numbers.
  std::vector<std::string> categorical;
  /// The least number of features, for a format that leaves out trailing zeros.
  int least_features = 0;
  /// Categories of training. Their numbers are told apart by spelling, and a label such as NA or Total is no
  /// mark.
  KnownLabels labels;
  /// Columns for Table::verbatim.
  std::vector<std::string> verbatim;
  /// So is the first column, whatever its name.
  bool spells_ids = false;
  /// Those of the training file, for a file that follows one.
  std::optional<Conventions> training;
  /// Every row is to be answered, so one of empty cells stays, as does a last one that only may be of totals.
  bool every_row = false;
  /// A workbook's cell that is shown as 56% gives 0.56.
  bool stored_percentages = false;

  bool transposes() const { return transpose.value_or(training && training->transposed()); }
};

}  // namespace pare::input
