// Outliers, offsets and near-collinearity cost no model its answer.

#include <gmock/gmock.h>

#include "framework/core/parallel.hpp"
#include "framework/search/validator.hpp"
#include "tests/support/tables.hpp"

namespace pare::test {
namespace {

double search_score(const Dataset& data, const std::string& model, Scale scale = Scale::kStandard) {
  Method method = method_of(data, "all", model);
  method.scale = scale;
  return train(data, method).selection.search_score;
}

TEST(Precision, AnOutlierCancelsNoFoldOfATallTable) {
  for (const char* name : {"linear", "ridge", "pls", "lasso", "elastic_net", "lda"}) {
    for (const double outlier : {99999999.0, -1e15}) {
      const bool classes = name == std::string("lda");
      Dataset data = planted(1500, 4, {0, 1}, classes ? 2 : 0, 3);
      data.features[0].values.own()[700] = outlier;
      const auto model = Registry<Model>::make(name);
      const Problem problem = problem_of(data, classes ? "log_loss" : "rmse");
      const double want = Validator(*model, problem).merit({0, 1, 2});
      EXPECT_NEAR(model->validator(problem)->merit({0, 1, 2}) / want, 1, 1e-5) << name << " " << outlier;
    }
  }
}

TEST(Precision, AnOutlyingTargetCancelsNoFold) {
  Dataset data = planted(900, 3, {0}, 0, 4);
  data.targets[0].values.own()[17] = 1e13;
  const Problem problem = problem_of(data, "rmse");
  const auto model = Registry<Model>::make("linear");
  const auto fast = model->validator(problem);
  const std::vector<double> want = Validator(*model, problem).validate({0, 1}).scores.fold_merits();
  const std::vector<double> got = fast->validate({0, 1}).scores.fold_merits();
  for (int fold = 0; fold < 5; ++fold) EXPECT_NEAR(got[fold] / want[fold], 1, 1e-7);
}

TEST(Precision, LeastSquaresFindsTheDifferenceOfTwoEpochs) {
  for (const int rows : {200, 3000}) {
    for (const double span : {600.0, 0.5}) {
      Random random(rows);
      Matrix x(rows, 3);
      std::vector<double> y(rows);
      for (int i = 0; i < rows; ++i) {
        const double length = span * random.uniform();
        x(i, 0) = 1.6e9 + 3e8 * random.uniform();
        x(i, 1) = x(i, 0) + length;
        x(i, 2) = i % 3;
        y[i] = length / span + 0.001 * random.normal();
      }
      Dataset data = dataset_of(x, y, 0);
      data.features[2].levels = {"a", "b", "c"};  // an exact dependence beside the near one
      for (const Scale scale : {Scale::kStandard, Scale::kNone}) {
        EXPECT_LT(search_score(data, "linear", scale), 0.0012) << rows << " " << span;
        Method method = method_of(data, "backward", "linear");
        method.scale = scale;
        method.limits = {2, 2};
        const Trained trained = train(data, method);
        EXPECT_EQ(trained.selection.features, (Subset{0, 1}));
        EXPECT_NEAR(trained.pipeline.describe().coefficients(1, 0) * span, 1, 1e-3);
      }
    }
  }
}

TEST(Precision, AWideFitKeepsItsRankBesideAHugeColumn) {
  Dataset data = planted(20, 40, {1}, 0, 5);
  for (double& value : data.features[0].values.own()) value *= 1e8;
  const Samples samples = samples_of(data, Scale::kNone);
  const Matrix fitted = Registry<Model>::make("linear")->fit(samples, {})->predict(samples.matrix());
  EXPECT_LT((fitted - samples.target().values).norm(), 1e-5);
}

TEST(Precision, NoModelOfOrderOrDistanceLosesAColumn) {
  const std::vector<std::function<double(double, int)>> distortions{
      [](double x, int row) { return row == 9 ? 9999999999 : x; },
      [](double x, int row) { return row == 9 ? -1e25 : x; },
      [](double x, int /*row*/) { return 1.7e12 + x; },
      [](double x, int /*row*/) { return std::pow(10, 3 * x); },
      [](double x, int /*row*/) { return 1e-12 * x; }};
  const Dataset clean = planted(300, 1, {0}, 2, 6);
  for (const char* name : {"knn", "boosting", "tree"}) {
    const double want = search_score(clean, name);
    for (int kind = 0; kind < size_of(distortions); ++kind) {
      Dataset data = clean;
      for (int row = 0; row < data.rows(); ++row)
        data.features[0].values.own()[row] = distortions[kind](clean.features[0].values[row], row);
      for (const Scale scale : {Scale::kStandard, Scale::kMinMax, Scale::kNone})
        EXPECT_NEAR(search_score(data, name, scale), want, 0.035)
            << name << " " << kind << " " << static_cast<int>(scale);
    }
  }
}

TEST(Precision, MutualInformationSurvivesAnOutlier) {
  Dataset data = planted(300, 1, {0}, 0, 7);
  const double want = AnyScorer("mutual_info")->weigh(problem_of(data, "mse"))[0];
  data.features[0].values.own()[100] = 1e14;
  EXPECT_NEAR(AnyScorer("mutual_info")->weigh(problem_of(data, "mse"))[0], want, 0.15 * want);
}

TEST(Precision, AFailedPredictionIsTheWorstUnderEveryMetric) {
  for (const std::string& name : Registry<Metric>::names()) {
    const Metric& metric = metric_named(name);
    const std::optional<Task> task = metric.tasks().only();
    const int classes = task == Task::kClassification ? 2 : task == Task::kSurvival ? kSurvival : 0;
    const Target truth = samples_of(planted(20, 1, {0}, classes, 8)).target();
    for (const double failure : {std::nan(""), HUGE_VAL}) {
      Matrix predictions = truth.values;
      predictions(3, 0) = failure;
      EXPECT_EQ(metric.oriented(metric.score(truth, predictions, Output::kValues)), -HUGE_VAL)
          << metric.name();
    }
  }
}

TEST(Precision, TheLassoConvergesOnSpectra) {
  Random random(11);
  const auto normal = [&](Index rows, Index columns) {
    return Matrix(Matrix::NullaryExpr(rows, columns, [&] { return random.normal(); }));
  };
  const Matrix bands = Matrix::NullaryExpr(30, 300, [](Index band, Index j) {
    return std::pow(0.7, band) * std::exp(-std::pow(static_cast<double>(j - band * 97 % 300) / 30, 2));
  });
  const Matrix x =
      (normal(50, 30).lazyProduct(bands) + 1e-5 * normal(50, 300)).colwise() + Vector(5 * normal(50, 1));
  const Vector y = x.col(100) - x.col(140);
  std::string notes;
  with_notes([&](const std::string& note) { notes = note; },
             [&] { Choice<Model>("lasso")->path(samples_of(dataset_of(x, {y.begin(), y.end()}, 0)), 30); });
  EXPECT_EQ(notes, "");
}

TEST(Precision, ASearchShunsAColumnThatOverflows) {
  Dataset data = planted(100, 3, {0, 1}, 0, 9);
  data.features[0].values.own()[8] = 1e200;
  for (const char* strategy : {"forward", "backward", "exhaustive", "ga"}) {
    Method method = method_of(data, strategy, "linear");
    method.scale = Scale::kNone;
    EXPECT_THAT(train(data, method).selection.features,
                testing::AllOf(testing::Contains(1), testing::Not(testing::Contains(0))))
        << strategy;
  }
}

TEST(Precision, ASolverThatDoesNotConvergeSaysSo) {
  Dataset data = planted(30, 2, {0}, 2, 10, 2);
  EXPECT_THAT(train(data, method_of(data, "all", "svm")).selection.notes, testing::IsEmpty());
  for (double& value : data.features[1].values.own()) value *= 1e7;
  std::string notes;
  with_notes([&](const std::string& note) { notes = note; },
             [&] {
               Registry<Model>::make("svm", {{"kernel", "linear"}, {"c", "1000"}})
                   ->weigh(problem_of(data, "accuracy", {}, Scale::kNone));
             });
  EXPECT_THAT(notes, testing::HasSubstr("did not converge"));
}

}  // namespace
}  // namespace pare::test
