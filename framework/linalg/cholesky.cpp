#include "framework/linalg/cholesky.hpp"

#include <Eigen/Cholesky>
#include <Eigen/QR>

#include "framework/core/parallel.hpp"
#include "framework/core/subset.hpp"
#include "framework/linalg/products.hpp"

namespace pare {
namespace {

/// Below this share of its column's squares, a pivot has fewer than seven right digits.
constexpr double kImprecisePivot = 1e-9;
/// Below this share of its length, what is left of a column is the rounding of its cells.
constexpr double kRootTolerance = 1e-11;

/// b := triangle^-1 b.
template <class Triangle>
void substitute(const Triangle& triangle, Matrix& b) {
  if (b.cols() <= 2) {
    for (Index j = 0; j < b.cols(); ++j) triangle.solveInPlace(b.col(j));
    return;
  }
  parallel_blocks(b.cols(), panel_width(b.cols()),
                  [&](Index first, Index count) { triangle.solveInPlace(b.middleCols(first, count)); });
}

/// b := L^-1 b, for the lower triangle L.
void forward_substitute(const MatrixView& lower, Matrix& b) {
  substitute(lower.triangularView<Eigen::Lower>(), b);
}

/// b := L'^-1 b.
void back_substitute(const MatrixView& lower, Matrix& b) {
  substitute(lower.transpose().triangularView<Eigen::Upper>(), b);
}

/// Overwrites the lower triangle with its factor, a panel at a time, and says whether every pivot was
/// positive.
bool factor_in_place(Matrix& a) {
  const Index panel = panel_width(a.cols());
  for (Index first = 0; first < a.cols(); first += panel) {
    const Index width = std::min(panel, a.cols() - first);
    const Index rest = a.cols() - first - width;
    Eigen::Ref<Matrix> corner = a.block(first, first, width, width);
    if (Eigen::LLT<Eigen::Ref<Matrix>>(corner).info() != Eigen::Success) return false;
    if (rest == 0) break;
    Matrix border = a.block(first + width, first, rest, width).transpose();
    forward_substitute(corner, border);
    a.block(first + width, first, rest, width) = border.transpose();
    add_gram(border, a.bottomRightCorner(rest, rest), -1);
  }
  return true;
}

}  // namespace

Matrix compressed_rows(Matrix g) {
  const Index columns = g.cols();
  const Index block = std::max<Index>(4 * columns, 1024);
  while (g.rows() > columns) {
    const Index blocks = std::max<Index>(1, g.rows() / block);
    Matrix triangles(blocks * columns, columns);
    parallel_for(static_cast<int>(blocks), [&](int b) {
      const Index first = g.rows() * b / blocks;
      const Eigen::HouseholderQR<Matrix> qr(Matrix(g.middleRows(first, g.rows() * (b + 1) / blocks - first)));
      triangles.middleRows(b * columns, columns) =
          qr.matrixQR().topRows(columns).triangularView<Eigen::Upper>();
    });
    g = std::move(triangles);
  }
  return g;
}

Cholesky::Cholesky(const Matrix& a, const Vector& reference, double tolerance) : lower_(a) {
  if (factor_in_place(lower_) &&
      (lower_.diagonal().array().square() > kSafePivot * reference.array()).all()) {
    imprecise_ = (lower_.diagonal().array().square() < kImprecisePivot * a.diagonal().array()).any();
    return;
  }
  factor_with_pivots(a, reference.cwiseMax(a.diagonal()).cwiseMax(1e-300), tolerance);
  for (Index j = 0; j < rank(); ++j)
    imprecise_ |= lower_(j, j) * lower_(j, j) < kImprecisePivot * a(order_[j], order_[j]);
  if (singular()) find_null_space();
}

Cholesky Cholesky::of_root(const Matrix& g, const Vector& reference) {
  const Vector lengths = reference.cwiseMax(1e-300).cwiseSqrt();
  const Eigen::ColPivHouseholderQR<Matrix> qr(compressed_rows(g * lengths.cwiseInverse().asDiagonal()));
  const Index rank = (qr.matrixQR().diagonal().array().abs() > kRootTolerance).count();
  const auto& order = qr.colsPermutation().indices();
  Cholesky factor;
  factor.order_.assign(order.begin(), order.end());
  factor.lower_ = Matrix(qr.matrixQR().topRows(rank).triangularView<Eigen::Upper>()).transpose();
  factor.lower_.array().colwise() *= lengths(Indices(factor.order_)).array();
  if (factor.singular()) factor.find_null_space();
  return factor;
}

bool Cholesky::confirmed_by(const Matrix& images, const Vector& reference) const {
  if (!singular() || imprecise_) return !imprecise_;
  const Vector sizes = cross_product(null_space_.cwiseAbs2(), reference);
  return (images.colwise().norm().transpose().array() <= kRootTolerance * sizes.array().sqrt()).all();
}

void Cholesky::factor_with_pivots(const Matrix& a, const Vector& reference, double tolerance) {
  const Index size = a.rows();
  order_ = sequence(static_cast<int>(size));
  lower_.setZero();
  Vector left = a.diagonal();
  Vector scale = reference;
  Index rank = 0;
  for (; rank < size; ++rank) {
    Index pivot = 0;
    if (left.tail(size - rank).cwiseQuotient(scale.tail(size - rank)).maxCoeff(&pivot) <= tolerance) break;
    pivot += rank;
    std::swap(order_[rank], order_[pivot]);
    std::swap(left(rank), left(pivot));
    std::swap(scale(rank), scale(pivot));
    lower_.row(rank).head(rank).swap(lower_.row(pivot).head(rank));
    auto column = lower_.col(rank).tail(size - rank);
    column = a(Indices(order_).subspan(rank), order_[rank]);
    column -= product(lower_.bottomLeftCorner(size - rank, rank), Vector(lower_.row(rank).head(rank)));
    column(0) = left(rank);
    column /= std::sqrt(left(rank));
    left.tail(size - rank) -= column.cwiseAbs2();
  }
  lower_.conservativeResize(size, rank);
}

void Cholesky::find_null_space() {
  const Index nullity = lower_.rows() - rank();
  Matrix combinations = lower_.bottomRows(nullity).transpose();
  back_substitute(lower_.topRows(rank()), combinations);
  Matrix basis(nullity, lower_.rows());
  basis(Eigen::all, Indices(order_).first(rank())) = -combinations.transpose();
  basis(Eigen::all, Indices(order_).last(nullity)) = Matrix::Identity(nullity, nullity);
  Matrix overlap = outer_gram(basis);
  factor_in_place(overlap);
  forward_substitute(overlap, basis);
  null_space_ = basis.transpose();
}

Matrix Cholesky::whiten(const MatrixView& b) const {
  Matrix w = order_.empty() ? Matrix(b) : Matrix(b(Indices(order_).first(rank()), Eigen::all));
  forward_substitute(lower_.topRows(rank()), w);
  return w;
}

Matrix Cholesky::solve(const MatrixView& b) const {
  const auto within_range = [&](const MatrixView& v) {
    return Matrix(v - product(null_space_, cross_product(null_space_, v)));
  };
  Matrix w = singular() ? whiten(within_range(b)) : whiten(b);
  back_substitute(lower_.topRows(rank()), w);
  if (order_.empty()) return w;
  Matrix x = Matrix::Zero(b.rows(), b.cols());
  x(Indices(order_).first(rank()), Eigen::all) = w;
  return singular() ? within_range(x) : x;
}

Matrix Cholesky::root() const {
  if (order_.empty()) return lower_.transpose().triangularView<Eigen::Upper>();
  Matrix r(rank(), lower_.rows());
  r(Eigen::all, Indices(order_)) = lower_.transpose();
  return r;
}

Matrix orthonormal(const Matrix& columns) {
  const Matrix products = gram(columns);
  return Cholesky(products, products.diagonal()).whiten(columns.transpose()).transpose();
}

}  // namespace pare
