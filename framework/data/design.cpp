#include "framework/data/design.hpp"

#include <algorithm>

#include "framework/core/parallel.hpp"
#include "framework/linalg/products.hpp"

namespace pare {

namespace {

/// The mean, or if outliers have pulled that past nine in ten of the values, the mean of those. Any centre
/// gives the same fit, but about the wrong one the bulk of a column looks like the intercept.
double centre_of_bulk(const Eigen::Ref<const Vector>& values) {
  const double mean = values.mean();
  const Index below = (values.array() < mean).count();
  const Index bulk = std::max(below, values.size() - below);
  if (10 * bulk < 9 * values.size()) return mean;
  return (bulk == below ? (values.array() < mean).select(values, 0).sum()
                        : (values.array() < mean).select(0, values).sum()) /
         static_cast<double>(bulk);
}

}  // namespace

Design::Design(const Samples& samples)
    : x_(large_matrix(samples.rows(), samples.columns() + 1)), centre_(samples.columns()) {
  parallel_each(samples.columns(), samples.rows(), [&](int j) {
    x_.col(j) = samples.column(j);
    centre_(j) = centre_of_bulk(x_.col(j));
    x_.col(j).array() -= centre_(j);
  });
  x_.rightCols(1).setOnes();
}

Matrix Design::times(const Matrix& w) const { return product(x_, w); }

Matrix Design::transposed_times(const Matrix& r) const { return cross_product(x_, r); }

Matrix Design::block(Indices columns, Index first, Index count) const {
  Matrix part(count, size_of(columns));
  for (int j = 0; j < size_of(columns); ++j) part.col(j) = x_.col(columns[j]).segment(first, count);
  return part;
}

Matrix Design::gram(Indices columns, const Vector& weights) const {
  return streamed_gram(
      rows(), size_of(columns), [&](Index first, Index count) { return block(columns, first, count); },
      weights);
}

Matrix Design::gram(Indices a, Indices b, const Vector& weights) const {
  return sum_over_rows(rows(), 2048, {size_of(a), size_of(b)}, [&](Index first, Index count, Matrix& sum) {
    Matrix weighted = block(b, first, count);
    for (auto column : weighted.colwise()) column.array() *= weights.segment(first, count).array();
    parallel_each(size_of(a), weighted.size(), [&](int i) {
      sum.row(i) += cross_product(weighted, x_.col(a[i]).segment(first, count)).transpose();
    });
  });
}

Vector Design::squares(const Vector& weights) const {
  return Vector::NullaryExpr(columns(), [&](Index j) { return x_.col(j).cwiseAbs2().dot(weights); });
}

Design::Slopes Design::gradient(Indices columns, const Matrix& w, bool in_blocks,
                                const std::function<Slopes(const Matrix&, Index)>& of_rows) const {
  // The sum has the gradient above a row with the loss.
  const auto add = [&](const MatrixView& x, Index first, Matrix& sum) {
    const Slopes slopes = of_rows(product(x, w), first);
    sum.topRows(w.rows()) += cross_product(x, slopes.derivatives);
    sum(w.rows(), 0) += slopes.loss;
  };
  // A block stays in the cache from its predictors to its gradient.
  const Index cached_rows = std::max<Index>(256, grain_size(w.rows() + 4 * w.cols()));
  const Matrix sum = sum_over_rows(rows(), in_blocks ? cached_rows : rows(), {w.rows() + 1, w.cols()},
                                   [&](Index first, Index count, Matrix& part) {
                                     if (w.rows() == x_.cols()) {
                                       add(x_.middleRows(first, count), first, part);
                                     } else {
                                       add(block(columns, first, count), first, part);
                                     }
                                   });
  return {sum(w.rows(), 0), sum.topRows(w.rows())};
}

}  // namespace pare
