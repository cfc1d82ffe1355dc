// Survival, empty selections and shuffles of the target, from the file to the results.

#include <nlohmann/json.hpp>

#include "experiments/study/compare.hpp"
#include "experiments/study/risk_groups.hpp"
#include "tests/experiments/workspace.hpp"

namespace pare::test {
namespace {

using testing::HasSubstr;

class Biomarkers : public Workspace {
 protected:
  /// Writes s.csv, in which x1 raises the risk. The event column has that name, and those words for 0 and 1.
  static void write_survival(const std::string& event, const std::array<std::string, 2>& words) {
    const Dataset data = planted(90, 3, {1}, kSurvival, 1);
    std::string text = fmt::format("x0,x1,x2,os_days,{}\n", event);
    for (int i = 0; i < data.rows(); ++i) {
      text += fmt::format("{},{},{},{},{}\n", data.features[0].values[i], data.features[1].values[i],
                          data.features[2].values[i], data.targets[0].values[i],
                          words.at(static_cast<int>(data.targets[1].values[i])));
    }
    write("s.csv", text);
    write("s.yaml", fmt::format("{{data: {{path: s.csv, target: {{time: os_days, event: {}}}}}, "
                                "methods: {{m: {{strategy: forward, features: 1}}}}}}",
                                event));
  }

  static nlohmann::json method_in(const std::string& folder) {
    return nlohmann::json::parse(read(folder + "/results.json"))["datasets"][0]["methods"][0];
  }

  static Results results_of(Dataset data, const Study& study, Roles roles = {}) {
    for (const Column& target : data.targets) {
      roles.target.push_back(target.name);
      data.features.push_back(target);
    }
    roles.task = data.task;
    return compare(Data{.table = table_of(std::move(data.features)), .roles = roles}, study);
  }

  static double p_chance(Dataset data, Roles roles = {}, const std::optional<SplitSpec>& test = {}) {
    const Study study{.methods = {{.label = "m", .strategy = "rank", .scorer = "pearson", .features = {2}}},
                      .test = test,
                      .permutations = 19};
    return results_of(std::move(data), study, std::move(roles)).method("m").p_chance;
  }
};

TEST_F(Biomarkers, EveryPlainCodingOfEventsGivesTheSameResultAndScoresNewRows) {
  std::set<std::string> outputs;
  for (const std::array<std::string, 2>& words :
       std::vector<std::array<std::string, 2>>{{"0", "1"},
                                               {"FALSE", "TRUE"},
                                               {"no", "yes"},
                                               {"Alive", "Dead"},
                                               {"0:LIVING", "1:DECEASED"},
                                               {"no event", "event"}}) {
    write_survival("status", words);
    const Finished run = pare("run s.yaml --out out --fresh");
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_GT(method_in("out")["final"]["hazard_ratios"]["x1"], 3);
    const Finished applied = pare("apply out s.csv --predict");
    EXPECT_THAT(applied.out, testing::StartsWith("risk\n"));
    EXPECT_THAT(applied.err, HasSubstr("concordance 0.9"));
    outputs.insert(applied.out + applied.err);
  }
  EXPECT_EQ(outputs.size(), 1);
}

TEST_F(Biomarkers, ADoubtfulCodingOfEventsIsAskedAboutAndTheAnswerIsKept) {
  for (const auto& [name, none, event] :
       {std::tuple("status", "1", "2"), {"censored", "1", "0"}, {"status", "A", "B"}}) {
    write_survival(name, {none, event});
    EXPECT_THAT(pare("run s.yaml --out out").err, HasSubstr("positive must say which value"));
    ASSERT_EQ(pare(fmt::format("run s.yaml --out out --set data.positive={}", event)).status, 0);
    ASSERT_EQ(pare("run out/experiment.yaml --out again").status, 0);
    EXPECT_GT(method_in("again")["test"]["mean"], 0.85);
    EXPECT_EQ(method_in("again")["test"], method_in("out")["test"]);
  }
}

TEST_F(Biomarkers, ATimeBesideItsEventIsNotSilentlyRegressed) {
  write_survival("status", {"0", "1"});
  EXPECT_THAT(pare("check s.csv --target os_days").err, HasSubstr("{time: os_days, event: status}"));
  EXPECT_THAT(pare("check s.csv --target os_days --event status").out, HasSubstr("concordance"));
  EXPECT_THAT(pare("check s.csv --target os_days --set task=regression").out, HasSubstr("rmse"));
  EXPECT_THAT(pare("check s.csv --target x0 --event status").err, HasSubstr("no negative time"));
  EXPECT_THAT(pare("check s.yaml --set model=knn").err, HasSubstr("must suit survival"));
  write("rival.csv", "x,dtime,status\n1,5,0\n2,6.5,1\n4,7,2\n");
  EXPECT_THAT(pare("check rival.csv --target dtime").err, HasSubstr("add --event status"));
}

TEST_F(Biomarkers, SwappedColumnsAndALackOfEventsAreNamed) {
  write_survival("status", {"0", "1"});
  EXPECT_THAT(pare("check s.csv --target status --event os_days").err, HasSubstr("looks swapped"));
  write_survival("status", {"0", "0"});
  EXPECT_THAT(pare("check s.yaml").err, HasSubstr("must have an event"));
  EXPECT_THAT(pare("check s.yaml --set data.positive=0").err, HasSubstr("must have an event"));
}

TEST_F(Biomarkers, RiskGroupsAreThirdsWithKaplanMeierCurvesInOrder) {
  const Study study{.methods = {{.label = "m"}}, .test = SplitSpec::folds(3)};
  const Results results = results_of(planted(90, 3, {1}, kSurvival, 1), study);
  const std::vector<SurvivalCurve> curves = risk_groups(*results.datasets[0].data, results.method("m"));
  ASSERT_EQ(curves.size(), 3);
  double later = HUGE_VAL;
  for (const SurvivalCurve& curve : curves) {
    EXPECT_EQ(curve.rows, 30);
    const double median =
        std::ranges::find_if(curve.steps, [](const auto& step) { return step.survival <= 0.5; })->time;
    EXPECT_LT(median, std::exchange(later, median));
  }
}

TEST_F(Biomarkers, AKaplanMeierCurveAgreesWithSurvfit) {
  DataSummary data{
      .task = Task::kSurvival, .targets = {{"time"}, {"event"}}, .test_splits = {{30, sequence(30)}}};
  for (int i = 1; i <= 30; ++i) {
    data.targets[0].values.own().push_back(i * 7 % 11 + 1);
    data.targets[1].values.own().push_back(i % 4 == 0 ? 0 : 1);
  }
  const JobRecord record{.predictions = Vector::Zero(30)};
  const std::vector<SurvivalCurve> curves = risk_groups(data, {.splits = {&record}, .finals = {&record}});
  ASSERT_EQ(curves.size(), 1);
  EXPECT_NEAR(curves[0].steps[3].survival, 0.7973333333, 1e-9);
  EXPECT_NEAR(curves[0].steps[4].survival, 0.7248484848, 1e-9);
}

TEST_F(Biomarkers, AnEmptySelectionIsSaidAndStillPredicts) {
  write("n.yaml",
        "{data: {path: t.csv, target: label, ignore: [a, b, y, colour, site, part]}, model: logistic, "
        "methods: {m: {strategy: discover, extract: pca}, other: {strategy: ipss}}}");
  const Finished run = pare("run n.yaml --out out");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("m found nothing at a false discovery rate of 10%"));
  EXPECT_THAT(run.out, HasSubstr("keep no features"));
  EXPECT_EQ(read("out/selected.txt"), "");
  write("guesses.csv", pare("apply out t.csv --method m --predict").out);
  write("advised.csv", pare("apply out t.csv --predict").out);
  const auto guesses = cells("guesses.csv");
  ASSERT_EQ(guesses.size(), 61);
  EXPECT_EQ(guesses[1], guesses[60]);
  EXPECT_NEAR(std::stod(guesses[1][1]), std::stod(cells("advised.csv")[1][1]), 1e-12);
  EXPECT_EQ(pare("report out").out, run.out);
}

TEST_F(Biomarkers, QValuesReachEveryOutput) {
  write("q.yaml", "{data: {path: t.csv, target: y, ignore: [label]}, methods: {m: {strategy: discover}}}");
  const Finished run = pare("run q.yaml --out out");
  EXPECT_THAT(run.out, HasSubstr("m found 2 features at a false discovery rate of 10%"));
  EXPECT_EQ(method_in("out")["final"]["q_values"]["a"], 0.005);
  EXPECT_THAT(cells("out/evidence.csv")[1], testing::IsSupersetOf({"m", "a", "1", "0.005"}));
  EXPECT_THAT(read("out/summary.tex"), HasSubstr("a & 0.005"));
  EXPECT_THAT(pare("run q.yaml --out out --set methods.m.features=4").out,
              testing::AllOf(HasSubstr("did not pass"), testing::Not(HasSubstr("found 4"))));
}

TEST_F(Biomarkers, ShufflesTellSignalFromNoiseForEveryTaskAndSplit) {
  for (const int classes : {0, 2, kSurvival})
    EXPECT_DOUBLE_EQ(p_chance(planted(60, 10, {0, 1}, classes, 1)), 0.05);
  for (const SplitSpec& test : {SplitSpec::leave_one_out(), SplitSpec::holdout(0.4), SplitSpec::by_time(2)})
    EXPECT_LE(p_chance(planted(60, 10, {0, 1}, 0, 2), {}, test), 0.1) << test.described();
  double sum = 0;
  for (int seed = 0; seed < 20; ++seed) sum += p_chance(planted(40, 10, {}, 0, seed));
  EXPECT_NEAR(sum / 20, 0.525, 0.2);
}

TEST_F(Biomarkers, ShufflesStayWithinSitesThatDifferInTargetAndFeatures) {
  int alarms = 0;
  for (int seed = 0; seed < 10; ++seed) {
    Dataset data = planted(91, 4, {}, 0, seed, 1);
    std::vector<double> sites;
    for (int site = 0; site < 7; ++site) sites.resize(sites.size() + 10 + site, site);
    for (int i = 0; i < 91; ++i) {
      data.features[0].values.own()[i] += 3 * sites[i];
      data.targets[0].values.own()[i] += sites[i];
    }
    EXPECT_DOUBLE_EQ(p_chance(data), 0.05);
    data.features.push_back({"site", sites, {}});
    alarms += p_chance(data, {.grouping = {.column = "site"}}) <= 0.05 ? 1 : 0;
  }
  EXPECT_LE(alarms, 2);
}

TEST_F(Biomarkers, ShufflesAreShardedAndMoreOfThemReuseTheFirst) {
  write("p.yaml",
        "{data: {path: t.csv, target: y, ignore: [label]}, permutations: 9, methods: {m: {strategy: forward, "
        "features: 2}}}");
  ASSERT_EQ(pare("run p.yaml --out whole").status, 0);
  ASSERT_EQ(pare("run p.yaml --out parts --set permutations=4").status, 0);
  const auto stamps = [] {
    std::map<std::filesystem::path, std::filesystem::file_time_type> all;
    for (const auto& file : std::filesystem::directory_iterator("parts/store")) {
      if (file.path().extension() == ".record") all[file.path()] = file.last_write_time();
    }
    return all;
  };
  const auto before = stamps();
  for (const char* shard : {"0/2", "1/2"})
    ASSERT_EQ(pare(fmt::format("run p.yaml --out parts --shard {}", shard)).status, 0);
  EXPECT_THAT(pare("report parts").out, HasSubstr("of 9 shuffles of the target, 0 scored at least as well"));
  EXPECT_EQ(method_in("parts")["test"], method_in("whole")["test"]);
  EXPECT_THAT(stamps(), testing::AllOf(testing::IsSupersetOf(before), testing::SizeIs(before.size() + 5)));
  EXPECT_THAT(pare("check p.yaml --set cv.test=none").err, HasSubstr("needs held-out rows"));
}

}  // namespace
}  // namespace pare::test
