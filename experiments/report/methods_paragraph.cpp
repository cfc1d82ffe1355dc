// The paragraph goes through kTopics in order. To say something more, add a topic there.

#include "experiments/report/methods_paragraph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "experiments/report/advice.hpp"
#include "experiments/report/method_clauses.hpp"
#include "framework/data/target_encoding.hpp"

namespace pare::report {
namespace {

/// What a topic writes about.
struct Subject {
  const StudyRecord& study;
  const DataOutcome& outcome;
  const DataSummary& data;
  References& references;
};

std::string target_clause(const DataSummary& data) {
  constexpr int kMostNamed = 6;
  const std::string target = quoted_series({data.targets.front().name});
  std::vector<std::string> outputs = data.outputs();
  switch (data.task) {
    case Task::kRegression:
      return "the task was regression of " + quoted_series(outputs);
    case Task::kSurvival:
      return fmt::format(
          "the outcome was the right-censored time {}, with {} ({} = {}; other rows were censored)", target,
          counted(std::ranges::count(data.targets.back().values, 1), "event"),
          quoted_series({data.targets.back().name}), quoted_series({data.reading.event}));
    case Task::kClassification:
      break;
  }
  std::string task = fmt::format("the task was classification of {} into {}", target,
                                 counted(size_of(outputs), "class", "classes"));
  if (size_of(outputs) > kMostNamed) return task;
  const std::string positive =
      outputs.size() == 2 ? ", with " + quoted_series({outputs.back()}) + " as the positive class" : "";
  for (int label = 0; label < size_of(outputs); ++label) {
    outputs[label] =
        fmt::format("{} of {}", counted(std::ranges::count(data.targets.front().values, label), "row"),
                    quoted_series({outputs[label]}));
  }
  return fmt::format("{} ({}){}", task, in_series(outputs), positive);
}

/// " by “site”" if a column was set aside for that reason.
std::string by_column(const DataSummary& data, std::string_view reason) {
  const auto column = std::ranges::find(data.reading.set_aside, reason, &input::SetAside::reason);
  return column == data.reading.set_aside.end() ? "" : " by " + quoted_series({column->column});
}

Clauses on_data(const Subject& subject) {
  const DataSummary& data = subject.data;
  const std::string groups = data.protocol.groups == 0
                                 ? ""
                                 : fmt::format(", in {}{},", counted(data.protocol.groups, "group"),
                                               by_column(data, "the group column"));
  Clauses clauses{fmt::format("the data comprised {}{} and {}; {}", counted(data.rows(), "row"), groups,
                              counted(size_of(data.features), "candidate feature"), target_clause(data))};
  if (!data.row_weights.empty())
    clauses.push_back(
        fmt::format("rows were weighted{} in training and in scoring", by_column(data, "the weights")));
  return clauses;
}

Clauses on_encoding(const Subject& subject) {
  const DataProtocol& protocol = subject.data.protocol;
  const bool foreign = std::ranges::any_of(subject.data.methods, [](const MethodSummary& method) {
    return method.protocol.model.foreign || method.protocol.scorer.foreign;
  });
  if (!protocol.recorded()) return {};
  Clauses clauses;
  if (protocol.incomplete > 0) {
    clauses.push_back(fmt::format(
        "values were missing in {}; a missing number was replaced by the median of the training rows and "
        "flagged by an indicator{}",
        counted(protocol.incomplete, "feature"),
        protocol.categorical > 0 ? ", and any missing category formed a level of its own" : ""));
  }
  if (protocol.categorical > 0) {
    clauses.push_back(fmt::format(
        "categorical features ({}) were coded as indicators{}", with_commas(protocol.categorical),
        protocol.many_levelled == 0
            ? ""
            : fmt::format(
                  ", or by cross-fitted target means{} where the training rows had over {} levels",
                  subject.references.cite("Micci-Barreca (2001), A preprocessing scheme for high-cardinality "
                                          "categorical attributes in classification and prediction problems"),
                  kMostIndicators)));
  }
  if (foreign) {
    for (std::string& clause : clauses) clause.insert(0, "for pare's own components, ");
    clauses.emplace_back(
        "estimators from Python received their columns without imputation, coding or scaling by pare");
  }
  return clauses;
}

Clauses on_methods(const Subject& subject) { return method_clauses(subject.outcome, subject.references); }

Clauses on_chosen_models(const Subject& subject) {
  std::set<std::string> names;
  for (const MethodOutcome& method : subject.outcome.methods) {
    for (const JobRecord* search : method.searches()) {
      const SettingWords& words = search->selection.setting_words;
      if (words.contains("model")) names.insert(words.at("model"));
    }
  }
  if (names.empty()) return {};
  std::vector<std::string> models;
  models.reserve(names.size());
  for (const std::string& name : names)
    models.push_back(component_prose({ComponentUse::named<Model>(name)}, "model", subject.references));
  return {fmt::format(
      "for the automatic choice, each search compared several models on its own training rows{}; those "
      "chosen were {}",
      subject.data.task == Task::kClassification ? ", on which it also calibrated the probabilities"
      : subject.data.task == Task::kSurvival     ? ", on which it also calibrated the slope of the risks"
                                                 : "",
      in_series(models))};
}

std::string averaging_clause(const DataOutcome& outcome) {
  const DataSummary& data = *outcome.data;
  if (data.pooled) return ", and the score was computed once on the pooled predictions";
  if (data.test_splits.size() == 1 || outcome.methods.empty()) return "";
  const auto undefined = std::ranges::count_if(outcome.methods.front().test_scores,
                                               [](double score) { return std::isnan(score); });
  return fmt::format(
      ", and the scores of the {} splits were averaged{}", with_commas(size_of(data.test_splits)),
      undefined == 0 ? "" : fmt::format(", except for {} on which the metric was undefined", undefined));
}

Clauses on_validation(const Subject& subject) {
  const DataSummary& data = subject.data;
  const bool recorded = data.protocol.recorded();
  Clauses clauses{
      "performance was measured by " + component_prose({data.protocol.metric}, "metric", subject.references),
      "wherever a search compared subsets, sizes or parameters of a model, it did so by " +
          (recorded ? data.protocol.search : fmt::format("splits ({})", data.search_rule)) +
          (subject.outcome.tested() ? ", within its training rows" : "")};
  if (!subject.outcome.tested()) {
    clauses.emplace_back(
        "no rows were held out, so the scores are those that guided the searches, and are optimistic");
    return clauses;
  }
  clauses.push_back(fmt::format(
      "performance on new rows was estimated by {}; preprocessing, selection and fitting used the training "
      "rows {}alone{}",
      recorded ? data.protocol.test : fmt::format("test splits ({})", data.test_rule),
      data.test_splits.size() > 1 ? "of each split " : "", averaging_clause(subject.outcome)));
  return clauses;
}

Clauses on_final_selection(const Subject& subject) {
  const DataSummary& data = subject.data;
  Clauses clauses{data.holds_back ? fmt::format("the reported selections come from the {}",
                                                counted(size_of(data.trained_rows()), "training row"))
                                  : "the reported selections come from a final search on all rows"};
  if (std::ranges::any_of(data.methods, [](const MethodSummary& method) { return method.runs > 1; })) {
    clauses.push_back(fmt::format("of several runs, the selection with the best search score is reported{}",
                                  subject.outcome.tested() ? ", and the held-out scores are averaged" : ""));
  }
  std::vector<std::string> unfinished;
  unfinished.reserve(subject.outcome.unfinished.size());
  for (const auto& [name, reason] : subject.outcome.unfinished) unfinished.push_back(name);
  if (!unfinished.empty()) clauses.push_back("no result was obtained for " + quoted_series(unfinished));
  return clauses;
}

Clauses on_tests(const Subject& subject) {
  const DataOutcome& outcome = subject.outcome;
  if (std::ranges::none_of(outcome.comparisons,
                           [](const Comparison& pair) { return pair.difference.testable(); }))
    return {};
  References& references = subject.references;
  const std::string& control = subject.study.control;
  return {fmt::format(
      "methods were compared {} by a t-test {}, with a variance correction adapted from the corrected "
      "resampled t-test{}{}",
      control.empty() ? "in pairs" : "with " + quoted_series({control}),
      outcome.compared_over_rows() ? "on a jackknife of the test rows" : "over the test splits",
      references.cite("Nadeau and Bengio (2003), Inference for the generalization error"),
      outcome.comparisons.size() > 1
          ? ", and p-values were adjusted for multiple comparisons" +
                references.cite("Holm (1979), A simple sequentially rejective multiple test procedure")
          : "")};
}

Clauses on_chance(const Subject& subject) {
  if (subject.data.permutations == 0) return {};
  return {fmt::format(
      "each method was tested against chance by repeating its whole evaluation on {} of the outcome{}{}",
      counted(subject.data.permutations, "permutation"),
      subject.data.groups.empty() ? "" : " that respected the groups",
      subject.references.cite(
          "Ojala and Garriga (2010), Permutation tests for studying classifier performance"))};
}

Clauses on_survival(const Subject& subject) {
  if (subject.data.task != Task::kSurvival) return {};
  return {
      "random splits were stratified by event, and the Cox likelihood took Efron's approximation for tied "
      "times",
      "the lasso, the elastic net and boosting, where used, minimised the Cox loss, while components that "
      "are made for a numeric outcome, such as least squares, were given each row's log-rank score"};
}

Clauses on_recommendation(const Subject& subject) {
  if (!has_advice(subject.outcome)) return {};
  const std::string bootstrap = subject.references.cite(
      "Tsamardinos, Greasidou and Borboudakis (2018), Bootstrapping the out-of-sample predictions for "
      "efficient and accurate cross-validation");
  Clauses clauses{fmt::format(
      "among the methods' selections and their shorter versions, the shortest with a held-out score close to "
      "the best (at most {} from it) was picked, and its score was corrected for that pick by a bootstrap{}",
      tolerance_text(subject.data), bootstrap)};
  if (subject.outcome.recommendation->features.empty())
    clauses.emplace_back("no features were found that could be shown to predict better than none");
  return clauses;
}

constexpr std::array kTopics{on_data,       on_encoding,      on_methods,         on_chosen_models,
                             on_validation, on_survival,      on_final_selection, on_tests,
                             on_chance,     on_recommendation};

/// Each clause once, with the data sets that it holds for unless those are all.
Clauses across_data(const Results& results, Clauses (*topic)(const Subject&), References& references) {
  Clauses clauses;
  std::map<std::string, std::vector<std::string>> holds_for;
  for (const DataOutcome& outcome : results.datasets) {
    for (const std::string& clause : topic({*results.study, outcome, *outcome.data, references})) {
      if (!holds_for.contains(clause)) clauses.push_back(clause);
      holds_for[clause].push_back(outcome.data->name);
    }
  }
  for (std::string& clause : clauses) {
    const std::vector<std::string>& names = holds_for.at(clause);
    if (names.size() < results.datasets.size())
      clause = fmt::format("for {}, {}", quoted_series(names), clause);
  }
  return clauses;
}

Clauses on_study(const Results& results, References& references) {
  const StudyRecord& study = *results.study;
  Clauses clauses;
  if (results.overall) {
    clauses.push_back(
        "across the data sets, the methods were ranked and compared by Friedman's test, Nemenyi's critical "
        "difference and Wilcoxon's signed-rank test with Holm's correction" +
        references.cite("Demšar (2006), Statistical comparisons of classifiers over multiple data sets"));
  }
  clauses.push_back(fmt::format(
      "the analysis was run with pare {}{}{}", study.version,
      study.seed.empty() ? "" : " and the random seed " + study.seed,
      study.version == PARE_VERSION ? "" : ", and its results were summarised with pare " PARE_VERSION));
  if (study.datasets.front().protocol.recorded()) {
    clauses.emplace_back("parameters that are not given here had their default values");
  } else if (!study.experiment.empty()) {
    clauses.emplace_back("the sizes and the other settings are given in the file experiment.yaml");
  }
  return clauses;
}

}  // namespace

MethodsParagraph methods_paragraph(const Results& results) {
  References references;
  Clauses clauses;
  for (const auto topic : kTopics) clauses.append_range(across_data(results, topic, references));
  clauses.append_range(on_study(results, references));
  for (std::string& clause : clauses) clause.front() = static_cast<char>(std::toupper(clause.front()));
  return {fmt::format("{}.", fmt::join(clauses, ". ")), references.list()};
}

}  // namespace pare::report
