#pragma once

#include "framework/samples.hpp"

namespace pare {

/// The matrix S = X' X of centred rows X, held either as itself or, where that is smaller or cheaper, as X.
class Scatter {
 public:
  Scatter() = default;
  static Scatter of_rows(Matrix centred) { return {std::move(centred), true}; }
  static Scatter of_gram(Matrix gram) { return {std::move(gram), false}; }
  /// From the Gram matrix of so many columns, about any centre, and others of which the last is of ones.
  static Scatter of_sums(const Matrix& raw, Index columns);

  bool has_rows() const { return has_rows_; }
  /// Whether X is held, and is the smaller side.
  bool wide() const { return has_rows_ && held_.rows() <= held_.cols(); }
  /// X, which must be held.
  const Matrix& rows() const { return held_; }
  /// X if it is held, and otherwise S.
  const Matrix& held() const { return held_; }

  Matrix gram() const;
  Matrix block(Indices rows, Indices columns) const;
  /// S v
  Matrix times(const MatrixView& v) const;

 private:
  Scatter(Matrix held, bool has_rows) : held_(std::move(held)), has_rows_(has_rows) {}

  Matrix held_;
  bool has_rows_ = false;
};

/// What is known of each column alone, over some rows. X and Y are centred.
struct Margins {
  double rows = 0;
  RowVector x_mean;
  RowVector y_mean;
  Matrix cross;      ///< X' Y
  Vector squares;    ///< the diagonal of X' X
  Vector reference;  ///< the size of the sums that `squares` came from, against which noise is judged
  double y_squares = 0;

  /// Whether a column is constant but for rounding. Its `cross` is then exactly zero.
  bool flat(Index column) const;
  void silence_flat_columns();
};

/// All that a least-squares method needs to know of its training rows.
struct Moments : Margins {
  Scatter scatter;
  Matrix y_rows;  ///< Y, where the scatter has rows

  /// Holds the rows themselves, each times the root of its weight if there are any; `rows` is then their sum.
  static Moments of_rows(Matrix x, const Matrix& y, const Vector& weights = {});
  /// Holds the rows, unless they are many and the Gram matrix is far smaller.
  static Moments of(const Samples& samples, const Vector& weights = {});
  /// The same under the training weights.
  static Moments weighted(const Samples& samples) { return of(samples, samples.target().training_weights()); }
};

/// Sums of squares and products of the columns [X - centre, Y - centre, 1] of a table, from which the moments
/// of any columns follow. Sums over disjoint rows add up.
class Sums {
 public:
  explicit Sums(Samples samples);

  Index size() const { return centre_.size(); }
  /// The positions of Y and then of the ones.
  const std::vector<int>& tail() const { return tail_; }
  const RowVector& centre() const { return centre_; }

  /// Those rows of the columns `x`, followed by the tail.
  Matrix rows(Indices rows, Indices x) const;
  /// The Gram matrix of all columns over those rows, which may each have a weight.
  Matrix over(Indices rows, const Vector& weights = {}) const;
  /// Turns raw sums into margins. `with_tail` has a row for each column of `x` and then of the tail.
  Margins margins(Indices x, const Matrix& with_tail, const Vector& raw_squares,
                  const Vector& all_squares) const;

 private:
  Samples samples_;
  RowVector centre_;
  std::vector<int> tail_;
};

}  // namespace pare
