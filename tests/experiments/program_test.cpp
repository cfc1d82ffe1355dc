#include <nlohmann/json.hpp>
#include <ranges>

#include "experiments/report/csv_writer.hpp"
#include "experiments/report/text.hpp"
#include "experiments/study/folder.hpp"
#include "experiments/study/migration.hpp"
#include "tests/experiments/workspace.hpp"

namespace pare::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Program : public Workspace {
 protected:
  /// The first data set of a results folder, without its times.
  static nlohmann::json results_in(const std::string& folder) {
    const auto keep = [](int, auto event, nlohmann::json& value) {
      return event != decltype(event)::key || value != "seconds";
    };
    return nlohmann::json::parse(read(folder + "/results.json"), keep)["datasets"][0];
  }
};

TEST_F(Program, TheResolvedExperimentRepeatsTheRun) {
  write("more.csv", sample_table(20, 2));
  for (const std::string test :
       {"{folds: 3, repeats: 2}", "{holdout: 0.3}", "{holdout_rows: 7}", "{time: 2}", "{column: site}",
        "{column: part, holdout: test}", "{file: more.csv}", "none"}) {
    const Finished first = pare(
        fmt::format("run e.yaml --set 'cv.test={}' --set seed=4 --set data.positive=down --set metric=f1 "
                    "--set 'methods.g={{strategy: ga, keep: c, scale: none, budget: {{evaluations: 5}}}}'",
                    test));
    ASSERT_EQ(first.status, 0) << first.err;
    ASSERT_EQ(pare("run results/e/experiment.yaml --out again --threads 3").status, 0);
    EXPECT_EQ(results_in("again"), results_in("results/e")) << test;
    EXPECT_EQ(results_in("again")["methods"][0]["test"].is_null(), test == "none");
  }
}

TEST_F(Program, TheFilesAgreeWithEachOther) {
  const Finished done = pare("run e.yaml --out out --quiet --set metric=accuracy");
  EXPECT_EQ(done.err, "");
  EXPECT_THAT(done.out, HasSubstr("m has the held-out"));
  const auto table = cells("t.csv");
  const auto predictions = cells("out/predictions.csv");
  const auto splits = cells("out/splits.csv");
  ASSERT_EQ(predictions.size(), 61);
  EXPECT_THAT(predictions[0], ElementsAre("dataset", "method", "split", "row", "target", "actual",
                                          "prediction", "probability_down", "probability_up", "run"));
  Eigen::ArrayXd accuracy = Eigen::ArrayXd::Zero(5);
  for (int i = 1; i <= 60; ++i) {
    const auto& row = predictions[i];
    EXPECT_THAT(splits[i], ElementsAre("t", row[2], row[3], "test"));
    EXPECT_EQ(row[5], table[std::stoi(row[3])].back());
    EXPECT_EQ(row[6], std::stod(row[8]) > 0.5 ? "up" : "down");
    accuracy(std::stoi(row[2]) - 1) += row[5] == row[6] ? 1.0 / 12 : 0;
  }
  const auto test = results_in("out")["methods"][0]["test"];
  EXPECT_NEAR(test["mean"].get<double>(), accuracy.mean(), 1e-12);
  EXPECT_NEAR(test["std"].get<double>(), std::sqrt((accuracy - accuracy.mean()).square().sum() / 4), 1e-12);
  EXPECT_NEAR(std::stod(cells("out/summary.csv")[1][3]), accuracy.mean(), 1e-12);
  EXPECT_NEAR(std::stod(cells("out/folds.csv")[2][3]), accuracy(1), 1e-12);
  EXPECT_EQ(cells("out/trace.csv").back()[2], "final");
}

TEST_F(Program, RegressionReportsRelativeErrorsAndChosenValues) {
  ASSERT_EQ(pare("run e.yaml --out out --set data.target=y --set data.ignore=label --set 'model={name: "
                 "ridge, alpha: auto}'")
                .status,
            0);
  const auto row = cells("out/predictions.csv")[1];
  EXPECT_DOUBLE_EQ(std::stod(row[7]), (std::stod(row[6]) - std::stod(row[5])) / std::abs(std::stod(row[5])));
  EXPECT_GT(results_in("out")["methods"][0]["final"]["chosen"]["alpha"].get<double>(), 0);
}

TEST_F(Program, SearchCurvesSayWhatTheyMeasure) {
  ASSERT_EQ(pare("run e.yaml --out out --set data.target=y --set data.ignore=label --set "
                 "'methods={r: {strategy: rank, scorer: pearson}, c: {strategy: forward, scorer: cfs}}'")
                .status,
            0);
  const auto methods = results_in("out")["methods"];
  EXPECT_EQ(methods[0]["final"]["measure"], "rmse");
  EXPECT_EQ(methods[1]["final"]["measure"], "cfs merit");
  for (const auto& row : cells("out/trace.csv") | std::views::drop(1)) {
    const double score = std::stod(row[6]);
    EXPECT_GT(score, 0);
    EXPECT_DOUBLE_EQ(std::stod(row[7]), row[1] == "c" ? 1 - score : score);
    EXPECT_EQ(row[8], row[1] == "c" ? "cfs merit" : "rmse");
  }
}

TEST(FirstRelease, ItsMeritsBecomeScoresOrGetTheirName) {
  const auto migrated = [](const std::string& recipe, double score) {
    JobRecord record{.selection = {.by_size = {{.score = score}}}};
    migrate({.metric = Choice<Metric>("rmse"), .methods = {{.recipe = recipe}}}, record);
    return std::pair(record.selection.by_size[0].score, record.selection.merit_name);
  };
  EXPECT_THAT(migrated("snv, then rank by pearson, then ridge", -3), testing::Pair(3, ""));
  EXPECT_THAT(migrated("rank by cfs, then ridge", -3), testing::Pair(3, ""));
  EXPECT_THAT(migrated("snv, then forward by cfs, then ridge", 0.5), testing::Pair(0.5, "cfs"));
  EXPECT_THAT(migrated("rfe by ridge, then knn", 3), testing::Pair(3, ""));
}

TEST_F(Program, AnUndefinedScoreIsNull) {
  const Finished done = pare("run e.yaml --out out --set metric=roc_auc --set cv.test.folds=50");
  EXPECT_THAT(done.err, HasSubstr("roc_auc is undefined on"));
  const auto method = results_in("out")["methods"][0];
  EXPECT_TRUE(
      std::ranges::any_of(method["folds"], [](const auto& fold) { return fold["test_score"].is_null(); }));
  EXPECT_TRUE(method["test"]["mean"].is_number());
}

TEST_F(Program, LeavesOtherFoldersAlone) {
  write("mine/summary.csv", "precious");
  const Finished done = pare("run e.yaml --out mine");
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err, HasSubstr("pare did not make it"));
  EXPECT_EQ(read("mine/summary.csv"), "precious");
  EXPECT_EQ(pare("run e.yaml --out t.csv").status, 2);
  EXPECT_EQ(pare("run e.yaml --out new --set seed=-1").status, 2);
  EXPECT_FALSE(std::filesystem::exists("new"));
}

TEST_F(Program, ReportAdvisesNoOptionThatItLacks) {
  ASSERT_EQ(pare("run e.yaml --out out").status, 0);
  std::filesystem::remove("out/.pare");
  EXPECT_THAT(pare("report out").err, testing::AllOf(HasSubstr(".pare"), testing::Not(HasSubstr("--out"))));
}

TEST_F(Program, AFailedWriteKeepsTheOlderFiles) {
  const ResultsFolder folder("out");
  write("out/a", "old");
  const std::vector<OutputFile> files{{"a", [](std::ostream& out) { out << "new"; }},
                                      {"b", [](std::ostream& out) { out.setstate(std::ios::badbit); }}};
  EXPECT_THROW(publish_files(folder.path(), files), std::system_error);
  EXPECT_EQ(read("out/a"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("out"), {}), 2) << "the mark and a";
}

TEST_F(Program, CtrlCStopsARun) {
  const Finished done =
      pare(fmt::format(
               "run e.yaml --out out --set 'data={{path: \"{}/experiments/data/sonar.csv\", target: class}}' "
               "--set methods.m.strategy=random --set budget.seconds=20 & "
               "until [ -d out ] || ! kill -0 $!; do sleep 0.01; done; kill -INT $!; wait $!; }}",
               PARE_SOURCE_DIR),
           "{");
  EXPECT_EQ(done.status, 130);
  EXPECT_THAT(done.err, testing::EndsWith("pare: interrupted\n"));
  EXPECT_FALSE(std::filesystem::exists("out/results.json"));
}

TEST_F(Program, CommandsAnswerOrNameTheMistake) {
  const std::vector<std::tuple<std::string, int, std::string>> calls{
      {"--help", 0, "pare check"},
      {"--version", 0, "pare "},
      {"run --help", 0, "--threads N"},
      {"list", 0, "balanced_accuracy"},
      {"list knn", 0, "k: 5"},
      {"check e.yaml", 0, "6 searches planned"},
      {"", 2, "pare run"},
      {"rn e.yaml", 2, "did you mean run?"},
      {"list forwrd", 2, "did you mean forward?"},
      {"list poisson", 2, "choices is like it"},
      {"run t.csv --target y --set 'ignore=[a..part, label]'", 2,
       "none is usable: set aside are a (ignored), b"},
      {"check e.yaml --set 'data.ignore=[a..y]' --set methods.m.features=1", 2, "none is usable"},
      {"run", 2, "EXPERIMENT.yaml"},
      {"run absent.yaml", 2, "absent.yaml"},
      {"run t.csv", 2, "--target must name"},
      {"run e.yaml --thread 2", 2, "did you mean --threads?"},
      {"run e.yaml --threads 0", 2, "--threads must be a whole number"},
      {"run e.yaml --out a --out b", 2, "twice"},
  };
  for (const auto& [arguments, status, words] : calls) {
    const Finished done = pare(arguments);
    EXPECT_EQ(done.status, status) << arguments;
    EXPECT_THAT(status == 0 ? done.out : done.err, HasSubstr(words));
  }
}

TEST_F(Program, TheDefaultExperimentTakesWeightsAndTheModelsParameters) {
  EXPECT_THAT(pare("init t.csv --target label --set model=knn --set model.k=3").out,
              HasSubstr("model: {name: knn, k: 3}"));
  EXPECT_THAT(pare("init t.csv --target label --set model.k=3").err, HasSubstr("not a parameter of auto"));
  EXPECT_THAT(pare("init t.csv --target site").out, HasSubstr("metric: log_loss"));
  EXPECT_THAT(pare("init t.csv --target label --set class_weight=balanced").out,
              testing::AllOf(HasSubstr("model: auto"), HasSubstr("class_weight: balanced")));
}

TEST_F(Program, NamesStayText) {
  write("t.csv",
        "=1+\xC2\x9B"
        "2J" +
            sample_table(60, 1));
  const Finished done = pare(R"(run e.yaml --out out --set methods.m.strategy=all --set 'data.name="@d\e"')");
  EXPECT_THAT(done.out, testing::AllOf(HasSubstr("@d\\x1b"), testing::Not(HasSubstr("\xC2\x9B")),
                                       testing::Not(HasSubstr("\x1b"))));
  const auto row = cells("out/summary.csv").at(1);
  EXPECT_EQ(row.front(), "'@d\x1b");
  EXPECT_THAT(row.at(11), testing::StartsWith("'=1+"));
  EXPECT_EQ(results_in("out")["features"][0],
            "=1+\xC2\x9B"
            "2Ja");
}

TEST(UserText, OnlyHarmfulTextIsChanged) {
  EXPECT_EQ(printable("größe 温度"), "größe 温度");
  EXPECT_EQ(printable("a\n\xc2\x9b\xff"), R"(a\x0a\xc2\x9b\xff)");
  std::ostringstream out;
  CsvWriter(out).row("-1", "-1+2", " =A1", "a,\"b\"", -0.5, std::nan(""), 7);
  EXPECT_EQ(out.str(), "-1,'-1+2,' =A1,\"a,\"\"b\"\"\",-0.5,,7\n");
}

}  // namespace
}  // namespace pare::test
