#pragma once

#include <algorithm>

#include "framework/core/subset.hpp"
#include "framework/linalg/matrix.hpp"

namespace pare::strategies {

/// A ridge regression on a few active columns, with what it leaves of every column. A column is added or
/// dropped by an update of rank one (Tipping and Faul, 2003). The columns are borrowed, and have a length of
/// at most 1.
class RidgeTableau {
 public:
  static constexpr int kNone = -1;

  /// Were each column added next: its pivot, and for each response the slope, which is that times its
  /// coefficient.
  struct Entries {
    Eigen::ArrayXd pivots;
    Matrix slopes;
  };

  explicit RidgeTableau(const Matrix& columns)
      : columns_(&columns), squares_(columns.colwise().squaredNorm()), products_(columns.cols()) {}

  const std::vector<int>& active() const { return active_; }
  /// Among the active columns.
  Matrix gram() const;
  /// The entries as they would be without an active column, or as they are for kNone.
  Entries without(int column) const;

  /// Takes the columns' products with other responses.
  void respond(const Matrix& cross);
  /// Takes another penalty, after which it needs the responses again.
  void penalise(double ridge);
  void add(int column);
  void drop(int column);

 private:
  int place_of(int column) const {
    return static_cast<int>(std::ranges::find(active_, column) - active_.begin());
  }

  const Matrix* columns_;
  Eigen::ArrayXd squares_;
  std::vector<Vector> products_;  ///< with all columns, of those that have been active
  double ridge_ = 1;
  std::vector<int> active_;
  std::vector<Vector> loadings_;  ///< for each active column, its coefficient in the fit of every column
  Matrix inverse_;                ///< of the penalised products among the active columns
  Matrix cross_;
  Entries entries_;
};

}  // namespace pare::strategies
