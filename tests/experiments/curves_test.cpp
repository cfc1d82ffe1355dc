#include "experiments/study/curves.hpp"

#include "experiments/report/list_curves.hpp"
#include "tests/experiments/workspace.hpp"

namespace pare::test {
namespace {

using testing::DoubleNear;
using testing::IsEmpty;
using testing::Pointwise;

std::vector<ClassCurves> curves_of_chances(std::vector<int> labels, const Vector& chances,
                                           Vector weights = {}) {
  Target truth = Target::of_classes(std::move(labels), 2);
  truth.row_weights = std::move(weights);
  Matrix predictions(chances.size(), 2);
  predictions << 1 - chances.array(), chances;
  return curves_of(truth, predictions, Output::kValues, {1});
}

auto near_all(const std::vector<double>& wanted) { return Pointwise(DoubleNear(1e-12), wanted); }

std::vector<double> heights_at(const Vector& curve, const std::vector<int>& steps) {
  return pick(std::vector(curve.begin(), curve.end()), steps);
}

/// The figures are from scikit-learn 1.9: roc_curve, precision_recall_curve, their areas, and
/// calibration_curve of the rows repeated by their weights.
TEST(ClassCurves, AgreeWithScikitLearnOnTiedAndWeightedRows) {
  const ClassCurves curves = curves_of_chances({1, 1, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1},
                                               Vector{{.95, .8, .8, .8, .62, .6, .6, .35, .3, .3, 0, .99}},
                                               Vector{{1, 2, 1, 1, 3, 1, 2, 4, 1, 2, 1, 0}})[0];
  EXPECT_NEAR(curves.roc_area, 0.7559523809523809, 1e-12);
  EXPECT_NEAR(curves.average_precision, 0.697113997113997, 1e-12);
  EXPECT_THAT(heights_at(curves.sensitivity, {0, 5, 20, 40, 80, 95}),
              near_all({1. / 7, .4, 4. / 7, .8, .9, 1}));
  EXPECT_THAT(heights_at(curves.precision, {0, 14, 15, 57, 58, 86, 100}),
              near_all({1, 1, .8, .8, 6. / 11, 7. / 18, 7. / 18}));
  std::vector<double> predicted;
  std::vector<double> observed;
  for (const CalibrationPoint& point : calibration_of(curves)) {
    predicted.push_back(point.predicted);
    observed.push_back(point.observed);
  }
  EXPECT_THAT(predicted, near_all({0, .3, .35, .6, .62, .8, .95}));
  EXPECT_THAT(observed, near_all({0, 1. / 3, 0, 2. / 3, 0, .75, 1}));
}

TEST(ClassCurves, AverageRanksAndPoolBins) {
  // Each of the first two is perfect on its own scale, and the third has no negative row.
  const std::vector tests{curves_of_chances({0, 1}, Vector{{.15, .25}}),
                          curves_of_chances({0, 1}, Vector{{.85, .95}}),
                          curves_of_chances({1, 1}, Vector{{.12, .18}})};
  const ClassCurves all = combined(tests)[0];
  EXPECT_EQ(all.roc_area, 1);
  EXPECT_EQ(all.sensitivity(0), 1);
  const auto [predicted, observed, share] = calibration_of(all).front();
  EXPECT_THAT((std::vector{predicted, observed, share}), near_all({.15, 2. / 3, .5}));
}

TEST(ClassCurves, NeedProbabilitiesForCalibrationAndFiniteScoresForAll) {
  EXPECT_THAT(calibration_of(curves_of_chances({0, 1, 1}, Vector{{-.2, .4, 1.3}})[0]), IsEmpty());
  EXPECT_THAT(calibration_of(curves_of_chances({0, 1, 1}, Vector{{0, 0, 1}})[0]), IsEmpty());
  EXPECT_THAT(curves_of_chances({0, 1, 1}, Vector{{0, NAN, 1}}), IsEmpty());
}

class CurvesOfRun : public Workspace {
 protected:
  static DataOutcome run(const std::string& settings) {
    const Finished done =
        pare("run e.yaml --out out --set model=logistic --set 'methods.all={}' " + settings);
    EXPECT_EQ(done.status, 0) << done.err;
    return load_results("out").datasets.at(0);
  }
};

TEST_F(CurvesOfRun, HaveTheAreasThatTheMetricsReport) {
  for (const char* settings :
       {"--set 'cv.test={folds: 4, repeats: 2}' --set runs=2", "--set cv.test=loo --set runs=2",
        "--set data.weights=site", "--set data.target=site --set data.task=classification"}) {
    SCOPED_TRACE(settings);
    const DataOutcome outcome =
        run(fmt::format("--set 'data.ignore=[colour, part, y]' --set metric=roc_auc {}", settings));
    const std::vector<ClassCurves> curves = list_curves(outcome).methods.at(0);
    double area = 0;
    double precision = 0;
    for (const ClassCurves& one : curves) {
      area += one.roc_area / size_of(curves);
      precision += one.average_precision / size_of(curves);
    }
    EXPECT_NEAR(area, outcome.methods[0].test_mean, 1e-12);
    EXPECT_NEAR(precision, outcome.methods[0].other_metrics.at("average_precision"), 1e-12);
  }
}

TEST_F(CurvesOfRun, AreThoseOfTheRecommendedSize) {
  for (const char* test : {"{folds: 5}", "loo"}) {
    const DataOutcome outcome = run(fmt::format("--set tolerance=0.4 --set 'cv.test={}'", test));
    const Recommendation& advice = *outcome.recommendation;
    ASSERT_LT(advice.own_score, outcome.methods[advice.method].test_mean - 0.05);
    const ClassCurves curves = list_curves(outcome).recommendation.at(0);
    EXPECT_NEAR(curves.roc_area, advice.own_score, 1e-12);
    EXPECT_FALSE(calibration_of(curves).empty());
    EXPECT_THAT(read("out/curves.csv"),
                testing::HasSubstr(fmt::format("\nt,(recommendation),up,roc,1,1,{},\n", curves.roc_area)));
  }
}

TEST_F(CurvesOfRun, LeaveOutCalibrationThatWouldMislead) {
  // Such a penalty keeps the regressed indicators between 0 and 1.
  const ListCurves ridge = list_curves(run("--set 'methods.m.model={name: ridge, alpha: 1000}'"));
  EXPECT_TRUE(ridge.methods.at(0).at(0).ranks());
  EXPECT_THAT(calibration_of(ridge.methods[0][0]), IsEmpty());
  const ListCurves automatic = list_curves(run("--set model=auto --set tolerance=0.4"));
  EXPECT_FALSE(calibration_of(automatic.methods.at(0).at(0)).empty());
  EXPECT_THAT(calibration_of(automatic.recommendation.at(0)), IsEmpty());
}

}  // namespace
}  // namespace pare::test
