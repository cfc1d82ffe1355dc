// Best subsets for linear, logistic and Cox regression. Losses are deviances, which have no unit: for a
// number, n log(mean squared residual). The paper's threshold then holds as if the noise had a variance of 1.

#include <algorithm>
#include <cmath>

#include "framework/core/parallel.hpp"
#include "framework/data/risk_sets.hpp"
#include "framework/search/scorers.hpp"
#include "framework/strategy.hpp"
#include "strategies/ranking.hpp"

namespace pare::strategies {
namespace {

/// An unpenalised fit to the active features.
struct ActiveFit {
  Subset active;
  double freedom = 0;  ///< the coefficients that it was free to choose
  double deviance = 0;
  // These have a column for each linear predictor.
  Matrix coefficients;
  Matrix slopes;      ///< of each row's log-likelihood
  Matrix curvatures;  ///< of each row's loss

  /// Akaike's, so that a category gains nothing from its many levels. Among numbers alone, it orders fits of
  /// one size as the deviance does.
  double loss() const { return deviance + 2 * freedom; }
};

class Regression {
 public:
  explicit Regression(Samples samples)
      : samples_(std::move(samples)),
        // The slight penalty keeps the coefficients finite where classes can be separated.
        model_(target().classification() ? AnyScorer("logistic", {{"c", "1000"}}).model()
               : target().survival()     ? AnyScorer("cox", {{"alpha", "1e-3"}}).model()
                                         : AnyScorer("linear").model()),
        weights_(target().training_weights_or_ones()),
        rows_(effective_rows(weights_)),
        means_(target().training_means()),
        x_(samples_.matrix()) {
    weights_ *= rows_ / weights_.sum();
    spreads_ = (target().values.rowwise() - means_).cwiseAbs2().transpose().lazyProduct(weights_) / rows_;
    parallel_each(x_.cols(), x_.rows(),
                  [&](int j) { x_.col(j).array() -= x_.col(j).dot(weights_) / rows(); });
  }

  double rows() const { return rows_; }

  ActiveFit fit(Subset active) const {
    stop_if_requested();
    const Matrix& y = target().values;
    ActiveFit fit{std::move(active)};
    fit.freedom = size_of(samples_.layout().columns_of(fit.active)) *
                  (target().outputs() - (target().classification() ? 1 : 0));
    Matrix means = means_.replicate(y.rows(), 1);
    if (!fit.active.empty()) {
      const Samples own = samples_.take_features(fit.active);
      const std::unique_ptr<Fitted> fitted = model_->fit(own, {});
      fit.coefficients = fitted->describe().coefficients;
      means = fitted->predict(own.matrix());
      if (target().classification()) means = probabilities(means, Output::kLogits);
    }
    if (target().survival()) return by_partial_likelihood(std::move(fit), means);
    fit.slopes = weights_.asDiagonal() * (y - means);
    if (target().classification()) {
      fit.deviance =
          -2 * weights_.dot(means.cwiseProduct(y).rowwise().sum().cwiseMax(1e-300).array().log().matrix());
      fit.curvatures = weights_.asDiagonal() * (means.array() * (1 - means.array())).max(1e-6).matrix();
      if (y.cols() == 2) keep_second_logit(fit);
      return fit;
    }
    // What is left of an exact fit is rounding.
    const Vector variances = (fit.slopes.cwiseProduct(y - means).colwise().sum().transpose().array() / rows())
                                 .max(1e-20 * spreads_ + 1e-300);
    fit.deviance = rows() * variances.array().log().sum();
    fit.slopes *= variances.cwiseInverse().asDiagonal();
    fit.curvatures = weights_ * variances.cwiseInverse().transpose();
    return fit;
  }

  /// For each feature, by the quadratic approximation and with the other coefficients held: the loss from
  /// dropping it if it is active, and otherwise the gain from adding it. Both are means over its columns.
  Weights sacrifices(const ActiveFit& fit) const {
    const Layout& layout = samples_.layout();
    const Subset active = layout.columns_of(fit.active);
    Vector of_columns = Vector::Zero(x_.cols());
    parallel_each(x_.cols(), x_.rows() * fit.slopes.cols(), [&](int j) {
      const auto place = std::ranges::lower_bound(active, j);
      for (Index k = 0; k < fit.slopes.cols(); ++k) {
        const double curvature = x_.col(j).cwiseAbs2().dot(fit.curvatures.col(k));
        if (place != active.end() && *place == j) {
          of_columns(j) += curvature * std::pow(fit.coefficients(place - active.begin(), k), 2);
        } else if (curvature > 0) {
          of_columns(j) += std::pow(x_.col(j).dot(fit.slopes.col(k)), 2) / curvature;
        }
      }
    });
    Weights sums = layout.sums(of_columns);
    for (int j = 0; j < size_of(sums); ++j) sums[j] /= layout.width(j);
    return sums;
  }

 private:
  ActiveFit by_partial_likelihood(ActiveFit fit, const Vector& risks) const {
    const RiskSets sets(target());
    const PartialLikelihood likelihood(sets, risks);
    fit.deviance = 2 * weights_.dot(likelihood.losses());
    fit.curvatures = weights_.cwiseProduct(likelihood.expected());
    fit.slopes = weights_.cwiseProduct(target().events) - fit.curvatures;
    return fit;
  }

  static void keep_second_logit(ActiveFit& fit) {
    if (!fit.active.empty()) fit.coefficients = (fit.coefficients.col(1) - fit.coefficients.col(0)).eval();
    fit.slopes = fit.slopes.col(1).eval();
    fit.curvatures = fit.curvatures.col(1).eval();
  }

  const Target& target() const { return samples_.target(); }

  Samples samples_;
  std::shared_ptr<const Model> model_;
  Vector weights_;  ///< which sum to the effective rows
  double rows_;
  RowVector means_;         ///< of the target
  Eigen::ArrayXd spreads_;  ///< its variances
  Matrix x_;                ///< centred
};

/// A fit, and the candidates in its order: the kept, the other active and the inactive ones, each by falling
/// sacrifice.
struct Ordered {
  ActiveFit fit;
  Ranking order;
};

/// What splicing ends on at one size.
struct Trial {
  Ranking order;
  int size = 0;
  double criterion = HUGE_VAL;

  static auto members(auto& self) { return std::tie(self.order, self.size, self.criterion); }
};

class Splicing : public Strategy {
 public:
  explicit Splicing(Parameters& p)
      : Strategy({.needs = Needs::kRows}),
        most_exchanged_(
            p.whole("max_exchange", 5, {.min = 1}, "the most features that one splice exchanges")),
        patience_(p.whole("patience", 10, {.min = 1}, "sizes without gain that end a search of free size")) {}

  Effort effort(const Limits& /*limits*/, int /*features*/) const override { return {}; }

  Subset run(Search& search) const override {
    return settle_size(search, [&](int fold) { return best_subset(search, fold); });
  }

 private:
  /// Splices at each size, from the best of the size before, and keeps the least information criterion.
  Cutoff best_subset(Search& search, int fold) const {
    const Regression regression(search.problem().training(fold));
    const Limits& limits = search.limits();
    const double price = std::log(std::max(2, size_of(search.candidates()))) *
                         std::log(std::log(std::max(16.0, regression.rows())));
    const int largest = std::clamp(static_cast<int>(regression.rows() / price), limits.min, limits.max);

    Trial current{ordered(search, regression, regression.fit(limits.keep)).order, limits.min};
    Trial best = current;
    // The way to a large least size is taken in steps of a tenth.
    const auto after = [&](int size) {
      return size < limits.min ? std::min(size + 1 + size / 10, limits.min) : size + 1;
    };
    for (int size = std::max(1, size_of(limits.keep)); size <= largest && size - best.size <= patience_;
         size = after(size)) {
      current = search.step(step_number(fold, size, search.features() + 1), [&] {
        Ordered start = ordered(search, regression, regression.fit(top(current.order, size)));
        auto [fit, order] = spliced(search, regression, std::move(start), 0.02 * size * price);
        return Trial{std::move(order), size, fit.deviance + fit.freedom * price};
      });
      if (size < limits.min || !(current.criterion < best.criterion)) continue;
      best = current;

      if (fold == kAllRows) search.offer(best.order, size);
    }
    return {std::move(best.order), best.size - size_of(limits.keep)};
  }

  /// Exchanges the k least useful active features for the k most promising others, with the best k, for as
  /// long as that lowers the loss by the threshold.
  Ordered spliced(const Search& search, const Regression& regression, Ordered current,
                  double threshold) const {
    const int size = size_of(current.fit.active);
    const int most =
        std::min({most_exchanged_, size - size_of(search.limits().keep), size_of(current.order) - size});
    while (most > 0) {
      std::vector<ActiveFit> fits(most);
      parallel_within_memory(most, search.problem().samples().fit_bytes(size), [&](int i) {
        Ranking exchanged(current.order.begin(), current.order.begin() + size + i + 1);
        exchanged.erase(exchanged.begin() + size - i - 1, exchanged.begin() + size);
        fits[i] = regression.fit(top(exchanged, size));
      });
      ActiveFit& best = *std::ranges::min_element(fits, {}, &ActiveFit::loss);
      if (!(current.fit.loss() - best.loss() >= threshold)) break;
      current = ordered(search, regression, std::move(best));
    }
    return current;
  }

  static Ordered ordered(const Search& search, const Regression& regression, ActiveFit fit) {
    Ranking order = ranked(search, regression.sacrifices(fit));
    std::ranges::stable_partition(order, [&](int feature) { return contains(fit.active, feature); });
    return {std::move(fit), std::move(order)};
  }

  int most_exchanged_;
  int patience_;
};

const Registration<Strategy, Splicing> kSplicing(
    {.name = "splicing",
     .summary =
         "seeks the best subset for linear, logistic or Cox regression, by exchanging features in bulk",
     .source =
         "Zhu, Wen, Zhu, Zhang and Wang (2020), A polynomial algorithm for best-subset selection problem"});

}  // namespace
}  // namespace pare::strategies
