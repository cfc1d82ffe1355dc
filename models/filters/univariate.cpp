#include "models/filters/univariate.hpp"

#include <algorithm>

#include "framework/core/parallel.hpp"
#include "framework/linalg/cholesky.hpp"
#include "framework/linalg/products.hpp"

namespace pare::filters {

Weights weigh_each(const Samples& samples, const std::function<double(int)>& weigh) {
  Weights weights(samples.features());
  parallel_each(samples.features(), kHeavyCell * samples.rows(),
                [&](int j) { weights[j] = samples.constant(j) ? 0 : weigh(j); });
  return weights;
}

Weights weigh_by_columns(const Samples& samples, const std::function<double(int)>& weigh) {
  return weigh_each(samples, [&](int feature) {
    double most = 0;
    for (const int column : samples.layout().columns_of({&feature, 1})) most = std::max(most, weigh(column));
    return most;
  });
}

Residuals::Residuals(const Samples& samples, const std::function<Vector(int)>& column)
    : weights_(samples.target().training_weights()),
      roots_(weights_.cwiseSqrt()),
      weight_(weights_.size() == 0 ? samples.rows() : weights_.sum()) {
  const std::vector<int> kept = samples.layout().columns_of(samples.layout().kept_features());
  Matrix columns(samples.rows(), kept.size());
  for (int i = 0; i < size_of(kept); ++i)
    columns.col(i) = centred(column ? column(kept[i]) : samples.column(kept[i]));
  if (!kept.empty()) basis_ = orthonormal(columns);
  freedom_ = std::max(weight_, 1.0 * samples.rows()) - 1 - static_cast<double>(basis_.cols());
}

Vector Residuals::centred(const Vector& values) const {
  Vector rest = values.array() - values(0);
  if (weights_.size() == 0) return rest.array() - rest.mean();
  return (rest.array() - rest.dot(weights_) / weight_) * roots_.array();
}

Vector Residuals::operator()(const Vector& values) const {
  Vector rest = centred(values);
  if (basis_.cols() == 0) return rest;
  const double before = rest.norm();
  for (int pass = 0; pass < 2; ++pass)
    rest -= product(basis_, cross_product(basis_, rest));  // the second removes the first's rounding
  if (rest.norm() <= 1e-11 * before) rest.setZero();
  return rest;
}

ExplainedShare::ExplainedShare(const Target& target, Residuals residuals)
    : residuals_(std::move(residuals)), directions_(target.values) {
  for (auto column : directions_.colwise()) column = residuals_(column).stableNormalized();
  if (target.classification()) {
    directions_ = orthonormal(directions_);
    freedom_ = std::max(1, static_cast<int>(directions_.cols()));
  } else {
    directions_ /= std::sqrt(target.outputs());
  }
}

double ExplainedShare::operator()(const Vector& column) const {
  Vector rest = residuals_(column);
  if (!std::isnormal(rest.squaredNorm())) rest.stableNormalize();
  const double total = rest.squaredNorm();
  return total == 0 ? 0 : std::min(1.0, directions_.transpose().lazyProduct(rest).squaredNorm() / total);
}

Weights TableFilter::filter(const Samples& samples) const {
  const Target& target = samples.target();
  const Vector weights = target.training_weights();
  const std::vector<Codes> responses = target_codes(target, bins_, weights);
  return weigh_each(samples, [&](int feature) {
    const Codes codes = feature_codes(samples, feature, bins_, weights);
    double sum = 0;
    for (const Codes& response : responses) sum += statistic(contingency(codes, response, weights));
    return sum / size_of(responses);
  });
}

}  // namespace pare::filters
