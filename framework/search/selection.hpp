#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "framework/model.hpp"
#include "framework/search/findings.hpp"

namespace pare {

/// The outcome of one search.
struct Selection {
  Subset features;
  double search_score = 0;  ///< the model on these features under the search folds, in the metric's direction
  Setting setting;          ///< what `auto` and listed parameters came to
  SettingWords setting_words;
  Weights weights;  ///< of every feature; empty if the strategy has none
  std::int64_t evaluations = 0;

  /// The filter whose own merit, larger being better, stands in `trace`, `by_size` and `front`. If empty,
  /// they hold the metric's scores.
  std::string merit_name;
  /// What the user should know of this search, such as a solver that did not converge.
  std::vector<std::string> notes;
  /// The best score so far, after so many evaluations.
  struct Point {
    std::int64_t evaluations = 0;
    int size = 0;
    double score = 0;
  };
  std::vector<Point> trace;    ///< each improvement
  std::vector<Point> by_size;  ///< the best of each size that was scored

  struct Option {
    Subset features;
    double score = 0;
  };
  std::vector<Option>
      front;  ///< from a search for score and size at once: what no other subset beats in both

  struct Nested {
    int size = 0;  ///< a group counting as one
    Subset features;
    Setting setting;  ///< these two, if it has been fitted
    SettingWords setting_words;
    double search_score =
        std::numeric_limits<double>::quiet_NaN();  ///< of a final search, unless the rows are very many
  };
  /// From a strategy that ranks or nests its subsets: what it would keep at some round sizes, which ascend.
  std::vector<Nested> nested;
  Findings findings;
};

}  // namespace pare
