#include <gmock/gmock.h>

#include <cmath>

#include "framework/data/risk_sets.hpp"
#include "framework/search/scorers.hpp"
#include "tests/support/tables.hpp"

namespace pare::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

/// Thirty rows with many tied times, whose figures below are from R's survival 3.8.
Dataset tied_times(bool weighted) {
  Matrix x(30, 2);
  std::vector<double> times;
  std::vector<double> events;
  std::vector<double> weights;
  for (int i = 1; i <= 30; ++i) {
    times.push_back(i * 7 % 11 + 1);
    events.push_back(i % 4 == 0 ? 0 : 1);
    weights.push_back(1 + i % 3 / 2.0 + i % 2);
    x.row(i - 1) << std::sin(i) - times.back() / 8, i * 5 % 3;
  }
  Dataset data = dataset_of(x, times, 0);
  data.task = Task::kSurvival;
  data.targets.push_back({"event", events, {}});
  if (weighted) data.row_weights = weights;
  return data;
}

Vector coefficients_of(const AnyScorer& model, const Samples& samples) {
  return model.model()->fit(samples, {})->describe().coefficients;
}

/// Of minus the log partial likelihood, by central differences.
Vector slopes_at(const Samples& samples, const Vector& w) {
  const RiskSets sets(samples.target());
  const auto loss = [&](const Vector& point) {
    return PartialLikelihood(sets, samples.matrix() * point)
        .losses()
        .dot(samples.target().training_weights_or_ones());
  };
  return Vector::NullaryExpr(w.size(), [&](Index j) {
    const Vector step = 1e-5 * Vector::Unit(w.size(), j);
    return (loss(w + step) - loss(w - step)) / 2e-5;
  });
}

TEST(Survival, CoxAgreesWithCoxphUnderTiesAndWeights) {
  const AnyScorer cox("cox", {{"alpha", "0"}});
  EXPECT_THAT(coefficients_of(cox, samples_of(tied_times(false), Scale::kNone)),
              ElementsAre(DoubleNear(0.55260071193, 1e-6), DoubleNear(-0.02595415365, 1e-6)));
  EXPECT_THAT(coefficients_of(cox, samples_of(tied_times(true), Scale::kNone)),
              ElementsAre(DoubleNear(0.47662461169, 1e-6), DoubleNear(0.01158742709, 1e-6)));
}

TEST(Survival, TheFilterIsCoxphsScoreTestAloneAndBesideAKeptFeature) {
  for (const auto& [weighted, alone, beside] :
       {std::tuple(false, 3.111607715, 0.009698936943), std::tuple(true, 5.379447658, 0.003955175746)}) {
    const Samples samples = samples_of(tied_times(weighted));
    EXPECT_NEAR(AnyScorer("cox_score").filter()->weigh(samples)[0], alone, 1e-7);
    Layout layout = samples.layout();
    layout.keep({0});
    EXPECT_THAT(AnyScorer("cox_score").filter()->weigh(samples.laid_out(layout)),
                ElementsAre(0, DoubleNear(beside, 1e-6)));
  }
}

TEST(Survival, ConcordanceAgreesWithRUnderTiedTimesAndRisks) {
  for (const auto& [weighted, wanted] : {std::pair(false, 0.5259938838), std::pair(true, 0.5238353196)}) {
    const Samples samples = samples_of(tied_times(weighted));
    EXPECT_NEAR(metric_named("concordance").score(samples.target(), samples.column(1), Output::kValues),
                wanted, 1e-9);
  }
}

TEST(Survival, ConcordanceIsUndefinedWithoutAnEventThatIsOutlasted) {
  const Target target = Target::of_survival(Vector{{1, 2, 3}}, Vector{{0, 0, 1}});
  EXPECT_TRUE(std::isnan(metric_named("concordance").score(target, Vector{{3, 2, 1}}, Output::kValues)));
}

TEST(Survival, PenalisedFitsMeetTheirConditionsOfOptimalityOnWideAndTallTables) {
  for (int seed = 0; seed < 6; ++seed) {
    Dataset data = planted(50, seed < 3 ? 8 : 140, {1, 4}, kSurvival, seed, 1);
    Random random(seed);
    for (int i = 0; seed % 2 == 1 && i < data.rows(); ++i) data.row_weights.push_back(random.below(4));
    const Samples samples = samples_of(data);
    const Vector ridge = coefficients_of({"cox", {{"alpha", "3"}}}, samples);
    EXPECT_LT((slopes_at(samples, ridge) + 3 * ridge).cwiseAbs().maxCoeff(), 1e-3) << seed;

    const Vector net = coefficients_of({"elastic_net", {{"alpha", "0.1"}, {"l1_ratio", "0.8"}}}, samples);
    const Vector slopes = slopes_at(samples, net) / samples.target().total_weight() + 0.02 * net;
    EXPECT_GT((net.array() != 0).count(), 1);
    for (Index j = 0; j < net.size(); ++j) {
      const double miss =
          net(j) == 0 ? std::abs(slopes(j)) - 0.08 : std::abs(slopes(j) + std::copysign(0.08, net(j)));
      EXPECT_LT(miss, 1e-5) << seed << ", column " << j;
    }
  }
}

TEST(Survival, FastRoutesScoreAsRefittingDoes) {
  const Problem problem = problem_of(planted(90, 6, {1, 4}, kSurvival, 3, 1), "concordance");
  for (const Choice<Model> model : {"cox", "linear"}) {
    const std::vector<double> plain = Validator(*model, problem).move_merits({1, 2}, Subset{0, 4, 5});
    EXPECT_THAT(model->validator(problem)->move_merits({1, 2}, Subset{0, 4, 5}),
                testing::Pointwise(DoubleNear(1e-9), plain));
    EXPECT_GT(plain[1], plain[0] + 0.05);
  }
}

TEST(Survival, BoostingFindsARiskThatIsHighestInTheMiddle) {
  Dataset data = planted(400, 3, {0}, kSurvival, 5, 0.5);
  Random random(1);
  for (double& value : data.features[0].values.own()) value = (random.chance(0.5) ? 1 : -1) * (4 - value);
  const Problem problem = problem_of(data, "concordance");
  EXPECT_GT(Choice<Model>("boosting")->validator(problem)->merit({0, 1, 2}), 0.8);
  EXPECT_LT(Choice<Model>("cox")->validator(problem)->merit({0, 1, 2}), 0.6);
}

TEST(Survival, FoldsShareTheEventsEvenly) {
  Dataset data = planted(100, 2, {0}, kSurvival, 6);
  for (int i = 0; i < 100; ++i) data.targets[1].values.own()[i] = i % 10 == 0 ? 1 : 0;
  const Problem problem = problem_of(data, "concordance");
  for (int fold = 0; fold < 5; ++fold) EXPECT_EQ(problem.truth(fold).events.sum(), 2);
}

TEST(Survival, TheAutomaticModelGivesRisksOnTheScaleOfLogHazards) {
  for (const int features : {4, 100}) {
    const Dataset data = planted(200, features, {0, 1, 2}, kSurvival, 1, 2);
    const Dataset fresh = planted(2000, features, {0, 1, 2}, kSurvival, 2, 2);
    const Vector risks =
        AnyScorer("auto").model()->fit(samples_of(data), {})->predict(samples_of(fresh).matrix());
    const Target truth = samples_of(fresh).target();
    const RiskSets sets(truth);
    const auto loss = [&](double slope) { return PartialLikelihood(sets, slope * risks).losses().sum(); };
    EXPECT_LT(loss(1), std::min(loss(0.4), loss(2))) << features;
  }
}

}  // namespace
}  // namespace pare::test
