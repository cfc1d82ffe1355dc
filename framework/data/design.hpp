#pragma once

#include <functional>

#include "framework/data/samples.hpp"

namespace pare {

/// The design matrix X of a generalised linear model: centred columns, and then one of ones. Solvers reach it
/// through these operations alone, so they do not depend on how it is held. `columns` ascend.
class Design {
 public:
  explicit Design(const Samples& samples);

  Index rows() const { return x_.rows(); }
  Index columns() const { return x_.cols(); }
  Index intercept() const { return x_.cols() - 1; }
  /// What was taken off each column of the samples.
  const RowVector& centre() const { return centre_; }

  /// X w
  Matrix times(const Matrix& w) const;
  /// X' r
  Matrix transposed_times(const Matrix& r) const;
  /// X' diag(weights) X among those columns.
  Matrix gram(Indices columns, const Vector& weights) const;
  /// Its block for the columns `a` against `b`.
  Matrix gram(Indices a, Indices b, const Vector& weights) const;
  /// Its diagonal.
  Vector squares(const Vector& weights) const;

  /// A X among those columns, for a linear map A of whole columns.
  Matrix mapped(Indices columns, const std::function<Matrix(const MatrixView&)>& map) const {
    return size_of(columns) == x_.cols() ? map(x_) : map(block(columns, 0, rows()));
  }

  /// A loss and its derivatives.
  struct Slopes {
    double loss = 0;
    Matrix derivatives;
  };
  /// The loss of X w over those columns, and its gradient, in one pass over the rows. of_rows(predictors,
  /// first) gives the same by the linear predictors of the rows from `first` on: a block of them, from
  /// threads, or else all.
  Slopes gradient(Indices columns, const Matrix& w, bool in_blocks,
                  const std::function<Slopes(const Matrix&, Index)>& of_rows) const;

 private:
  Matrix block(Indices columns, Index first, Index count) const;

  Matrix x_;
  RowVector centre_;
};

}  // namespace pare
