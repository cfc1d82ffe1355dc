#pragma once

#include "framework/data/samples.hpp"

namespace pare::strategies {

/// Columns for the ways in which some features may act on a response.
struct Terms {
  Matrix columns;
  std::vector<int> owners;  ///< each column's place among those features
  Eigen::ArrayXd priors;    ///< which sum to 1 for each feature
};

/// Makes terms of features. A number may act in proportion, by its rank, or through waves over its ranks,
/// whose sums follow any smooth curve. An indicator has one term.
class Shapes {
 public:
  explicit Shapes(Samples samples);

  Terms terms_of(Indices features) const;

 private:
  Samples samples_;
  Matrix by_rank_;  ///< a row for each half rank, and a column for each shape but the first
};

}  // namespace pare::strategies
