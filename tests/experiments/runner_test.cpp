#include "experiments/study/runner.hpp"
#include "experiments/study/describe.hpp"
#include "experiments/study/outcome.hpp"
#include "framework/core/parallel.hpp"
#include "tests/experiments/workspace.hpp"

namespace pare::test {
namespace {

using Running = Workspace;

std::vector<JobRecord> records_of(const Plan& plan, int threads = 2) {
  const StudyRecord study = describe(plan);
  const Context context{.threads = threads};
  const FinishedJobs finished =
      context.run([&] { return run_jobs(plan, study, study.jobs(), *memory_store(), context); });
  if (finished.trouble) std::rethrow_exception(finished.trouble);
  return finished.records;
}

void expect_same_search(const JobRecord& a, const JobRecord& b) {
  EXPECT_EQ(a.selection.features, b.selection.features);
  EXPECT_EQ(a.selection.search_score, b.selection.search_score);
  EXPECT_EQ(a.selection.evaluations, b.selection.evaluations);
}

TEST_F(Running, AJobDependsOnItsIdentityAlone) {
  const Plan alone = plan({"methods={g: {strategy: ga}}", "budget.evaluations=6"});
  const Plan crowded =
      plan({"methods={p: {strategy: pso}, g: {strategy: ga}}", "budget.evaluations=6", "data.name=other"});
  const auto few = records_of(alone, 1);
  const auto many = records_of(crowded, 7);
  ASSERT_EQ(many.size(), 12);
  for (int i = 0; i < 6; ++i) {
    expect_same_search(few[i], many[6 + i]);
    EXPECT_EQ(few[i].predicted(), many[6 + i].predicted());
  }
  EXPECT_NE(plan({"seed=1"}).datasets[0].test_splits[0].validation,
            alone.datasets[0].test_splits[0].validation);
}

/// A method for each entry of the registry.
std::vector<std::string> a_method_for_each_component() {
  std::vector<std::string> methods;
  for (const std::string& name : Registry<Strategy>::names()) methods.push_back("strategy: " + name);
  for (const std::string& name : Registry<Filter>::names())
    methods.push_back("strategy: rank, keep: a, scorer: " + name);
  for (const std::string& name : Registry<Model>::names())
    methods.push_back("strategy: embedded, size_rule: one_se, model: " + name);
  for (const std::string& name : Registry<Extractor>::names())
    methods.push_back("strategy: forward, extract: " + name);
  for (const std::string& name : Registry<Preprocessor>::names()) {
    const char* arguments = name == "savgol"                 ? "window: 3"
                            : name == "log" || name == "clr" ? "pseudocount: 10"
                                                             : "";
    methods.push_back(fmt::format("strategy: forward, preprocess: {{name: {}, {}}}", name, arguments));
  }
  return methods;
}

TEST_F(Running, HeldOutRowsNeverInfluenceASearchOrAFit) {
  const auto rows = cells("t.csv");
  const std::string positive = rows[1].back();
  std::string text;
  for (int i = 0; i < size_of(rows); ++i)
    text += fmt::format("{},{}\n", fmt::join(rows[i], ","),
                        i == 0 ? "days" : fmt::format("{:.1f}", 9 * std::exp(std::stod(rows[i][0]))));
  write("t.csv", text);
  for (const std::string& method : a_method_for_each_component()) {
    for (const std::string target : {"label", "y", "{time: days, event: label}"}) {
      const bool classes = target == "label";
      const std::vector<std::string> keys{classes         ? "data.ignore=[y, part, days]"
                                          : target == "y" ? "data.ignore=[label, part, days]"
                                                          : "data.ignore=[y, part]",
                                          "data.target=" + target,
                                          target == "y" ? "seed=0" : "data.positive=" + positive,
                                          "cv.test={holdout: 0.3}",
                                          "budget.evaluations=70",
                                          "methods.m={" + method + "}"};
      const std::string refusal = user_error_of([&] { plan(keys); });
      if (refusal.contains(", which is for ") || refusal.contains("must suit survival")) continue;
      Plan made = plan(keys);
      DataPlan& set = made.datasets[0];
      const Rows tested = set.test_splits[0].validation;
      const JobRecord before = run_job(made, {.split = 0}).record;
      for (const int row : Indices(tested).subspan(1)) {
        double& value = set.data.targets[0].values.own()[row];
        value = classes ? 1 - value : 1e6;
        for (Column& column : set.data.features)
          column.values.own()[row] = row % 3 == 0 ? NAN : (column.categorical() ? 0 : 1e6 * row);
      }
      const JobRecord after = run_job(made, {.split = 0}).record;
      SCOPED_TRACE(method);
      expect_same_search(before, after);
      EXPECT_EQ(before.selection.setting, after.selection.setting);
      EXPECT_EQ(before.predictions.row(0), after.predictions.row(0));
      EXPECT_NE(before.predictions, after.predictions);
    }
  }
}

TEST_F(Running, LeaveOneOutIsScoredOnPooledPredictions) {
  const Plan made = plan({"data.target=y", "data.ignore=label", "cv.test=loo", "methods.m.strategy=all"});
  const StudyRecord study = describe(made);
  const auto records = records_of(made);
  double squares = 0;
  for (const JobRecord& record : records) {
    if (record.id.split != kFinal)
      squares += std::pow(record.predicted()(0, 0) - study.datasets[0].targets[0].values[record.id.split], 2);
  }
  const MethodOutcome outcome = summarise(study, records).datasets[0].methods[0];
  EXPECT_NEAR(outcome.test_mean, std::sqrt(squares / 60), 1e-12);
  EXPECT_THAT(outcome.test_deviation, testing::IsNan());
}

TEST_F(Running, AnErrorInASearchPointsAtItsKey) {
  const Plan made = plan({"methods.m={strategy: ipls, features: 4}", "budget.evaluations=1"});
  EXPECT_THAT(user_error_of([&] { records_of(made); }),
              testing::MatchesRegex("command line: budget ended the search .* .method m."));
}

TEST_F(Running, LargeTablesRunOneJobAtATime) {
  Plan made = plan();
  EXPECT_GT(most_live_jobs(made), 1000);
  made.datasets[0].shape.columns = 2'000'000;
  EXPECT_EQ(most_live_jobs(made), 1);
}

}  // namespace
}  // namespace pare::test
