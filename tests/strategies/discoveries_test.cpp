#include <gmock/gmock.h>

#include <Eigen/LU>
#include <cmath>
#include <set>

#include "framework/data/permutation.hpp"
#include "strategies/discover/ridge_tableau.hpp"
#include "strategies/discover/sampler.hpp"
#include "tests/support/tables.hpp"

namespace pare::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;

Selection tested_by(const Dataset& data, const Choice<Strategy>& strategy, const Subset& keep = {}) {
  Method method = method_of(data, "all", data.task == Task::kSurvival ? "cox" : "ridge");
  method.strategy = strategy;
  method.limits.keep = keep;
  method.limits.may_be_empty = true;
  return train(data, method).selection;
}

/// On how many of twenty tables it finds anything beyond the kept features.
int alarms_of(const Choice<Strategy>& strategy, const std::function<Dataset(int)>& table,
              const Subset& keep = {}) {
  return static_cast<int>(std::ranges::count_if(
      sequence(20), [&](int seed) { return tested_by(table(seed), strategy, keep).features != keep; }));
}

TEST(Discoveries, AreThoseWithinTheRateForEveryTask) {
  for (const Choice<Strategy>& strategy :
       {Choice<Strategy>("discover"), {"ipss"}, {"ipss", {{"selector", "lasso"}}}}) {
    for (const int classes : {0, 2, 3, kSurvival}) {
      const Selection found = tested_by(planted(200, 60, {3, 20, 41}, classes, 1), strategy);
      EXPECT_THAT(found.features, IsSupersetOf({3, 20, 41})) << strategy->name() << ", " << classes;
      EXPECT_LE(found.features.size(), 5);
      for (int j = 0; j < 60; ++j) EXPECT_EQ(contains(found.features, j), found.findings.q_values[j] <= 0.1);
    }
  }
}

TEST(Discoveries, NoiseRarelyGivesAny) {
  for (const char* strategy : {"discover", "ipss"})
    EXPECT_LE(alarms_of(strategy, [](int seed) { return planted(60, 40, {}, seed % 2 * 2, seed); }), 5)
        << strategy;
}

TEST(Discover, FindsABendThatHasNoSlope) {
  Dataset data = planted(300, 50, {7}, 0, 2, 1);
  for (int i = 0; i < 300; ++i) data.targets[0].values.own()[i] += std::abs(data.features[30].values[i]);
  EXPECT_THAT(tested_by(data, "discover").features, ElementsAre(7, 30));
}

TEST(Discover, TakesNoProxyAndCannotChooseBetweenTwins) {
  Dataset data = planted(300, 20, {0, 5}, 0, 3, 1);
  for (int i = 0; i < 300; ++i)
    data.features[1].values.own()[i] = data.features[0].values[i] + 0.5 * data.features[1].values[i];
  data.features[6].values = data.features[7].values = data.features[5].values;
  const Selection found = tested_by(data, "discover");
  EXPECT_THAT(found.features, ElementsAre(0));
  for (const int twin : {5, 6, 7}) EXPECT_NEAR(found.weights[twin], 0.4, 0.15);
}

TEST(Discover, NoSeedIsSureOfOneAmongManyMarkersThatSeparateTheClasses) {
  Dataset data = planted(60, 300, {}, 2, 5);
  for (int j = 0; j < 20; ++j) {
    for (int i = 0; i < 60; ++i) data.features[j].values.own()[i] += 3 * data.targets[0].values[i];
  }
  const Problem problem = problem_of(data, "roc_auc");
  const strategies::AdditiveModel model(problem, strategies::AdditiveModel::Scale::kRanks);
  const strategies::Terms terms = model.terms_of(sequence(40));
  Matrix shares(40, 6);
  for (int seed = 0; seed < 6; ++seed)
    shares.col(seed) =
        Vector::Map(sample_inclusion(model, terms, {300, 16, 100}, Random(seed)).shares.data(), 40);
  EXPECT_LT(shares.maxCoeff(), 0.8);
  EXPECT_LT((shares.rowwise().maxCoeff() - shares.rowwise().minCoeff()).maxCoeff(), 0.35);
}

TEST(Discover, FindsAFeatureThatShowsOnlyBesideAnotherAmongMany) {
  Dataset data = planted(150, 1500, {0}, 0, 4);
  // Feature 0 becomes the signal plus feature 900, which is therefore unrelated to the target by itself.
  for (int i = 0; i < 150; ++i) data.features[0].values.own()[i] += data.features[900].values[i];
  EXPECT_THAT(tested_by(data, "discover").features, ElementsAre(0, 900));
}

TEST(Discover, ASkewedTargetDrawsInNoCorrelatedNeighbour) {
  for (const bool of_features : {false, true}) {
    Dataset data = planted(400, 12, {0, 4, 8}, 0, 5, 0.2);
    Random random(1);
    for (int i = 0; i < 400; ++i) {
      const auto cell = [&](int j) -> double& { return data.features[j].values.own()[i]; };
      for (const int j : {0, 4, 8}) cell(j + 1) = cell(j) + 0.4 * cell(j + 1);
      for (int j = 0; of_features && j < 12; ++j) cell(j) = std::exp(cell(j));
      double& y = data.targets[0].values.own()[i];
      y = of_features ? cell(0) + cell(4) + cell(8) + 0.2 * random.normal() : std::exp(y);
    }
    EXPECT_THAT(tested_by(data, "discover").features, ElementsAre(0, 4, 8)) << of_features;
  }
}

TEST(Discover, AProxyOfAKeptFeatureIsNoDiscovery) {
  const auto table = [](int seed) {
    Dataset data = planted(100, 10, {0}, seed % 2 * 2, seed, 1);
    for (int i = 0; i < 100; ++i)
      data.features[1].values.own()[i] = data.features[0].values[i] + 0.3 * data.features[1].values[i];
    return data;
  };
  EXPECT_LE(alarms_of("discover", table, {0}), 4);
}

/// Thirty subjects of five rows, which differ at random in every feature and in the target.
Dataset subjects(int seed, double target_within) {
  Dataset data = planted(150, 30, {}, 0, seed, 1);
  for (int i = 149; i >= 0; --i) {
    data.groups.insert(data.groups.begin(), i / 5);
    for (Column& column : data.features)
      column.values.own()[i] = column.values[i / 5] + 0.3 * column.values[i];
    std::vector<double>& y = data.targets[0].values.own();
    y[i] = y[i / 5] + target_within * Random(seed).fork(i).normal();
  }
  return data;
}

TEST(Discover, RowsOfOneSubjectAreNoIndependentEvidence) {
  for (const double within : {0.0, 0.2, 1.5})
    EXPECT_LE(alarms_of("discover", [&](int seed) { return subjects(seed, within); }), 5) << within;
  const auto ungrouped = [](int seed) {
    Dataset data = subjects(seed, 0.2);
    data.groups.clear();
    return data;
  };
  EXPECT_GE(alarms_of("discover", ungrouped), 15);
}

TEST(Discover, FindsWhatActsBetweenOrWithinSubjects) {
  Dataset between = subjects(1, 0);
  for (int i = 0; i < 150; ++i) between.features[4].values.own()[i] += 3 * between.targets[0].values[i];
  EXPECT_THAT(tested_by(between, "discover").features, ElementsAre(4));
  Dataset within = subjects(1, 1.5);
  for (int i = 0; i < 150; ++i) within.features[4].values.own()[i] += 0.3 * within.targets[0].values[i];
  EXPECT_THAT(tested_by(within, "discover").features, ElementsAre(4));
}

TEST(Discover, ItsTableauStaysThatOfADirectFitThroughAnyMoves) {
  constexpr double kRidge = 1e-4;
  const Samples samples = samples_of(planted(30, 9, {1, 2}, 0, 6));
  const Matrix x = samples.matrix().colwise().normalized();
  const Matrix& y = samples.target().values;
  strategies::RidgeTableau tableau(x);
  tableau.penalise(kRidge);
  tableau.respond(x.transpose() * y);
  Random random(1);
  for (int move = 0; move < 200; ++move) {
    const int column = random.below(9);
    std::ranges::contains(tableau.active(), column) ? tableau.drop(column) : tableau.add(column);
    const Matrix active = x(Eigen::all, tableau.active());
    const Matrix rest = (Matrix::Identity(30, 30) + active * active.transpose() / kRidge).inverse();
    const auto [pivots, slopes] = tableau.without(strategies::RidgeTableau::kNone);
    for (int j = 0; j < 9; ++j) {
      EXPECT_NEAR(pivots(j), kRidge + x.col(j).dot(rest * x.col(j)), 1e-9);
      EXPECT_NEAR(slopes(j), x.col(j).dot(rest * y.col(0)), 1e-9);
    }
  }
}

TEST(EmptySelections, StabilityIsNotPaddedAndBoundsItsErrors) {
  const Dataset data = planted(100, 80, {}, 0, 7);
  Method method = method_of(data, "stability", "ridge");
  method.strategy = Choice<Strategy>("stability", {{"threshold", "0.9"}, {"each", "4"}});
  method.scorer = AnyScorer("lasso");
  method.limits.may_be_empty = true;
  const Trained trained = train(data, method);
  EXPECT_THAT(trained.selection.features, IsEmpty());
  EXPECT_THAT(trained.selection.findings.error_bound,
              testing::Optional(testing::DoubleNear(16 / (0.8 * 80), 1e-9)));
  EXPECT_NEAR(trained.pipeline.predict(data.features, trained.sources, Rows{3})(0),
              samples_of(data).target().values.mean(), 1e-12);
}

TEST(EmptySelections, BorutaTellsConfirmedFromTentative) {
  const Dataset data = planted(150, 8, {2, 6}, 0, 8);
  const Findings decided = tested_by(data, "boruta").findings;
  EXPECT_THAT(decided.confirmed, testing::Optional(IsSupersetOf({2, 6})));
  const Findings early = tested_by(data, {"boruta", {{"iterations", "3"}}}).findings;
  EXPECT_THAT(early.confirmed, testing::Optional(IsEmpty()));
  EXPECT_EQ(early.tentative, sequence(8));
}

TEST(EmptySelections, AnySearchKeepsNothingThatDoesWorseThanNothing) {
  Dataset data = planted(80, 3, {}, 0, 9);
  Method method = method_of(data, "forward", "knn");
  method.limits.may_be_empty = true;
  EXPECT_THAT(train(data, method).selection.features, IsEmpty());
  EXPECT_THAT(train(planted(80, 3, {1}, 0, 9), method).selection.features, ElementsAre(1));
}

TEST(Shuffles, KeepTheRowsOfAGroupTogether) {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    std::vector<int> group_of(60);
    for (int& group : group_of) group = random.below(15);
    const std::vector<Rows> groups = rows_by_group(group_of, 60);
    const Rows within = shuffled_within(groups, random);
    EXPECT_EQ(top(within, 60), sequence(60));
    for (const Rows& donors : {within, shuffled_between(groups, random)}) {
      std::set<std::pair<int, int>> pairs;
      std::set<int> giving;
      for (int row = 0; row < 60; ++row) {
        pairs.emplace(group_of[row], group_of[donors[row]]);
        giving.insert(group_of[donors[row]]);
      }
      EXPECT_EQ(pairs.size(), groups.size());
      EXPECT_EQ(giving.size(), groups.size());
      EXPECT_NE(pick(group_of, donors), group_of);
    }
  }
}

}  // namespace
}  // namespace pare::test
