// Kept features, many levels, several targets and row weights, under every way of weighing features.

#include <gmock/gmock.h>

#include "strategies/information.hpp"
#include "tests/support/tables.hpp"

namespace pare::test {
namespace {

struct Pairing {
  std::string strategy;
  std::string scorer;
};

/// Every filter that looks at the target, under `rank`, and then the others.
std::vector<Pairing> with_filters(std::vector<Pairing> pairings,
                                  const std::vector<std::string>& exempt = {}) {
  for (const std::string& name : Registry<Filter>::names()) {
    if (name != "variance" && name != "entropy" && name != "cox_score" &&
        !std::ranges::contains(exempt, name))
      pairings.push_back({"rank", name});
  }
  return pairings;
}

Subset chosen_by(const Pairing& pairing, const Dataset& data, const Limits& limits) {
  Method method = method_of(data, pairing.strategy, "ridge");
  if (!pairing.scorer.empty()) method.scorer = AnyScorer(pairing.scorer);
  method.limits = limits;
  return train(data, method).selection.features;
}

TEST(Keep, ProxiesOfAKeptFeatureAddNothing) {
  for (const int classes : {0, 2, 3}) {
    Dataset data = planted(1200, 9, {0, 0, 1}, classes, 1, 1);
    for (int i = 0; i < data.rows(); ++i) {
      const double age = data.features[0].values[i];
      const auto cell = [&](int j) -> double& { return data.features[j].values.own()[i]; };
      cell(2) = age + 0.5 * cell(2);
      cell(6) = age + 0.02 * cell(6);
      cell(3) = 0.5 * cell(3) - age;
      cell(4) = age + 0.5 * cell(4) > 0 ? 1 : 0;
      cell(5) = cell(5) > 0 ? 1 : 0;
    }
    for (const Pairing& pairing : with_filters({{"embedded", "lasso"},
                                                {"embedded", "elastic_net"},
                                                {"embedded", "pls"},
                                                {"rank", "linear"},
                                                {"rfe", "ridge"},
                                                {"forward", "cfs"},
                                                {"rank", "forest"},
                                                {"rfe", "boosting"},
                                                {"stability", "lasso"},
                                                {"stability", "anova_f"},
                                                {"boruta", "pearson"},
                                                {"mrmr", ""},
                                                {"jmi", ""},
                                                {"cmim", ""},
                                                {"splicing", ""},
                                                {"auto", ""}})) {
      EXPECT_EQ(chosen_by(pairing, data, {2, 2, {0}}), (Subset{0, 1}))
          << pairing.strategy << " " << pairing.scorer << " " << classes;
    }
    // Of the four proxies, one may go with the target by chance in this sample, which every round then sees.
    if (classes < 3) {
      EXPECT_LE(without(chosen_by({"boruta", "forest"}, data, {1, 9, {0}}), {0, 1, 5, 7, 8}).size(), 1)
          << classes;
    }
  }
}

TEST(Keep, PearsonGivesThePartialCorrelation) {
  Dataset data = planted(80, 2, {0, 1}, 0, 2, 2);
  for (int i = 0; i < 80; ++i) data.features[1].values.own()[i] += 2 * data.features[0].values[i];
  Matrix all(80, 3);
  all << samples_of(data).matrix(), samples_of(data).target().values;
  all = (all.rowwise() - all.colwise().mean()).colwise().normalized().eval();
  const Matrix r = all.transpose().lazyProduct(all);
  Method method = method_of(data, "rank", "ridge");
  method.scorer = AnyScorer("pearson");
  method.limits.keep = {0};
  EXPECT_NEAR(
      train(data, method).selection.weights[1],
      std::abs(r(1, 2) - r(0, 1) * r(0, 2)) / std::sqrt((1 - r(0, 1) * r(0, 1)) * (1 - r(0, 2) * r(0, 2))),
      1e-12);
}

TEST(Keep, TheLassoLeavesAKeptFeatureUnpenalised) {
  for (const int classes : {0, 2}) {
    const Dataset data = planted(200, 4, {0, 1}, classes, 3, 1);
    Method lasso = method_of(data, "all", "lasso");
    lasso.model = Registry<Model>::make("lasso", {{"alpha", "5"}});
    lasso.limits.keep = {0};
    Dataset alone = data;
    alone.features.resize(1);
    Method plain = method_of(alone, "all", "linear");
    if (classes > 0) plain.model = Registry<Model>::make("logistic", {{"c", "1e9"}});
    const Matrix coefficients = train(data, lasso).pipeline.describe().coefficients;
    EXPECT_TRUE(coefficients.topRows(1).isApprox(train(alone, plain).pipeline.describe().coefficients, 1e-5));
    EXPECT_TRUE(coefficients.bottomRows(3).isZero(0));
  }
}

/// A yes or no, and three categories of 60 levels, of which the last shifts the target by `effect`
/// deviations.
Dataset with_many_levels(int classes, double effect, std::uint64_t seed) {
  Random random(seed);
  Matrix x(400, 4);
  std::vector<double> y(400);
  for (int i = 0; i < 400; ++i) {
    x.row(i) << i % 2, random.below(60), random.below(60), random.below(60);
    y[i] = x(i, 0) + effect * (x(i, 3) < 30 ? 1 : -1) + random.normal() - 0.5;
    if (classes > 0) y[i] = y[i] > 0 ? 1 : 0;
  }
  Dataset data = dataset_of(x, y, classes);
  data.features[0].levels = {"no", "yes"};
  for (int j = 1; j < 4; ++j) {
    for (int level = 0; level < 60; ++level) data.features[j].levels.push_back(std::to_string(level));
  }
  return data;
}

TEST(ManyLevels, AreNoAdvantageAndNoHandicap) {
  std::vector<Pairing> pairings = with_filters({{"mrmr", ""},
                                                {"jmi", ""},
                                                {"cmim", ""},
                                                {"splicing", ""},
                                                {"auto", ""},
                                                {"rfe", "ridge"},
                                                {"rfe", "tree"}},
                                               {"chi2", "info_gain", "gain_ratio", "relieff"});
  for (const char* model : {"linear", "ridge", "pls", "svm", "tree", "forest", "boosting"})
    pairings.push_back({"embedded", model});
  for (const int classes : {0, 2}) {
    for (const Pairing& pairing : pairings) {
      const std::string what = pairing.strategy + " " + pairing.scorer + " " + std::to_string(classes);
      EXPECT_EQ(chosen_by(pairing, with_many_levels(classes, 0, 4), {1, 1}), Subset{0}) << what;
      EXPECT_EQ(chosen_by(pairing, with_many_levels(classes, 0.8, 5), {2, 2}), (Subset{0, 3})) << what;
    }
  }
}

TEST(ManyLevels, InformationBeyondChanceAveragesZero) {
  Random random(6);
  for (const auto& [rows, levels] : {std::pair(200, 60), std::pair(3000, 4)}) {
    const auto draw = [&, rows = rows](int count) {
      Codes codes{{}, count};
      for (int i = 0; i < rows; ++i)
        codes.values.push_back(std::min(random.below(count), random.below(count)));
      return codes;
    };
    const strategies::Information plain(rows, {}, false);
    const strategies::Information corrected(rows, {}, true);
    double by_chance = 0;
    double left = 0;
    for (int trial = 0; trial < 200; ++trial) {
      const Codes a = draw(levels);
      const Codes b = draw(6);
      by_chance += plain.about(b)(a);
      left += corrected.about(b)(a);
    }
    EXPECT_LT(std::abs(left), 0.06 * by_chance) << rows;
  }
}

TEST(SeveralTargets, AllCount) {
  Dataset data = planted(300, 8, {2}, 0, 7);
  data.targets.push_back({"z", data.features[6].values, {}});
  for (double& value : data.targets[1].values.own()) value *= 1e-4;
  for (const Pairing& pairing : with_filters({{"mrmr", ""},
                                              {"jmi", ""},
                                              {"cmim", ""},
                                              {"splicing", ""},
                                              {"auto", ""},
                                              {"stability", "ridge"},
                                              {"rfe", "ridge"},
                                              {"rank", "pls"}}))
    EXPECT_EQ(chosen_by(pairing, data, {2, 2}), (Subset{2, 6})) << pairing.strategy << " " << pairing.scorer;
}

TEST(RowWeights, DecideWhatEveryScorerChooses) {
  for (const int classes : {0, 2}) {
    Dataset data = planted(800, 3, {}, classes, 8);
    for (int i = 0; i < data.rows(); ++i) {
      const double signal = data.features[i % 4 == 0 ? 2 : 1].values[i];
      data.targets[0].values.own()[i] = classes == 0 ? signal : static_cast<double>(signal > 0);
      data.row_weights.push_back(i % 4 == 0 ? 1 + i % 3 : 0.02);
    }
    std::vector<Pairing> pairings = with_filters(
        {{"mrmr", ""}, {"jmi", ""}, {"cmim", ""}, {"splicing", ""}, {"auto", ""}, {"forward", "cfs"}});
    for (const std::string& name : Registry<Model>::names()) {
      if (Registry<Model>::make(name)->tasks().only().value_or(data.task) == data.task)
        pairings.push_back({"rank", name});
    }
    for (const Pairing& pairing : pairings)
      EXPECT_EQ(chosen_by(pairing, data, {1, 1}), Subset{2})
          << pairing.strategy << " " << pairing.scorer << " " << classes;
  }
}

TEST(OneStandardError, RanksInsideEachFold) {
  for (const Pairing& pairing : std::vector<Pairing>{{"embedded", "ridge"}, {"stability", "anova_f"}}) {
    int kept = 0;
    for (int seed = 0; seed < 5; ++seed) {
      const Dataset data = planted(60, 300, {}, 0, seed);
      Method method = method_of(data, pairing.strategy, "ridge");
      if (pairing.strategy == "stability")
        method.strategy = Registry<Strategy>::make(
            "stability", {{"each", "100"}, {"threshold", "0.3"}, {"subsamples", "20"}});
      method.scorer = AnyScorer(pairing.scorer);
      method.limits.size_rule = SizeRule::kOneStandardError;
      kept += size_of(train(data, method).selection.features);
    }
    EXPECT_LT(kept, 5 * 30) << pairing.strategy;
  }
}

}  // namespace
}  // namespace pare::test
