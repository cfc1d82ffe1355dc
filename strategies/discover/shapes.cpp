#include "strategies/discover/shapes.hpp"

#include <array>
#include <cmath>

#include "framework/core/parallel.hpp"
#include "framework/linalg/sorting.hpp"
#include "strategies/discover/response.hpp"

namespace pare::strategies {
namespace {

/// Of the value itself, the normal quantile of its rank, and cosines of one, two and more half waves.
constexpr std::array kShapePriors{0.45, 0.25, 0.05, 0.12, 0.05, 0.04, 0.02, 0.02};

bool has_two_values(const Vector& values) {
  return (values.array() == values.minCoeff() || values.array() == values.maxCoeff()).all();
}

}  // namespace

Shapes::Shapes(Samples samples)
    : samples_(std::move(samples)), by_rank_(2 * samples_.rows(), kShapePriors.size() - 1) {
  for (Index rank = 1; rank < by_rank_.rows(); ++rank) {
    const double share = static_cast<double>(rank) / static_cast<double>(by_rank_.rows());
    by_rank_(rank, 0) = normal_quantile(share);
    for (int waves = 1; waves < by_rank_.cols(); ++waves)
      by_rank_(rank, waves) = std::cos(M_PI * waves * share);
  }
}

Terms Shapes::terms_of(Indices features) const {
  const Layout& layout = samples_.layout();
  const std::vector<int> columns = layout.columns_of(features);
  std::vector<int> owners;
  std::vector<double> priors;
  std::vector<int> starts{0};
  for (int place = 0; place < size_of(features); ++place) {
    for (const int column : layout.columns_of(features.subspan(place, 1))) {
      const std::vector<double> own = has_two_values(samples_.column(column))
                                          ? std::vector{1.0}
                                          : std::vector(kShapePriors.begin(), kShapePriors.end());
      for (const double prior : own) priors.push_back(prior / layout.width(features[place]));
      owners.resize(priors.size(), place);
      starts.push_back(size_of(priors));
    }
  }
  Matrix terms = large_matrix(samples_.rows(), starts.back());
  parallel_each(size_of(columns), kHeavyCell * samples_.rows(), [&](int j) {
    terms.col(starts[j]) = samples_.column(columns[j]);
    if (starts[j + 1] == starts[j] + 1) return;
    const Eigen::VectorXi ranks = (2 * mid_ranks(terms.col(starts[j]))).cast<int>();
    terms.middleCols(starts[j] + 1, by_rank_.cols()) = by_rank_(ranks, Eigen::all);
  });
  return {std::move(terms), std::move(owners), Eigen::ArrayXd::Map(priors.data(), size_of(priors))};
}

}  // namespace pare::strategies
