#pragma once

#include <string>
#include <vector>

#include "experiments/input/table.hpp"

namespace pare::input {

/// The parts that the columns play in a table whose rows are features.
struct SampleColumns {
  int names = 0;  ///< the column that names the features
  std::vector<int> samples;
  std::vector<std::string> annotations;  ///< the headers of those that describe the features

  /// `header` is that of `file`. A column after `names` is an annotation if it is `wordy`, if the options
  /// list it, or if its header is a usual one such as Length. Throws a UserError if no sample remains.
  static SampleColumns of(const std::string& file, const std::vector<std::string>& header, int names,
                          const std::vector<char>& wordy, const ReadOptions& options);

  /// The same from the first rows of a text, each as wide as the header.
  static SampleColumns of(const std::string& file, const std::vector<std::string>& header,
                          const std::vector<std::vector<std::string>>& rows, const ReadOptions& options);
};

}  // namespace pare::input
