#pragma once

#include <vector>

#include "framework/linalg/matrix.hpp"

namespace pare {

/// A pivot below this share of its reference is rounding noise: its column depends on the others.
inline constexpr double kRankTolerance = 1e-11;
/// A pivot above this share is safe to divide by, whatever order of elimination found it.
inline constexpr double kSafePivot = 1e-7;

/// The square triangle R with R' R = g' g, by orthogonal transformations; g itself if it has no more rows
/// than columns.
Matrix compressed_rows(Matrix g);

/// The Cholesky factor of a symmetric positive semi-definite matrix A, pivoted if A is close to singular.
class Cholesky {
 public:
  Cholesky() = default;
  /// Pivot j is judged against reference(j), the size of the sums that A(j, j) came from.
  Cholesky(const Matrix& a, const Vector& reference, double tolerance = kRankTolerance);
  /// For a matrix that is positive definite by construction.
  explicit Cholesky(const Matrix& a) : Cholesky(a, Vector::Zero(a.rows())) {}

  /// The factor of A = g' g, from an orthogonal factorisation of g, which keeps twice the digits that A
  /// itself has. Column j is judged against reference(j), the size of its squares.
  static Cholesky of_root(const Matrix& g, const Vector& reference);
  /// Whether a pivot is so small that the rounding of A may have decided it.
  bool doubtful() const { return singular() || imprecise_; }
  /// Whether this is the factor of g' g after all, since its pivots are sound and g is zero on its null
  /// space. `images` is g times null_space().
  bool confirmed_by(const Matrix& images, const Vector& reference) const;

  Index rank() const { return lower_.cols(); }
  bool singular() const { return rank() < lower_.rows(); }

  /// The pseudo-inverse of A times b: the solution of least norm.
  Matrix solve(const MatrixView& b) const;
  /// W, with rank() rows, such that W' W = b' solve(b) for any b in the range of A.
  Matrix whiten(const MatrixView& b) const;
  /// R, with rank() rows, such that R' R = A.
  Matrix root() const;
  /// Orthonormal columns that span the null space of A.
  const Matrix& null_space() const { return null_space_; }

 private:
  void factor_with_pivots(const Matrix& a, const Vector& reference, double tolerance);
  void find_null_space();

  Matrix lower_;            ///< in the order of `order_`
  std::vector<int> order_;  ///< empty if there was no pivoting
  Matrix null_space_;
  bool imprecise_ = false;
};

/// Orthonormal columns that span these.
Matrix orthonormal(const Matrix& columns);

}  // namespace pare
