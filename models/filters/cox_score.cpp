#include <algorithm>

#include "framework/data/risk_sets.hpp"
#include "framework/linalg/cholesky.hpp"
#include "framework/linalg/products.hpp"
#include "framework/model.hpp"
#include "models/filters/univariate.hpp"

namespace pare::filters {
namespace {

/// The squared slope of the partial likelihood over its curvature, where a column's coefficient is zero and
/// those of the kept columns are fitted.
class CoxScore : public Filter {
 public:
  CoxScore()
      : Filter({.tasks = Task::kSurvival,
                .row_weights = true,
                .adjusts_for_kept = true,
                .favours_many_levels = true}) {}

  Weights filter(const Samples& samples) const override {
    const Target& target = samples.target();
    const Samples of_kept = samples.take_features(samples.layout().kept_features());
    const Matrix kept = centred(of_kept.matrix());
    const RiskSets sets(target);
    const PartialLikelihood likelihood(
        sets, kept.cols() == 0
                  ? Vector::Zero(target.rows())
                  : Vector(Choice<Model>("cox", {{"alpha", "0"}})->fit(of_kept, {})->predict(kept)));
    const Vector variances = target.training_weights_or_ones().cwiseProduct(likelihood.expected());
    const Vector residuals = target.training_weights_or_ones().cwiseProduct(target.events) - variances;

    const Matrix weighted_kept = variances.asDiagonal() * kept;
    const Matrix kept_means = likelihood.risk_set_means(kept);
    const Matrix information = cross_product(weighted_kept, kept) - gram(kept_means);
    const Cholesky factor(information, information.diagonal());
    return weigh_by_columns(samples, [&](int j) {
      const Vector x = centred(samples.column(j)).stableNormalized();
      const Matrix means = likelihood.risk_set_means(x);
      const double total = x.cwiseAbs2().dot(variances);
      double curvature = total - means.squaredNorm();
      if (kept.cols() > 0)
        curvature -=
            factor.whiten(cross_product(weighted_kept, x) - cross_product(kept_means, means)).squaredNorm();
      return curvature > kSafePivot * total ? std::pow(x.dot(residuals), 2) / curvature : 0;
    });
  }

 private:
  static Matrix centred(const Matrix& x) { return shifted(x, -x.colwise().mean()); }
};

const Registration<Filter, CoxScore> kCoxScore(
    {.name = "cox_score",
     .summary =
         "chi-square of the score test in a Cox model of the one feature; for two groups, the log-rank test",
     .source = "Cox (1972), Regression models and life-tables"});

}  // namespace
}  // namespace pare::filters
