#include "strategies/discover/additive_model.hpp"

#include "framework/core/parallel.hpp"
#include "framework/data/permutation.hpp"
#include "framework/linalg/cholesky.hpp"
#include "framework/linalg/products.hpp"

namespace pare::strategies {
namespace {

Matrix group_means(const std::vector<Rows>& groups, const Matrix& columns) {
  return Matrix::NullaryExpr(size_of(groups), columns.cols(), [&](Index group, Index j) {
    return columns.col(j)(Indices(groups[group])).mean();
  });
}

Matrix group_deviations(const std::vector<Rows>& groups, Matrix columns) {
  for (auto column : columns.colwise()) {
    for (const Indices rows : groups) column(rows).array() -= column(rows).mean();
  }
  return columns;
}

/// Whether the groups' means hold more evidence than the deviations from them, going by how many there are of
/// each and by the share of the target's variance that lies there.
bool differs_between(const std::vector<Rows>& groups, const Matrix& scores) {
  const double within = group_deviations(groups, scores).squaredNorm();
  const double between = shifted(scores, -scores.colwise().mean()).squaredNorm() - within;
  return between * size_of(groups) > within * static_cast<double>(scores.rows());
}

}  // namespace

AdditiveModel::AdditiveModel(const Problem& problem, Scale scale)
    : shapes_(problem.samples()),
      groups_(rows_by_group(problem.population().shuffled_groups(), problem.samples().rows())) {
  Target target = problem.samples().target();
  const bool grouped = size_of(groups_) < target.rows();
  if (grouped && constant_within(groups_, target)) {
    compared_ = Compared::kGroups;
    Rows firsts;
    for (const Rows& rows : groups_) firsts.push_back(rows.front());
    target = target.take(firsts);
  }
  response_ = Response::of(target);
  const bool varies_within = grouped && compared_ == Compared::kRows;
  if (varies_within)
    compared_ = differs_between(groups_, response_.expected()) ? Compared::kGroups : Compared::kWithinGroups;
  if (scale == Scale::kOwn) {
    const Matrix values = shifted(target.values, -target.values.colwise().mean()).colwise().normalized() *
                          std::sqrt(target.rows());
    log_jacobian_ = -response_.log_slope(values);
    response_ = Response::exactly(values);
  }
  if (varies_within) response_ = Response::exactly(contrasts(response_.expected()));
  const auto rows = static_cast<int>(response_.lower.rows());

  constexpr int kRowsPerTerm = 10;
  const Subset& keep = problem.samples().layout().kept_features();
  Matrix kept = shapes_.terms_of(keep).columns;
  if (kRowsPerTerm * kept.cols() > rows) kept = problem.samples().take_features(keep).matrix();
  kept = contrasts(std::move(kept));
  Matrix all(rows, 1 + kept.cols());
  all << Vector::Ones(rows), shifted(kept, -kept.colwise().mean());
  covariates_ = orthonormal(all);
  freedom_ = rows - static_cast<int>(covariates_.cols()) -
             (compared_ == Compared::kWithinGroups ? size_of(groups_) - 1 : 0);
}

Matrix AdditiveModel::contrasts(Matrix columns) const {
  if (compared_ == Compared::kGroups) return group_means(groups_, columns);
  return compared_ == Compared::kRows ? std::move(columns) : group_deviations(groups_, std::move(columns));
}

Matrix AdditiveModel::adjusted(Matrix columns) const {
  parallel_blocks(columns.cols(), grain_size(covariates_.size()), [&](Index first, Index count) {
    auto some = columns.middleCols(first, count);
    some -= product(covariates_, cross_product(covariates_, some));
  });
  return columns;
}

Terms AdditiveModel::terms_of(Indices features) const {
  Terms terms = shapes_.terms_of(features);
  const RowVector before = terms.columns.colwise().norm();
  terms.columns = adjusted(contrasts(std::move(terms.columns)));
  for (Index j = 0; j < terms.columns.cols(); ++j) {
    const double length = terms.columns.col(j).norm();
    terms.columns.col(j) *= length > kRankTolerance * before(j) ? 1 / length : 0;
  }
  return terms;
}

Rows AdditiveModel::shuffled_rows(Random random) const {
  return compared_ == Compared::kWithinGroups ? shuffled_within(groups_, random)
                                              : random.permutation(static_cast<int>(covariates_.rows()));
}

}  // namespace pare::strategies
