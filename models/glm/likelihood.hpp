#pragma once

#include "framework/data/design.hpp"
#include "models/glm/family.hpp"
#include "models/linear/linear_model.hpp"

namespace pare::glm {

/// The rows and the loss of a generalised linear model. Its coefficients have a row for each column of the
/// design, and a column for each linear predictor.
struct Likelihood {
  explicit Likelihood(const Samples& samples);

  /// Coefficients with only the intercepts fitted.
  Matrix null_fit() const;
  /// The negative log-likelihood of the rows from `first` on. It fills in their `means`.
  double loss(const Matrix& predictors, const Eigen::Ref<Matrix>& means, Index first = 0) const;
  /// Its derivatives by the predictors of those rows.
  Matrix residuals(const MatrixView& means, Index first = 0) const {
    return weighted(means - y.middleRows(first, means.rows()), first);
  }
  Matrix variances(const Matrix& means) const { return weighted(family->variances(means)); }
  /// The family's among those columns of the design.
  Matrix coupling(const Matrix& predictors, Indices columns) const;
  /// The loss of the coefficients `w` of those columns, and its gradient. It fills in the `means` of all
  /// rows.
  Design::Slopes slopes(Indices columns, const Matrix& w, Matrix& means) const;
  /// Each of the rows from `first` on times its weight.
  Matrix weighted(Matrix rows, Index first = 0) const;
  double total_weight() const {
    return row_weights.size() == 0 ? static_cast<double>(x.rows()) : row_weights.sum();
  }
  /// Coefficients as a map about the design's centre, with a logit for every class.
  linear::LinearMap map(const Matrix& coefficients) const;

  Design x;
  std::unique_ptr<const Family> family;
  Matrix y;            ///< a column for each linear predictor
  Vector row_weights;  ///< empty if all rows count once
  Subset kept;         ///< the columns of the kept features
  int outputs;         ///< of a prediction
};

}  // namespace pare::glm
