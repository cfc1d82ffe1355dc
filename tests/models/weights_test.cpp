// Row weights and preprocessors.

#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/tables.hpp"

namespace pare::test {
namespace {

/// A table whose rows weigh 0 to 3, and the rows that repeat each that often.
struct Repeated {
  explicit Repeated(int classes)
      : data(planted(90, 4, {0, 2}, classes, 1, 1)), plain(samples_of(data, Scale::kNone)) {
    for (int i = 0; i < data.rows(); ++i) {
      data.row_weights.push_back(i % 4);
      rows.resize(rows.size() + i % 4, i);
    }
  }

  Dataset data;
  Samples plain;
  Rows rows;
};

TEST(RowWeights, EveryMetricTreatsThemAsRepeats) {
  for (const int classes : {0, 2, 3}) {
    const Repeated table(classes);
    const Samples weighted = samples_of(table.data, Scale::kNone);
    const Matrix guesses =
        Registry<Model>::make("ridge")->fit(table.plain, {})->predict(table.plain.matrix());
    for (const std::string& name : Registry<Metric>::names()) {
      const Metric& metric = metric_named(name);
      if (metric.tasks().only() != table.data.task) continue;
      EXPECT_NEAR(metric.score(weighted.target(), guesses, Output::kValues),
                  metric.score(table.plain.target().take(table.rows), guesses(table.rows, Eigen::all),
                               Output::kValues),
                  1e-12)
          << metric.name();
    }
  }
}

TEST(RowWeights, EveryModelTreatsThemAsRepeats) {
  for (const std::string& name : Registry<Model>::names()) {
    for (const int classes : {0, 2, 3}) {
      const Repeated table(classes);
      const auto model = Registry<Model>::make(name);
      if (name == "auto") continue;  // copies of a row would straddle its folds
      if (model->tasks().only().value_or(table.data.task) != table.data.task) continue;

      const Samples repeats = table.plain.take_rows(table.rows);
      const auto predictions = [&](const Samples& samples) {
        const Matrix raw = model->fit(samples, {{"alpha", 0.05}, {"components", 2}, {"gamma", 0.3}})
                               ->predict(table.plain.matrix());
        return classes > 0 ? probabilities(raw, model->output(table.data.task)) : raw;
      };
      const double apart =
          (predictions(samples_of(table.data, Scale::kNone)) - predictions(repeats)).cwiseAbs().mean();
      // Ensembles differ by their samples and bins, knn by its count of neighbours, and svm's probabilities
      // by their folds. For those it is enough that weights bring them closer.
      const bool exact =
          name != "forest" && name != "boosting" && name != "knn" && (name != "svm" || classes == 0);
      EXPECT_LT(apart, exact ? (name == "svm" ? 2e-3 : 1e-5)
                             : (predictions(table.plain) - predictions(repeats)).cwiseAbs().mean())
          << name << ", " << classes;
    }
  }
}

TEST(RowWeights, AWeightedSvmIsLibsvmOnRepeats) {
  for (const int classes : {2, 3}) {
    for (const char* kernel : {"linear", "rbf"}) {
      const Repeated table(classes);
      const auto model = Registry<Model>::make("svm", {{"kernel", kernel}, {"gamma", "0.3"}});
      const auto margins = [&](const Samples& samples) {
        const auto fitted = model->fit(samples, {});
        return Matrix(fitted->predict(table.plain.matrix()) / fitted->save().at("factor")(0));
      };
      EXPECT_LT((margins(samples_of(table.data, Scale::kNone)) - margins(table.plain.take_rows(table.rows)))
                    .cwiseAbs()
                    .maxCoeff(),
                0.01);
    }
  }
}

TEST(RowWeights, NeighboursVoteByTheirs) {
  Dataset data = dataset_of(Matrix{{0}, {1}, {2}, {50}}, {10, 20, 40, 0}, 0);
  data.row_weights = {1, 2, 5, 9};
  const auto fitted = Registry<Model>::make("knn", {{"k", "3"}})->fit(samples_of(data, Scale::kNone), {});
  EXPECT_DOUBLE_EQ(fitted->predict(Matrix{{1}})(0), (10 + 40 + 200) / 8.0);
}

TEST(RowWeights, EveryExtractorAndCountingFilterTreatsThemAsRepeats) {
  const Repeated table(3);
  const Samples weighted = samples_of(table.data, Scale::kNone);
  const Samples repeats = table.plain.take_rows(table.rows);
  for (const std::string& name : Registry<Extractor>::names()) {
    Parameters::Arguments arguments{{"components", "2"}};
    if (name == "kernel_lda") arguments["gamma"] = "0.3";
    const auto extractor = Registry<Extractor>::make(name, arguments);
    const auto scores = [&](const Samples& samples) {
      return extractor->project(extractor->fit(samples), table.plain.matrix());
    };
    EXPECT_TRUE(scores(weighted).isApprox(scores(repeats), 1e-7)) << name;
  }
  for (const std::string& name : Registry<Filter>::names()) {
    const auto filter = Registry<Filter>::make(name);
    if (!filter->traits().row_weights || !filter->tasks().contains(table.data.task)) continue;
    EXPECT_THAT(filter->weigh(weighted),
                testing::Pointwise(testing::DoubleNear(1e-9), filter->weigh(repeats)))
        << name;
  }
}

TEST(RowWeights, ThoseThatSumToOneCountAsRows) {
  Dataset data = planted(200, 3, {0}, 2, 4);
  for (const char* model : {"boosting", "svm", "logistic"}) {
    data.row_weights.assign(200, 1);
    const double want = train(data, method_of(data, "all", model)).selection.search_score;
    data.row_weights.assign(200, 0.005);
    EXPECT_NEAR(train(data, method_of(data, "all", model)).selection.search_score, want, 0.01) << model;
  }
}

TEST(RowWeights, ARowThatWeighsNothingIsAbsent) {
  Dataset data = planted(60, 3, {0}, 0, 3);
  data.row_weights.assign(60, 1);
  data.row_weights[7] = 0;
  const Method method = method_of(data, "forward", "knn");
  const double want = train(data, method).selection.search_score;
  data.features[0].values.own()[7] = data.targets[0].values.own()[7] = 1e9;
  EXPECT_EQ(train(data, method).selection.search_score, want);
}

TEST(RowWeights, BalancingLiftsTheRareClass) {
  Dataset data = planted(400, 3, {0}, 10, 2, 1);
  for (double& label : data.targets[0].values.own()) label = label == 0 ? 1 : 0;
  data.targets[0].levels.resize(2);
  for (const char* model : {"logistic", "lda", "knn", "svm", "pls"}) {
    Method method = method_of(data, "all", model);
    const double plain = train(data, method).selection.search_score;
    method.balances_classes = true;
    EXPECT_GT(train(data, method).selection.search_score, plain + 0.05) << model;
  }
  Target target = Target::of_classes({0, 0, 0, 1}, 2);
  target.balanced = true;
  EXPECT_TRUE(target.training_weights().isApprox(Eigen::Vector4d(2.0 / 3, 2.0 / 3, 2.0 / 3, 2)));
}

Matrix preprocessed(const std::string& name, const Parameters::Arguments& arguments) {
  const auto step = Registry<Preprocessor>::make(name, arguments);
  Matrix x{{2, 2, 5, 2, 1, 0, 1, 4, 9}, {1, 3, 8, 5, 1, 1, 2, 9, 15}};
  step->transform(x, step->fit(x));
  return x.row(0);
}

TEST(Preprocessors, MatchScipy) {
  const auto expect = [](const Matrix& got, const std::vector<double>& want) {
    EXPECT_THAT(std::vector(got.data(), got.data() + got.size()),
                testing::Pointwise(testing::DoubleNear(1e-8), want));
  };
  expect(preprocessed("snv", {}), {-0.3221984498, -0.3221984498, 0.7652213182, -0.3221984498, -0.6846717058,
                                   -1.047144962, -0.6846717058, 0.4027480622, 2.215114342});
  expect(preprocessed("msc", {}), {2.714188267, 2.714188267, 6.866302865, 2.714188267, 1.330150068,
                                   -0.05388813097, 1.330150068, 5.482264666, 12.40245566});
  expect(preprocessed("savgol", {{"window", "5"}, {"order", "2"}, {"derivative", "0"}}),
         {1.657142857, 3.171428571, 3.542857143, 2.857142857, 0.6571428571, 0.1714285714, 1, 4, 9});
  expect(preprocessed("savgol", {{"window", "5"}, {"order", "2"}, {"derivative", "1"}}),
         {2.085714286, 0.9428571429, -0.2, -0.8, -1, 0.4, 2, 4, 6});
  expect(preprocessed("savgol", {{"window", "7"}, {"order", "3"}, {"derivative", "2"}}),
         {-2.761904762, -1.928571429, -1.095238095, -0.2619047619, 0.4761904762, 1.523809524, 1.857142857,
          2.19047619, 2.523809524});
}

}  // namespace
}  // namespace pare::test
