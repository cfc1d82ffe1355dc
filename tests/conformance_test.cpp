// What every entry of the registry must do. A new component is tested here by being registered.

#include <gmock/gmock.h>

#include <cmath>

#include "framework/core/parallel.hpp"
#include "tests/support/tables.hpp"

namespace pare::test {
namespace {

std::string entry_name(const testing::TestParamInfo<std::string>& test) { return test.param; }

/// The numbers of classes to try a component with; 0 is regression.
std::vector<int> tasks_of(const Component& component) {
  std::vector<int> all;
  if (component.tasks().contains(Task::kRegression)) all.push_back(0);
  if (component.tasks().contains(Task::kClassification)) all.insert(all.end(), {2, 3});
  if (component.tasks().contains(Task::kSurvival)) all.push_back(kSurvival);
  return all;
}

std::string model_for(int classes) { return classes == kSurvival ? "cox" : classes == 3 ? "knn" : "ridge"; }

/// Runs on 1 and on 7 threads, which must agree to the bit.
Trained train_twice(const Dataset& data, const Method& method) {
  Trained one;
  Trained seven;
  with_threads(1, [&] { one = train(data, method); });
  with_threads(7, [&] { seven = train(data, method); });
  EXPECT_EQ(one.selection.features, seven.selection.features);
  EXPECT_EQ(one.selection.search_score, seven.selection.search_score);
  EXPECT_EQ(one.selection.evaluations, seven.selection.evaluations);
  EXPECT_EQ(one.selection.weights, seven.selection.weights);
  EXPECT_TRUE(std::isfinite(one.selection.search_score));
  for (const double weight : one.selection.weights)
    EXPECT_TRUE(std::isfinite(weight) && weight >= 0) << weight;
  return one;
}

/// A stored fit must predict new rows exactly as the fit itself does.
void expect_restorable(const Method& method, const Trained& trained, const Dataset& fresh) {
  const auto& [selection, pipeline, sources, path] = trained;
  Pipeline restored = pipeline;
  restored.fitted = method.whole_model()->restore(pipeline.fitted->save());
  const Matrix predictions = pipeline.predict(fresh.features, selection.features, sequence(fresh.rows()));
  EXPECT_TRUE(predictions.allFinite());
  EXPECT_EQ(restored.predict(fresh.features, selection.features, sequence(fresh.rows())), predictions);
}

template <class Kind>
void expect_documented(const std::string& name) {
  EXPECT_FALSE(Registry<Kind>::entries().at(name).about.summary.empty());
  const auto component = Registry<Kind>::make(name);
  Parameters::Arguments defaults;
  for (const Parameter& parameter : component->parameters()) {
    EXPECT_FALSE(parameter.help.empty());
    std::ostringstream text;
    std::visit(
        [&]<class T>(const T& value) {
          if constexpr (!std::is_same_v<T, std::vector<double>>) text << std::boolalpha << value;
        },
        parameter.value);
    EXPECT_TRUE(defaults.emplace(parameter.key, text.str()).second) << parameter.key << " is declared twice";
  }
  EXPECT_NO_THROW(Registry<Kind>::make(name, defaults));
}

class EveryStrategy : public testing::TestWithParam<std::string> {};
class EveryFilter : public testing::TestWithParam<std::string> {};
class EveryModel : public testing::TestWithParam<std::string> {};
class EveryMetric : public testing::TestWithParam<std::string> {};
class EveryPreprocessor : public testing::TestWithParam<std::string> {};
class EveryExtractor : public testing::TestWithParam<std::string> {};

TEST_P(EveryStrategy, HasValidDefaults) { expect_documented<Strategy>(GetParam()); }
TEST_P(EveryFilter, HasValidDefaults) { expect_documented<Filter>(GetParam()); }
TEST_P(EveryModel, HasValidDefaults) { expect_documented<Model>(GetParam()); }
TEST_P(EveryExtractor, HasValidDefaults) { expect_documented<Extractor>(GetParam()); }

TEST_P(EveryStrategy, KeepsLimitsOnAnyThreadCount) {
  for (const Flaw flaw : {Flaw::kCollinear, Flaw::kMixed, Flaw::kTied}) {
    for (const int classes : tasks_of(*Registry<Strategy>::make(GetParam()))) {
      const Dataset data = flawed(flaw, classes, 11);
      Method method = method_of(data, GetParam(), model_for(classes));
      const bool selects = method.strategy->needs() != Needs::kNothing;
      if (selects) method.limits = classes == 2 ? Limits{4, 4, {9}} : Limits{3, 5, {2, 9}};
      method.budget.evaluations = 97;
      const Selection selection = train_twice(data, method).selection;

      EXPECT_TRUE(method.limits.allow(size_of(selection.features))) << selection.features.size();
      EXPECT_EQ(without(method.limits.keep, selection.features), Subset{});
      EXPECT_EQ(std::ranges::adjacent_find(selection.features, std::greater_equal{}),
                selection.features.end());
      EXPECT_FALSE(selects && flaw == Flaw::kCollinear && contains(selection.features, 0))
          << "chose the constant";
    }
  }
}

TEST_P(EveryStrategy, KeepsABudgetThatIsLessThanItWants) {
  const Dataset data = planted(80, 9, {0, 1, 3, 4, 6, 8}, 0, 22);
  // ipss finds nothing where most features matter, and so has no sizes to score.
  if (GetParam() == "ipss") GTEST_SKIP();
  Method method = method_of(data, GetParam(), "ridge");
  method.limits.size_rule = SizeRule::kOneStandardError;  // under which every ranking has sizes to score
  method.budget.evaluations = 600;
  const std::int64_t wanted = train(data, method).selection.evaluations;
  if (method.strategy->needs() == Needs::kNothing) {
    EXPECT_EQ(wanted, 0);
    return;
  }
  ASSERT_GE(wanted, 2);
  for (const std::int64_t budget : {wanted - 1, wanted / 2}) {
    method.budget.evaluations = budget;
    if (static_cast<double>(budget) < method.strategy->effort(method.limits, 9).to_allowed_size) {
      EXPECT_THROW(train(data, method), KeyError);
    } else {
      EXPECT_LE(train(data, method).selection.evaluations, budget);
    }
  }
}

TEST_P(EveryStrategy, TakesGroupsOfFeaturesWhole) {
  Dataset data = planted(120, 9, {1, 4}, 0, 20);
  data.feature_groups = {{1, 6, 8}, {2, 3}};
  Method method = method_of(data, GetParam(), "ridge");
  const bool selects = method.strategy->needs() != Needs::kNothing;
  method.limits = selects ? Limits{2, 2} : Limits{1, 6};
  const Subset chosen = train(data, method).selection.features;
  if (GetParam() == "ipls") {  // its intervals hold two neighbours each
    EXPECT_EQ(contains(chosen, 1), contains(chosen, 8));
    return;
  }
  EXPECT_EQ(chosen, selects ? (Subset{1, 4, 6, 8}) : sequence(9));
}

TEST_P(EveryStrategy, FindsThePlantedFeaturesOfSurvival) {
  const Dataset data = planted(150, 8, {2, 3}, kSurvival, 24);
  Method method = method_of(data, GetParam(), "cox");
  if (method.strategy->needs() != Needs::kNothing) method.limits = {2, 2};
  method.budget.evaluations = 300;
  EXPECT_THAT(train(data, method).selection.features, testing::IsSupersetOf({2, 3}));
}

TEST_P(EveryStrategy, CopesWithOneUsableFeature) {
  Dataset data = planted(40, 2, {1}, 0, 1);
  std::ranges::fill(data.features[0].values.own(), 3);
  EXPECT_TRUE(contains(train(data, method_of(data, GetParam(), "ridge")).selection.features, 1));
}

TEST_P(EveryFilter, GivesFiniteWeightsAndNoneToAConstant) {
  for (const Flaw flaw : kFlaws) {
    for (const int classes : tasks_of(*AnyScorer(GetParam()))) {
      Dataset data = flawed(flaw, classes, 12);
      data.features.push_back({"constant", std::vector(data.rows(), 0.7)});
      Method method = method_of(data, "rank", classes == kSurvival ? "cox" : "ridge");
      method.scorer = AnyScorer(GetParam());
      const Weights weights = train_twice(data, method).selection.weights;
      ASSERT_EQ(weights.size(), data.features.size());
      EXPECT_EQ(weights.back(), 0);
      if (flaw == Flaw::kTall) {
        EXPECT_GT(std::ranges::max(weights), 0);
      }
    }
  }
}

TEST_P(EveryModel, WeighsScoresAndRestoresOnAwkwardTables) {
  for (const Flaw flaw : kFlaws) {
    for (const int classes : tasks_of(*AnyScorer(GetParam()))) {
      const Dataset data = flawed(flaw, classes, 13);
      Method method = method_of(data, "rank", GetParam());
      method.limits = {8, 8};
      expect_restorable(method, train_twice(data, method), flawed(flaw, classes, 14));
    }
  }
}

TEST_P(EveryModel, FindsPlantedFeatures) {
  for (const int classes : tasks_of(*AnyScorer(GetParam()))) {
    const Dataset data = planted(150, 6, {1, 4}, classes, 15);
    for (const char* strategy : {"forward", "rfe", "embedded"}) {
      Method method = method_of(data, strategy, GetParam());
      method.limits = {2, 2};
      EXPECT_THAT(train(data, method).selection.features, testing::ElementsAre(1, 4))
          << strategy << ", " << classes;
    }
  }
}

TEST_P(EveryModel, GetsSeparableClassesRightEvenBesideAClassOfOneRow) {
  if (!Choice<Model>(GetParam())->tasks().contains(Task::kClassification)) GTEST_SKIP();
  Dataset data = planted(61, 3, {}, 2, 16);
  data.features[1].values = data.targets[0].values;
  Method method = method_of(data, "forward", GetParam());
  const Selection selection = train(data, method).selection;
  EXPECT_THAT(selection.features, testing::ElementsAre(1));
  EXPECT_EQ(selection.search_score, 1);
  data.targets[0].levels.emplace_back("rare");
  data.targets[0].values.own()[0] = 2;
  EXPECT_GT(train(data, method).selection.search_score, 0.9);
}

TEST_P(EveryExtractor, FollowsASearchAndRestoresOnAwkwardTables) {
  for (const Flaw flaw : kFlaws) {
    for (const int classes : tasks_of(*Registry<Extractor>::make(GetParam()))) {
      const Dataset data = flawed(flaw, classes, 17);
      Method method = method_of(data, "random", model_for(classes));
      method.extractor = Registry<Extractor>::make(
          GetParam(), classes == 2 ? Parameters::Arguments{} : Parameters::Arguments{{"components", "auto"}});
      method.budget.evaluations = 3;
      const Trained trained = train_twice(data, method);
      expect_restorable(method, trained, flawed(flaw, classes, 18));
      const Description fit = trained.pipeline.describe();
      ASSERT_EQ(fit.loadings.cols(), fit.explained.size());
      EXPECT_GT(fit.explained.sum(), 0);
      EXPECT_LT(fit.explained.sum(), 1 + 1e-9);
      for (const auto& loading : fit.loadings.colwise())
        EXPECT_GE(loading.maxCoeff(), -loading.minCoeff() * (1 - 1e-6));
    }
  }
}

TEST_P(EveryExtractor, RefusesMoreComponentsThanTheRank) {
  Dataset data = planted(60, 6, {0}, 5, 19);
  for (int j = 2; j < 6; ++j) data.features[j].values = data.features[j % 2].values;
  const auto check = [&](const char* count) {
    Registry<Extractor>::make(GetParam(), {{"components", count}})->check(shape_of(data));
  };
  EXPECT_NO_THROW(check("2"));
  EXPECT_THROW(check(GetParam() == "kernel_lda" ? "5" : "3"), KeyError);
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryExtractor, testing::ValuesIn(Registry<Extractor>::names()),
                         entry_name);
TEST_P(EveryPreprocessor, HasValidDefaults) { expect_documented<Preprocessor>(GetParam()); }

TEST_P(EveryPreprocessor, RunsBeforeASearchAndCopesWithAFlatRow) {
  Dataset data = flawed(Flaw::kWide, 0, 21);
  for (Column& column : data.features) {
    for (double& value : column.values.own()) value = std::abs(value);  // for the logarithms
    column.values.own()[0] = 2;
  }
  data.features[3].values.own()[1] = NAN;
  data.spectrum = sequence(40);
  Method method = method_of(data, "forward", "ridge");
  method.preprocessors = {Registry<Preprocessor>::make(GetParam())};
  const Trained trained = train_twice(data, method);
  const Matrix all = trained.pipeline.predict(data.features, trained.sources, sequence(data.rows()));
  EXPECT_TRUE(all.allFinite());
  EXPECT_NEAR(trained.pipeline.predict(data.features, trained.sources, Rows{5})(0), all(5), 1e-12)
      << "a row depends on its company";
}

TEST_P(EveryMetric, HasValidDefaults) { expect_documented<Metric>(GetParam()); }

TEST_P(EveryMetric, PrefersTheTruthToNoiseAndNoiseToAFailure) {
  const Metric& metric = metric_named(GetParam());
  for (const int classes : tasks_of(metric)) {
    const Target truth = Target::of(planted(60, 2, {0}, classes, 23), sequence(60));
    const auto merit = [&](const Matrix& predictions) {
      return metric.oriented(metric.score(truth, predictions, Output::kValues));
    };
    Matrix noise = truth.values(Random(1).permutation(60), Eigen::all);
    EXPECT_GT(merit(truth.values), merit(noise));
    EXPECT_TRUE(std::isfinite(merit(noise)));
    if (metric.traits().from_squares != nullptr) {
      const auto squares = [&](Index) {
        return std::pair((truth.values - noise).squaredNorm(), truth.centred_squares()(0));
      };
      EXPECT_NEAR(metric.oriented(metric.score_squares(1, 60, squares)), merit(noise), 1e-12);
    }
    noise(7, 0) = NAN;
    EXPECT_EQ(merit(noise), -HUGE_VAL);
  }
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryMetric, testing::ValuesIn(Registry<Metric>::names()), entry_name);
INSTANTIATE_TEST_SUITE_P(Registry, EveryPreprocessor, testing::ValuesIn(Registry<Preprocessor>::names()),
                         entry_name);
INSTANTIATE_TEST_SUITE_P(Registry, EveryStrategy, testing::ValuesIn(Registry<Strategy>::names()), entry_name);
INSTANTIATE_TEST_SUITE_P(Registry, EveryFilter, testing::ValuesIn(Registry<Filter>::names()), entry_name);
INSTANTIATE_TEST_SUITE_P(Registry, EveryModel, testing::ValuesIn(Registry<Model>::names()), entry_name);

}  // namespace
}  // namespace pare::test
