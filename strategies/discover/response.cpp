#include "strategies/discover/response.hpp"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>

#include "framework/linalg/sorting.hpp"

namespace pare::strategies {
namespace {

double normal_share(double value) { return std::erfc(-value / M_SQRT2) / 2; }
double normal_density(double value) { return std::exp(-value * value / 2) / std::sqrt(2 * M_PI); }

/// Fills one response by the Kaplan-Meier estimate of the ranks, which without censoring is their plain
/// share.
void bound_by_ranks(const Vector& values, const Vector& events, Response& response, Index column) {
  const std::vector<int> order = rising_order(values);
  double passed = 0;
  for (int first = 0, end = 0; first < size_of(order); first = end) {
    double tied = 0;
    for (; end < size_of(order) && values(order[end]) == values(order[first]); ++end)
      tied += events(order[end]);
    const double before = std::exchange(passed, 1 - (1 - passed) * (1 - tied / (size_of(order) - first)));
    const double lower = normal_quantile(tied == 1 ? (before + passed) / 2 : before);
    const double upper = normal_quantile(passed);
    for (const int row : Indices(order).subspan(first, end - first)) {
      response.lower(row, column) = events(row) == 0 ? upper : lower;
      response.upper(row, column) = events(row) == 0 ? HUGE_VAL : tied == 1 ? lower : upper;
    }
  }
}

Response of_classes(const Target& target) {
  const RowVector counts = target.values.colwise().sum();
  Ranking classes = by_falling({counts.begin(), counts.end()});
  std::erase_if(classes, [&](int label) { return counts(label) == 0; });
  const Matrix free = Matrix::Constant(target.rows(), std::max(1, size_of(classes) - 1), HUGE_VAL);
  Response response{-free, free};
  std::ranges::reverse(classes);  // the rarest first, which leaves few rows free
  for (int row = 0; row < target.rows(); ++row) {
    for (int place = 0; place + 1 < size_of(classes); ++place) {
      const bool own = classes[place] == target.labels[row];
      (own ? response.lower : response.upper)(row, place) = 0;
      if (own) break;
    }
  }
  return response;
}

}  // namespace

double normal_quantile(double share) {
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  if (share <= 0 || share >= 1) return share <= 0 ? -HUGE_VAL : HUGE_VAL;
  return -M_SQRT2 * boost::math::erfc_inv(2 * share, InDoubles());
}

Response Response::of(const Target& target) {
  if (target.classification()) return of_classes(target);
  Response response = exactly(target.values);
  for (Index t = 0; t < target.outputs(); ++t) {
    bound_by_ranks(target.survival() ? target.times : target.values.col(t),
                   target.survival() ? target.events : Vector::Ones(target.rows()), response, t);
  }
  return response;
}

Matrix Response::expected() const {
  return lower.binaryExpr(upper, [](double low, double high) {
    return low == high
               ? low
               : (normal_density(low) - normal_density(high)) / (normal_share(high) - normal_share(low));
  });
}

// Slopes are taken over spans of rows (Vasicek, 1976).
double Response::log_slope(const Matrix& values) const {
  const Matrix scores = expected();
  const auto rows = static_cast<int>(values.rows());
  const auto reach = static_cast<int>(std::sqrt(rows) / 2 + 1);
  double sum = 0;
  for (Index t = 0; t < values.cols(); ++t) {
    const std::vector<int> order = rising_order(values.col(t));
    std::vector<double> logs;
    for (int i = 0; i < rows; ++i) {
      const int low = order[std::max(0, i - reach)];
      const int high = order[std::min(rows - 1, i + reach)];
      if (values(high, t) > values(low, t))
        logs.push_back(std::log((scores(high, t) - scores(low, t)) / (values(high, t) - values(low, t))));
    }
    if (!logs.empty()) sum += Vector::Map(logs.data(), size_of(logs)).mean();
  }
  return sum;
}

Matrix Response::draw(const Matrix& means, const RowVector& deviations, Random& random) const {
  Matrix values = lower;
  for (Index t = 0; t < values.cols(); ++t) {
    for (Index i = 0; i < values.rows(); ++i) {
      if (lower(i, t) == upper(i, t)) continue;
      // Mirrored into the lower tail, whose shares keep their digits.
      const double unit = lower(i, t) > means(i, t) ? -deviations(t) : deviations(t);
      const auto [low, high] =
          std::minmax({(lower(i, t) - means(i, t)) / unit, (upper(i, t) - means(i, t)) / unit});
      const double share = std::lerp(normal_share(low), normal_share(high), random.uniform());
      values(i, t) =
          means(i, t) + unit * std::clamp(normal_quantile(std::clamp(share, 1e-300, 1 - 1e-16)), low, high);
    }
  }
  return values;
}

}  // namespace pare::strategies
