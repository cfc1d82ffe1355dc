#include "models/kernels/cross_products.hpp"

#include "framework/cholesky.hpp"
#include "framework/parallel.hpp"
#include "framework/products.hpp"

namespace pare {
namespace {

/// How many of the first folds validate every row exactly once between them; 0 if they do not.
int partitioning_folds(const Problem& problem) {
  Rows covered;
  for (int fold = 0; fold < problem.folds(); ++fold) {
    const Rows& rows = problem.fold(fold).validation;
    const std::size_t expected = covered.size() + rows.size();
    covered = united(covered, rows);
    if (covered.size() != expected) return 0;
    if (size_of(covered) == problem.samples().rows()) return fold + 1;
  }
  return 0;
}

}  // namespace

CrossProducts::CrossProducts(const Problem& problem)
    : problem_(problem), sums_(problem.samples()), real_rows_(problem, false) {
  const Samples& samples = problem.samples();
  const double matrix_bytes = 8.0 * static_cast<double>(sums_.size() * sums_.size());
  if (samples.columns() >= samples.rows() || matrix_bytes > kCacheBytes) return;
  const bool weighted = samples.target().trains_weighted();
  if (!problem.pooled() && matrix_bytes * (2 * problem.folds() + 1) <= kCacheBytes) {
    weighted ? sum_weighted_folds() : sum_folds();
  } else if (!weighted) {
    total_ = sums_.over(sequence(samples.rows()));
  }
  if (stand_ins_.empty()) real_rows_ = {problem, true};
}

void CrossProducts::sum_folds() {
  const int folds = problem_.folds();
  std::vector<Matrix> own(folds);
  parallel_for(folds, [&](int fold) { own[fold] = sums_.over(problem_.fold(fold).validation); });
  const int partition = partitioning_folds(problem_);
  total_ = partition == 0 ? sums_.over(sequence(problem_.samples().rows())) : own[0];
  for (int fold = 1; fold < partition; ++fold) total_ += own[fold];

  training_.resize(folds);
  const bool many_rows = size_of(problem_.fold(0).validation) > 2 * sums_.size();
  if (many_rows && scored_by_squares(problem_)) stand_ins_.resize(folds);
  parallel_for(folds, [&](int fold) {
    const Fold& rows = problem_.fold(fold);
    training_[fold] = rows.unused.empty() ? total_ - own[fold] : sums_.over(rows.train());
    if (stand_ins_.empty()) return;
    stand_ins_[fold] = {Cholesky(own[fold], own[fold].diagonal(), 1e-14).root(),
                        problem_.truth(fold).centred_squares()};
    own[fold] = {};
  });
}

void CrossProducts::sum_weighted_folds() {
  const Target& target = problem_.samples().target();
  total_ = sums_.over(sequence(target.rows()), target.training_weights());
  training_.resize(problem_.folds());
  parallel_for(problem_.folds(), [&](int fold) {
    const Rows rows = problem_.fold(fold).train();
    training_[fold] = sums_.over(rows, target.take(rows).training_weights());
  });
}

Moments CrossProducts::moments_of_rows(int fold, Indices columns) const {
  const Samples& samples = problem_.samples();
  const Rows rows = fold == kAllRows ? sequence(samples.rows()) : problem_.fold(fold).train();
  const Target target = samples.target().take(rows);
  return Moments::of_rows(samples.block(rows, columns), target.values, target.training_weights());
}

Matrix CrossProducts::raw(int fold, Indices columns, Indices partners) const {
  const auto with_tail = [&](Indices x) {
    std::vector<int> all(x.begin(), x.end());
    all.insert(all.end(), sums_.tail().begin(), sums_.tail().end());
    return all;
  };
  const bool stored = fold != kAllRows && !training_.empty();
  Matrix sums =
      (stored ? training_[fold] : total_)(Indices(with_tail(columns)), Indices(with_tail(partners)));
  if (stored || fold == kAllRows) return sums;
  const Rows left_out = united(problem_.fold(fold).validation, problem_.fold(fold).unused);
  return sums - cross_product(sums_.rows(left_out, columns), sums_.rows(left_out, partners));
}

Margins CrossProducts::margins(int fold, Indices columns, const Matrix& raw) const {
  const Vector all_squares = total_.diagonal()(columns);
  Vector squares = all_squares;
  if (fold != kAllRows && !training_.empty()) {
    squares = training_[fold].diagonal()(columns);
  } else if (fold != kAllRows) {
    const Rows left_out = united(problem_.fold(fold).validation, problem_.fold(fold).unused);
    squares -= sums_.rows(left_out, columns).leftCols(size_of(columns)).colwise().squaredNorm().transpose();
  }
  return sums_.margins(columns, raw.rightCols(size_of(sums_.tail())), squares, all_squares);
}

Moments CrossProducts::moments(int fold, Indices columns) const {
  const Index k = size_of(columns);
  if (total_.size() == 0 || (fold != kAllRows && k >= problem_.fold(fold).train_size()))
    return moments_of_rows(fold, columns);
  const Matrix sums = raw(fold, columns, columns);
  Moments moments{margins(fold, columns, sums)};
  moments.scatter = Scatter::of_sums(sums, k);
  return moments;
}

CrossProducts::Border CrossProducts::border(int fold, const Moments& moments, Indices columns,
                                            Indices added) const {
  if (moments.scatter.has_rows()) {
    Moments others = moments_of_rows(fold, added);
    Matrix scatter = cross_product(moments.scatter.rows(), others.scatter.rows());
    return {std::move(static_cast<Margins&>(others)), std::move(scatter)};
  }
  const Matrix sums = raw(fold, added, columns);
  const RowVector old_sums = sums.bottomLeftCorner(1, size_of(columns)) / moments.rows;
  const Vector new_sums = sums.topRightCorner(size_of(added), 1);
  return {
      margins(fold, added, sums),
      (sums.topLeftCorner(size_of(added), size_of(columns)) - new_sums.lazyProduct(old_sums)).transpose()};
}

Matrix CrossProducts::validation(int fold, Indices columns, const RowVector& mean) const {
  const Samples& samples = problem_.samples();
  if (fold == kAllRows) return shifted(samples.block(sequence(samples.rows()), columns), -mean);
  if (stand_ins_.empty()) return real_rows_.block(fold, columns, mean, 0, real_rows_.rows(fold));
  const Matrix& rows = stand_ins_[fold].rows;
  const RowVector shift = mean - RowVector(sums_.centre()(columns));
  return Matrix(rows(Eigen::all, columns)) - rows.col(rows.cols() - 1).lazyProduct(shift);
}

Matrix CrossProducts::deviations(int fold, Indices columns, const RowVector& mean,
                                 const Matrix& coefficients) const {
  const Index block = std::max<Index>(256, (1 << 15) / (size_of(columns) + 1));  // stays in the cache
  if (!stand_ins_.empty() || real_rows_.rows(fold) <= block)
    return product(validation(fold, columns, mean), coefficients);
  Matrix all(real_rows_.rows(fold), coefficients.cols());
  parallel_blocks(all.rows(), block, [&](Index first, Index count) {
    all.middleRows(first, count) = product(real_rows_.block(fold, columns, mean, first, count), coefficients);
  });
  return all;
}

Matrix CrossProducts::errors(int fold, const RowVector& bias) const {
  if (stand_ins_.empty()) return shifted(problem_.truth(fold).values, -bias);
  const Matrix& rows = stand_ins_[fold].rows;
  const Index first = sums_.tail().front();
  return rows.middleCols(first, bias.size()) -
         rows.col(rows.cols() - 1).lazyProduct(bias - sums_.centre().segment(first, bias.size()));
}

void CrossProducts::record(int fold, Matrix deviations, const RowVector& bias, Scoresheet& sheet) const {
  if (stand_ins_.empty()) {
    sheet.record(fold, shifted(std::move(deviations), bias));
    return;
  }
  deviations -= errors(fold, bias);
  double sum = 0;
  for (Index t = 0; t < bias.size(); ++t) {
    sum += problem_.metric().from_squares(deviations.col(t).squaredNorm(), stand_ins_[fold].total_squares(t),
                                          problem_.truth(fold).rows());
  }
  sheet.record(fold, sum / static_cast<double>(bias.size()));
}

double CrossProducts::bytes(int columns) const {
  const int validated = stand_ins_.empty() ? problem_.truth(0).rows() : static_cast<int>(sums_.size());
  return 8.0 * columns * (total_.size() == 0 ? problem_.samples().rows() : columns + validated);
}

}  // namespace pare
