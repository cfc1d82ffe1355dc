// Each half of the rows gives a path: the features that are selected as a penalty or a threshold falls. A
// feature's score integrates, along the paths, how far more than half of the halves agree on it. What the
// papers leave open follows version 2 of their authors' package.

#include <algorithm>
#include <cmath>

#include "framework/core/parallel.hpp"
#include "framework/linalg/products.hpp"
#include "framework/linalg/sorting.hpp"
#include "framework/search/scorers.hpp"
#include "framework/search/weighing.hpp"
#include "strategies/false_discoveries.hpp"
#include "strategies/ranking.hpp"

namespace pare::strategies {
namespace {

/// The features that are selected from this level down to the next step's.
struct SelectionStep {
  double level = 0;
  Subset selected;

  static auto members(auto& self) { return std::tie(self.level, self.selected); }
};
using SelectionPath = std::vector<SelectionStep>;

Weights stump_gains(const Problem& rows, int trees, double column_share) {
  const AnyScorer stumps("boosting", {{"max_depth", "1"},
                                      {"learning_rate", "0.3"},
                                      {"trees", std::to_string(trees)},
                                      {"colsample_bytree", argument_of(column_share)},
                                      {"importance", "mean_gain"}});
  return corrected_weights(*stumps, rows);
}

SelectionPath by_threshold(const Problem& half) {
  const Weights weights = stump_gains(half, 100, 1.0 / 3);
  const Ranking order = by_falling(weights);
  SelectionPath path;
  for (int i = 0; i < size_of(order) && weights[order[i]] > 0; ++i)
    path.push_back({weights[order[i]], top(order, i + 1)});
  return path;
}

SelectionPath by_penalty(const Problem& half) {
  // By then the bound has passed the cutoff, or the fit is chasing noise.
  const Samples& samples = half.samples();
  const double most =
      std::min({1.0 * samples.features(), 2 * std::pow(samples.features(), 0.75), 1 + 0.6 * samples.rows()});
  SelectionPath path;
  for (PathStep& step : AnyScorer("lasso")->path(samples, static_cast<int>(most)))
    path.push_back({step.penalty, std::move(step.active)});
  return path;
}

/// The features that three short fits use, and random others: half as many again, or 100 in all.
Subset preselected(const Problem& rows, const Subset& free, Random random) {
  Weights sums(free.size());
  for (int fit = 0; fit < 3; ++fit) {
    const Weights own =
        pick(stump_gains(rows.with_samples(rows.samples().with_random(random.fork(fit))), 50, 0.1), free);
    std::ranges::transform(sums, own, sums.begin(), std::plus());
  }
  Ranking order = random.permutation(size_of(free));
  const auto used =
      std::ranges::stable_partition(order, [&](int i) { return sums[i] > 0; }).begin() - order.begin();
  return pick(free, top(order, std::max(100, static_cast<int>(3 * used / 2))));
}

/// For the lasso, the measure leans the more to strong penalties the more the columns are correlated.
double delta_for(const Samples& samples) {
  constexpr int kMostSampled = 300;
  Matrix x = samples.matrix();
  for (auto column : x.colwise()) column = Vector(column.array() - column.mean()).normalized();
  const std::vector<int> some = thinned(sequence(samples.columns()), kMostSampled);
  Matrix correlations = cross_product(x, Matrix(x(Eigen::all, Indices(some)))).cwiseAbs();
  for (int i = 0; i < size_of(some); ++i) correlations(some[i], i) = 0;
  const double mean = correlations.mean();
  if (mean <= 0.05 || mean >= 0.25) return mean <= 0.05 ? 1 : 0;
  return std::clamp(2.25 - 5 * mean - 2 * correlations.colwise().maxCoeff().mean(), 0.0, 1.0);
}

/// For each feature, the share of the paths that have it at that level.
Eigen::ArrayXd shares_at(double level, const std::vector<SelectionPath>& paths, int features) {
  Eigen::ArrayXd shares = Eigen::ArrayXd::Zero(features);
  for (const SelectionPath& path : paths) {
    const auto past =
        std::ranges::partition_point(path, [&](const SelectionStep& step) { return step.level > level; });
    if (past != path.begin()) shares(Indices(past[-1].selected)) += 1;
  }
  return shares / size_of(paths);
}

/// The integrand of the bound on the expected false positives, if a half selects so many of the features on
/// average.
double false_positive_bound(double selected, double features, double pairs, int power) {
  const double both = std::pow(selected / features, 2);
  if (power == 2) return features * both * (1 + (pairs - 1) * both) / pairs;
  return features * both * (1 + (pairs - 1) * both * (3 + (pairs - 2) * both)) / (pairs * pairs);
}

/// The least ratio of a score to the features within it, among the scores from each one's own up.
Weights q_values_of_scores(const Weights& scores) {
  const std::vector<int> order = rising_order(Vector::Map(scores.data(), size_of(scores)));
  Weights q_values(scores.size());
  double least = 1;
  for (int within = size_of(order); within > 0; --within)
    q_values[order[within - 1]] = least = std::min(least, scores[order[within - 1]] / within);
  return q_values;
}

class IntegratedPathStability : public FalseDiscoveryControl {
 public:
  explicit IntegratedPathStability(Parameters& p)
      : FalseDiscoveryControl(p, Needs::kRows),
        lasso_(p.choice("selector", {"boosting", "lasso"},
                        "what selects in each half; the lasso holds the rate only for straight effects") ==
               "lasso"),
        pairs_(p.whole_or_auto("pairs", kAuto, {.min = 3, .max = 10'000},
                               "pairs of halves of the rows; auto is 100, or 50 for the lasso")
                   .value_or(lasso_ ? 50 : 100)) {}

  Effort effort(const Limits& /*limits*/, int /*features*/) const override { return {}; }

  void check(const Shape& shape) const override {
    if (shape.task == Task::kRegression && shape.outputs > 1)
      throw KeyError("", "must take several targets at once, got ipss; discover does");
  }

 private:
  Tested test(Search& search, int fold) const override {
    const Problem whole = search.problem().within(fold);
    const Random random = search.random().fork(fold);
    const Subset tried =
        lasso_ ? search.free() : preselected(whole, search.free(), random.fork("preselection"));
    const Subset fitted = united(tried, search.limits().keep);
    const Problem problem = whole.take_features(fitted);

    const std::vector<Fold> pairs = split(
        {.kind = SplitRule::Kind::kHoldout, .repeats = pairs_, .holdout = 0.5}, problem.population(), random);
    std::vector<SelectionPath> paths(2L * pairs_);
    parallel_within_memory(
        size_of(paths), problem.samples().fit_bytes(problem.samples().columns()), [&](int i) {
          const Rows rows = i % 2 == 0 ? pairs[i / 2].validation : pairs[i / 2].train();
          if (rows.size() < 2) return;
          paths[i] = search.step(step_number(fold, i, size_of(paths)), [&] {
            const Problem half =
                problem.with_samples(problem.samples().with_random(random.fork(i))).take_rows(rows);
            return lasso_ ? by_penalty(half) : by_threshold(half);
          });
        });

    const Weights scores = false_positive_scores(paths, places_in(fitted, tried), size_of(fitted),
                                                 lasso_ ? delta_for(problem.samples()) : 1);
    const Weights q_values = q_values_of_scores(scores);
    Tested tested{Weights(search.features()), Weights(search.features(), 1)};
    for (int i = 0; i < size_of(tried); ++i) {
      tested.weights[tried[i]] = 1 / (1 + scores[i]);
      tested.q_values[tried[i]] = q_values[i];
    }
    return tested;
  }

  /// For each feature at those places, a bound on the false positives to expect among all that score as well.
  /// The integrals run down the levels, under the measure level^-delta, until the bound's own passes the
  /// cutoff.
  Weights false_positive_scores(const std::vector<SelectionPath>& paths, Indices places, int features,
                                double delta) const {
    constexpr double kCutoff = 0.05;
    constexpr double kStep = 0.95;
    const int power = lasso_ ? 2 : 3;
    double level = 0;
    double last = HUGE_VAL;
    for (const SelectionPath& path : paths) {
      if (!path.empty())
        std::tie(level, last) =
            std::pair(std::max(level, path.front().level), std::min(last, path.back().level));
    }
    level *= lasso_ ? 1.5 : 1;
    last = std::max(last * kStep * kStep, 1e-8 * level);
    Eigen::ArrayXd integrals = Eigen::ArrayXd::Zero(size_of(places));
    double bound = 0;
    double measure = 0;
    while (level > last) {
      const Eigen::ArrayXd shares = shares_at(level, paths, features)(places);
      const double mass = std::pow(level, 1 - delta);
      const double more = mass * false_positive_bound(shares.sum(), size_of(places), pairs_, power);
      measure += mass;
      if (bound + more > kCutoff * measure) break;
      bound += more;
      integrals += mass * (2 * shares - 1).max(0).pow(power);
      level *= kStep;
    }
    const Eigen::ArrayXd scores = (integrals > 0).select(bound / integrals, HUGE_VAL);
    return {scores.begin(), scores.end()};
  }

  bool lasso_;
  int pairs_;
};

const Registration<Strategy, IntegratedPathStability> kIpss(
    {.name = "ipss",
     .summary = "gives each feature a q-value, by how stably halves of the rows select it along a path",
     .source = "Melikechi and Miller (2025), Integrated path stability selection; Melikechi, Dunson and "
               "Miller (2025), "
               "Nonparametric IPSS: fast, flexible feature selection with false discovery control"});

}  // namespace
}  // namespace pare::strategies
