#include "experiments/report/advice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/report/score_format.hpp"
#include "experiments/report/tables.hpp"

namespace pare::report {
namespace {

std::string expectation(const DataOutcome& outcome, const Recommendation& advice) {
  const ScoreFormat score(outcome);
  return fmt::format("Expect {} {} on new rows{}.", outcome.data->metric->name(), score(advice.score),
                     advice.low < advice.high
                         ? fmt::format(" (95% interval {} to {})", score(advice.low), score(advice.high))
                     : std::isnan(advice.low) ? ", though the rows are too few to say how far off that may be"
                                              : "");
}

std::string against(const DataOutcome& outcome, const std::string& what, double theirs,
                    const Estimate& gain) {
  const ScoreFormat score(outcome);
  return fmt::format("Against {} ({}), that is {}{}.", what, score(theirs),
                     gain.value == 0 ? "level" : score.gain(gain.value),
                     score.interval(gain.value, gain.reach()));
}

std::string origin(const DataOutcome& outcome, const Recommendation& advice) {
  return fmt::format(
      "The list is from the method {}, and scored {} on held-out rows. Of {}, it is the shortest "
      "within {} of the best, {} with {}. The score to expect allows for the luck of that pick.",
      outcome.methods[advice.method].name, ScoreFormat(outcome)(advice.own_score),
      counted(advice.lists, "list"), tolerance_text(*outcome.data), ScoreFormat(outcome)(advice.best_score),
      counted(advice.best_length, "feature"));
}

std::string instability(const DataSummary& data, const Recommendation& advice) {
  std::vector<std::string> firm;
  for (int i = 0; i < size_of(advice.features); ++i) {
    if (advice.recurrence[i] >= Recommendation::kRecurring) firm.push_back(data.features[advice.features[i]]);
  }
  return fmt::format(
      "Another sample would give another list: on average, a test split chose only {:.0f}% of these "
      "features. {}",
      100 * mean_and_deviation(advice.recurrence).first,
      firm.empty() ? "None was chosen nearly every time."
                   : "Chosen nearly every time: " + listed(firm, 10) + ".");
}

std::string stand_ins(const DataSummary& data, const Recommendation& advice) {
  constexpr int kMostTold = 5;
  std::map<int, std::vector<std::string>> others;
  for (const StandIn& pair : advice.stand_ins) others[pair.selected].push_back(data.features[pair.other]);
  std::vector<std::string> parts;
  for (const auto& [feature, names] : others) {
    if (size_of(parts) < kMostTold)
      parts.push_back(fmt::format("{} with {}", data.features[feature],
                                  fmt::join(std::span(names).first(std::min(size_of(names), 2)), " or ")));
  }
  if (size_of(others) > kMostTold)
    parts.push_back(fmt::format("and {} more in results.json", size_of(others) - kMostTold));
  return fmt::format("Perhaps interchangeable, with correlations of 0.9 or more: {}.",
                     fmt::join(parts, "; "));
}

Advice nothing_found(const DataOutcome& outcome, const Recommendation& advice) {
  const ScoreFormat score(outcome);
  const Estimate& gain = advice.gain_over_none;
  return {"Recommendation: keep no features. No list was shown to predict better than none.",
          {},
          {"Without features, every row gets the same prediction. " + expectation(outcome, advice),
           fmt::format("The best of {} lists scored {}, but picking one is partly luck. Allowing for that, "
                       "it is {} than no features{}.",
                       advice.lists, score(advice.best_score), score.gain(gain.value),
                       score.interval(gain.value, gain.reach()))}};
}

}  // namespace

bool has_advice(const DataOutcome& outcome) {
  return outcome.recommendation && outcome.data->methods.size() > 1;
}

std::string tolerance_text(const DataSummary& data) {
  const Tolerance tolerance = data.tolerance.for_metric(*data.metric);
  return tolerance.share > 0 ? fmt::format("{:g}%", 100 * tolerance.share)
                             : fmt::format("{:g}", tolerance.amount);
}

Advice advice_of(const DataOutcome& outcome) {
  const DataSummary& data = *outcome.data;
  if (!has_advice(outcome)) return {};
  const Recommendation& advice = *outcome.recommendation;
  if (advice.features.empty()) return nothing_found(outcome, advice);
  const int kept = size_of(advice.features);
  const bool all = kept == size_of(data.features);
  Advice text{
      fmt::format("Recommendation: keep {} {}, with {}the model {}{}.",
                  all ? "all" : with_commas(kept) + " of the", counted(size_of(data.features), "feature"),
                  advice.extractor.empty() ? "" : "their components by " + advice.extractor + " and ",
                  advice.model, chosen_text(advice.setting, advice.setting_words, " ({})")),
      pick(data.features, advice.features),
      {expectation(outcome, advice)}};
  if (advice.all_features >= 0 && (!all || !advice.extractor.empty()))
    text.sentences.push_back(against(outcome, "all features", outcome.methods[advice.all_features].test_mean,
                                     advice.gain_over_all));
  text.sentences.push_back(against(outcome, "no features", advice.baseline, advice.gain_over_none));
  text.sentences.push_back(origin(outcome, advice));
  if (!advice.stable()) text.sentences.push_back(instability(data, advice));
  if (!advice.stand_ins.empty()) text.sentences.push_back(stand_ins(data, advice));
  if (!outcome.unfinished.empty()) text.sentences.emplace_back("This is from the finished methods alone.");
  return text;
}

}  // namespace pare::report
