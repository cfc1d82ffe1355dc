#pragma once

#include <string>

#include "experiments/report/advice.hpp"
#include "experiments/report/text.hpp"
#include "experiments/study/results.hpp"

namespace pare::report {

/// A table whose first row holds the headings and whose first column the names, with what goes round it.
struct TextTable {
  std::string title;
  std::string caption;
  TextRows rows;
  std::vector<int> best;  ///< positions among the rows below the headings; several if they tie
  std::vector<std::string> verdict;
  Advice advice;
};

/// The values that the search folds chose, such as "alpha 0.1", in a format; nothing if there are none.
std::string chosen_text(const Setting& setting, const SettingWords& words, std::string_view frame = ", {}");

TextTable table_of(const DataOutcome& outcome);
TextTable table_of(const Overall& overall);
/// The methods' scores on the first `most` test splits. It has no rows unless the splits have names.
TextTable split_table(const DataOutcome& outcome, int most);

/// Every table of the results, the selected features and the methods, as a document. Names stay text.
std::string markdown_of(const Results& results);
/// The same with booktabs tables, to be input into a paper.
std::string latex_of(const Results& results);

}  // namespace pare::report
