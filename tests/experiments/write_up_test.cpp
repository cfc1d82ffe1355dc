#include <nlohmann/json.hpp>

#include "experiments/report/methods_paragraph.hpp"
#include "experiments/report/references.hpp"
#include "tests/experiments/workspace.hpp"

namespace pare::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

void expect_phrases(const std::string& text, const std::vector<std::string>& phrases) {
  for (const std::string& phrase : phrases) EXPECT_THAT(text, HasSubstr(phrase));
}

TEST(Citations, LeaveOutRemarksAndOptionsThatAreOff) {
  References references;
  EXPECT_EQ(references.cite("the colony of Kay (2005), Bees, and more; the move is pare's own"),
            " (Kay, 2005)");
  EXPECT_EQ(
      references.cite(
          "le Roy and Ash (1971), One; floating, Pu, No and Ki (1994), Two; early dropping, Bo (2019), Three",
          {{"floating", "true"}, {"early_dropping", "false"}}),
      " (le Roy and Ash, 1971; Pu et al., 1994)");
  EXPECT_EQ(references.cite("our handbook"), " (our handbook)");
  EXPECT_THAT(references.list(), ElementsAre("Kay (2005). Bees, and more.", "le Roy and Ash (1971). One.",
                                             "Pu, No and Ki (1994). Two."));
}

template <class Kind>
void expect_clean_citations() {
  for (const auto& [name, entry] : Registry<Kind>::entries()) {
    if (entry.about.source.empty()) continue;
    EXPECT_THAT(References().cite(entry.about.source),
                testing::MatchesRegex(R"( \(((le )?[A-Z][^,;()]*, [0-9]{4}(; )?)+\))"))
        << name;
  }
}

TEST(Citations, ReadEverySourceInTheRegistry) {
  expect_clean_citations<Strategy>();
  expect_clean_citations<Filter>();
  expect_clean_citations<Model>();
  expect_clean_citations<Extractor>();
  expect_clean_citations<Preprocessor>();
  expect_clean_citations<Metric>();
}

class WriteUp : public Workspace {
 protected:
  /// Runs e.yaml, and gives the paragraph as it is written from the store.
  static std::string paragraph(const std::string& settings) {
    const Finished done = pare("run e.yaml --out out " + settings);
    EXPECT_EQ(done.status, 0) << done.err;
    return methods_paragraph(load_results("out")).text;
  }

  /// Sites whose names are neither in order nor harmless, the first with a row that has no target.
  static void write_sites() {
    const std::array sites{"=Zug_1", "A&E--<b>", "007"};
    std::string table = "a,b,site,scan,y\n0,0,=Zug_1,p0-0,\n";
    for (int i = 0; i < 30; ++i)
      table += fmt::format("{},{},{},p{}-{},{}\n", std::sin(i), std::cos(3 * i), sites[i / 10], 9 - i / 10, i,
                           std::sin(i) + i % 3);
    write("t.csv", table);
    write("e.yaml", "{data: {path: t.csv, target: y, include: [a, b]}, methods: {m: {strategy: forward}}}");
  }

  /// What splits.csv says was held out with the row of that number.
  static std::string held_out_with(const std::string& row) {
    const auto lines = cells("out/splits.csv");
    return std::ranges::find(lines, row, [](const auto& line) { return line[2]; })->back();
  }
};

TEST_F(WriteUp, TellsWhatWasRun) {
  expect_phrases(
      paragraph("--set seed=17 --set 'data.ignore=[part, y]' --set data.groups=site --set 'model={name: knn, "
                "k: 3}' "
                "--set 'cv={search: {folds: 2}, test: {folds: 3, repeats: 2}}' --set metric=accuracy --set "
                "control=m "
                "--set 'methods.m={strategy: {name: forward, floating: true}, features: {max: 3}, keep: [c], "
                "runs: 2}' "
                "--set 'methods.f={strategy: rank, scorer: pearson, features: 2, scale: minmax}'"),
      {"60 rows, in 6 groups by “site”, and 5 candidate features", "“up” as the positive class",
       "Categorical features (1)",
       ("“m” selected up to 3 features by sequential forward selection (Whitney, 1971; Pudil et al., 1994) "
        "with floating = true, guided by the model; the selection always included “c”; numeric features were "
        "standardised and each search was run 2 times."),
       ("“f” selected 2 features by ranking (Guyon and Elisseeff, 2003), guided by Pearson's correlation "
        "(Pearson, 1895); numeric features were scaled to the unit interval."),
       "In every method, predictions came from k-nearest neighbours (Cover and Hart, 1967) with k = 3.",
       "measured by accuracy",
       "it did so by stratified 2-fold cross-validation, keeping the rows of a group together",
       "estimated by stratified 3-fold cross-validation, repeated 2 times", "compared with “m”",
       ("pare " PARE_VERSION " and the random seed 17")});
  const std::string names = listed(load_results("out").selected("f"), 2);
  expect_phrases(read("out/summary.md"),
                 {"- Method “f”, 2 features: " + names + ".", "- Cover and Hart (1967). Nearest"});
  expect_phrases(read("out/summary.tex"),
                 {"\\item Method “f”, 2 features: " + names + ".", "the random seed 17"});
}

TEST_F(WriteUp, ClaimsNoTestWithoutOne) {
  const std::string text = paragraph(
      "--set cv.test=none --set 'methods.m={strategy: ga, budget: {evaluations: 50}, sweep: {population: "
      "[10, 40]}}'");
  expect_phrases(text, {"“m”, in 2 variants,", "population = 10 or 40", "limited to 50 evaluations",
                        "No rows were held out"});
  EXPECT_THAT(text, Not(testing::ContainsRegex("new rows|t-test|bootstrap|missing")));
}

TEST_F(WriteUp, NamesTheDataSetsThatDiffer) {
  write("u.csv", sample_table(40, 2));
  write("e.yaml",
        "{data: [{path: t.csv, target: label, ignore: [y]}, {path: u.csv, target: y, ignore: [label]}], "
        "model: ridge, methods: {m: {}, n: {strategy: rank}}}");
  expect_phrases(paragraph(""),
                 {"For “t”, the data comprised 60 rows", "For “u”, the data comprised 40 rows",
                  ". The method “m” kept every feature.",
                  "For “u”, performance was measured by the root mean squared error", "Friedman's test"});
}

TEST_F(WriteUp, TellsOfOldResultsOnlyWhatTheyHold) {
  const std::string text = methods_paragraph(load_results(PARE_SOURCE_DIR "/tests/fixtures/results-1")).text;
  expect_phrases(text, {"40 rows", "pare 0.1.0 and the random seed 0", "balanced accuracy", "(Whitney, 1971)",
                        "come from the 30 training rows"});
  EXPECT_THAT(text, Not(testing::ContainsRegex("standardised|default values")));
}

TEST_F(WriteUp, DescribesComponentsThatTheRegistryLacks) {
  paragraph("");
  const Results results = load_results("out");
  StudyRecord study = *results.study;
  MethodProtocol& protocol = study.datasets[0].methods[0].protocol;
  protocol.strategy = {.name = "mine", .source = "Doe (2020), Mine"};
  protocol.model = {.name = "SVC", .foreign = true, .arguments = {{"python", "SVC(C=2)"}}};
  const std::string text = methods_paragraph(summarise(study, *results.records)).text;
  expect_phrases(text,
                 {"by the strategy mine (Doe, 2020)", "the Python model SVC(C=2)", "without imputation"});
  EXPECT_THAT(text, Not(HasSubstr("standardised")));
}

TEST_F(WriteUp, SaysSoIfNothingWasFound) {
  const std::string text = paragraph("--set 'data.ignore=[a, b, site, part, y]' --set 'methods.all={}'");
  EXPECT_THAT(text, HasSubstr("No features were found"));
  EXPECT_THAT(read("out/summary.tex"), HasSubstr("Recommendation: no features were found."));
  EXPECT_THAT(read("out/curves.csv"), Not(HasSubstr("(recommendation)")));
}

TEST_F(WriteUp, NamesTheSiteOfEachSplit) {
  write_sites();
  for (const char* settings : {"--set 'cv.test={column: site}'",
                               "--set cv.test=loo --set data.groups=site --set 'cv.search={folds: 2}'"}) {
    paragraph(fmt::format("--set data.ignore=scan {}", settings));
    EXPECT_THAT((std::vector{held_out_with("11"), held_out_with("12"), held_out_with("31")}),
                ElementsAre("'=Zug_1", "A&E--<b>", "007"));
    const auto folds = nlohmann::json::parse(read("out/results.json"))["datasets"][0]["methods"][0]["folds"];
    for (const char* file : {"out/folds.csv", "out/predictions.csv", "out/trace.csv"}) {
      const auto lines = cells(file);
      EXPECT_EQ(lines[0].back(), "held_out");
      EXPECT_THAT(lines[1].back(), testing::EndsWith(folds[0]["held_out"].get<std::string>()));
    }
    expect_phrases(read("out/summary.md"), {"each held-out value of site", R"(| A\&E--\<b\> | 10 |)"});
    EXPECT_THAT(read("out/summary.tex"), HasSubstr(R"(A\&E-{}-\textless{}b\textgreater{} & 10 &)"));
  }
}

TEST_F(WriteUp, NamesGroupsByTheirPatternAndShuffledFoldsNotAtAll) {
  write_sites();
  const std::string groups =
      "--set data.ignore=site --set 'data.groups={column: scan, pattern: \"(.*)-\"}' --set "
      "'cv.search={folds: 2}' ";
  paragraph(groups + "--set cv.test=loo");
  EXPECT_EQ(held_out_with("12"), "p8");
  paragraph(groups + "--set 'cv.test={folds: 3}'");
  EXPECT_EQ(cells("out/splits.csv")[0].back(), "role");
}

}  // namespace
}  // namespace pare::test
