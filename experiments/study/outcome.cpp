#include "experiments/study/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "experiments/study/held_out.hpp"
#include "experiments/study/recommendation.hpp"
#include "framework/linalg/sorting.hpp"

namespace pare {
namespace {

/// Zero where only rounding sets the two apart.
double gap_between(double a, double b) { return tied(a, b) ? 0 : a - b; }

/// Within each run, since the runs on one split would agree for having the same rows.
double mean_stability(const MethodOutcome& method, int features) {
  std::vector<std::vector<Subset>> subsets(method.finals.size());
  for (const JobRecord* record : method.splits) subsets[record->id.run].push_back(record->selection.features);
  std::vector<double> of_run(subsets.size());
  std::ranges::transform(subsets, of_run.begin(),
                         [&](const auto& own) { return stability_of(own, features); });
  return mean_and_deviation(of_run).first;
}

void sum_searches(const DataSummary& data, MethodOutcome& outcome) {
  outcome.final = best_run(*data.metric, outcome.finals);
  std::vector<double> scores;
  std::vector<Subset> subsets;
  for (const JobRecord* record : outcome.splits.empty() ? outcome.finals : outcome.splits) {
    scores.push_back(record->selection.search_score);
    subsets.push_back(record->selection.features);
    outcome.features += size_of(subsets.back());
  }
  outcome.features /= size_of(subsets);
  outcome.search_score = mean_and_deviation(scores).first;
  outcome.stability = mean_stability(outcome, size_of(data.features));
  if (!outcome.splits.empty()) {
    outcome.frequency.resize(data.features.size());
    for (const Subset& subset : subsets) {
      for (const int feature : subset) ++outcome.frequency[feature];
    }
    for (double& share : outcome.frequency) share /= size_of(subsets);
  }
  for (const JobRecord* record : outcome.searches()) {
    outcome.evaluations += record->selection.evaluations;
    outcome.seconds += record->seconds;
  }
}

void spread_runs(const Metric& metric, MethodOutcome& method) {
  for (int run = size_of(method.run_scores); run < size_of(method.finals); ++run)
    method.run_scores.push_back(method.finals[run]->selection.search_score);
  const auto [mean, deviation] = mean_and_deviation(method.run_scores);
  const auto [worst, best] =
      std::ranges::minmax(method.run_scores, {}, [&](double score) { return metric.merit_or_worst(score); });
  method.runs = {mean, deviation, best, worst};
}

void test_against_chance(const Metric& metric, MethodOutcome& method) {
  if (method.shuffled_scores.empty()) return;
  // A shuffle without a score counts against the method.
  const auto as_good = std::ranges::count_if(method.shuffled_scores, [&](double score) {
    return std::isnan(score) || !beats(metric.merit_or_worst(method.test_mean), metric.merit_or_worst(score));
  });
  method.p_chance = static_cast<double>(1 + as_good) / (1 + size_of(method.shuffled_scores));
}

void gather_notes(const DataSummary& data, MethodOutcome& method) {
  if (std::isinf(method.test_mean)) {
    const auto splits =
        std::ranges::count_if(method.test_scores, [](double score) { return std::isinf(score); });
    method.notes.push_back(
        fmt::format("its predictions or their errors are not finite on {}, so its {} is the worst there is; "
                    "look for an extreme cell",
                    data.pooled ? "some held-out rows"
                                : fmt::format("{} of {} test splits", splits, method.test_scores.size()),
                    data.metric->name()));
  } else if (std::isinf(method.search_score)) {
    method.notes.emplace_back(
        "its predictions or their errors are not finite on some search folds; look for an extreme cell");
  }
  const std::vector<const JobRecord*> searches = method.searches();
  std::map<std::string, int> concerned;
  for (const JobRecord* record : searches) {
    const std::vector<std::string>& notes = record->selection.notes;
    for (const std::string& note : std::set(notes.begin(), notes.end())) ++concerned[note];
  }
  for (const auto& [note, count] : concerned)
    method.notes.push_back(fmt::format("{} (in {} of {} searches)", note, count, searches.size()));
}

/// Each pair once, in order; with a control, only those that include it.
std::vector<std::pair<int, int>> pairs_of(const std::vector<std::string>& names, const std::string& control) {
  std::vector<std::pair<int, int>> pairs;
  for (int a = 0; a < size_of(names); ++a) {
    for (int b = a + 1; b < size_of(names); ++b) {
      if (control.empty() || names[a] == control || names[b] == control) pairs.emplace_back(a, b);
    }
  }
  return pairs;
}

template <class Pair>
void correct_by_holm(std::vector<Pair>& pairs, const std::function<double(const Pair&)>& p_of) {
  std::vector<double> p(pairs.size());
  std::ranges::transform(pairs, p.begin(), p_of);
  p = holm(p);
  for (int i = 0; i < size_of(pairs); ++i) pairs[i].p_holm = p[i];
}

/// What a method brings to its comparisons.
struct Evidence {
  double score = 0;
  std::vector<double> parts;  ///< its score on each split, or without each part of the rows
  double bias = 0;            ///< of the score, at most
};

Evidence evidence_of(const DataOutcome& outcome, const HeldOutScorer& scorer, const MethodOutcome& method) {
  return {method.test_mean, outcome.compared_over_rows() ? scorer.jackknife(method) : method.test_scores,
          method.test_mean - scorer.rebalanced(method)};
}

Estimate difference_of(const DataOutcome& outcome, bool serial, const Evidence& a, const Evidence& b) {
  if (!std::isfinite(a.score - b.score)) return {a.score - b.score};
  std::vector<double> differences(a.parts.size());
  std::ranges::transform(a.parts, b.parts, differences.begin(), gap_between);
  const int splits = size_of(outcome.data->test_splits);
  const int repeats = outcome.data->repeats;
  const double luck = training_luck(outcome.overlap(), repeats == 1 || (repeats == 0 && splits > 1));
  Estimate difference = outcome.compared_over_rows()
                            ? jackknifed(gap_between(a.score, b.score), differences, serial)
                            : corrected_resampled(differences, luck);
  // The jackknife sees the luck of the test rows alone, which is that of a split over their number.
  if (outcome.compared_over_rows()) difference.error *= std::sqrt(1 + splits * luck);
  difference.bias = std::abs(a.bias - b.bias);
  return difference;
}

void compare_methods(DataOutcome& outcome, const HeldOutScorer& scorer, const std::string& control) {
  if (!outcome.tested() || outcome.methods.size() < 2) return;
  std::vector<std::string> names;
  std::vector<Evidence> evidence;
  for (const MethodOutcome& method : outcome.methods) {
    names.push_back(method.name);
    evidence.push_back(evidence_of(outcome, scorer, method));
  }
  const bool serial = scorer.serial();
  for (const auto& [a, b] : pairs_of(names, control))
    outcome.comparisons.push_back({a, b, difference_of(outcome, serial, evidence[a], evidence[b])});
  correct_by_holm<Comparison>(outcome.comparisons,
                              [](const Comparison& pair) { return pair.difference.p(); });
}

double merit_of(const DataOutcome& outcome, int position) {
  const MethodOutcome& method = outcome.methods[position];
  return outcome.data->metric->merit_or_worst(outcome.tested() ? method.test_mean : method.search_score);
}

}  // namespace

std::vector<const JobRecord*> MethodOutcome::searches() const {
  std::vector<const JobRecord*> all = splits;
  all.insert(all.end(), finals.begin(), finals.end());
  return all;
}

double DataOutcome::overlap() const {
  double tested_rows = 0;
  double training_rows = 0;
  for (const Fold& split : data->test_splits) {
    tested_rows += size_of(split.validation);
    training_rows += split.train_size();
  }
  return tested_rows / training_rows;
}

std::vector<int> DataOutcome::standing() const {
  std::vector<int> by_size = sequence(size_of(methods));
  std::ranges::stable_sort(by_size, {}, [&](int i) { return methods[i].features; });
  std::vector<double> merits(methods.size());
  std::ranges::transform(by_size, merits.begin(), [&](int i) { return merit_of(*this, i); });
  return pick(by_size, by_falling(merits));
}

std::vector<int> DataOutcome::leaders() const {
  std::vector<int> order = standing();
  const double best = order.empty() ? 0 : merit_of(*this, order.front());
  std::erase_if(order, [&](int i) { return !tied(merit_of(*this, i), best); });
  return order;
}

std::vector<int> Overall::leaders() const {
  const double best = std::ranges::min(mean_ranks);
  std::vector<int> positions = sequence(size_of(methods));
  std::erase_if(positions, [&](int i) { return !tied(mean_ranks[i], best); });
  return positions;
}

ShorterFit recommended_fit(const DataOutcome& outcome) {
  const Recommendation& advice = outcome.recommendation.value();
  const JobRecord& final = *outcome.methods[advice.method].final;
  if (advice.size == 0) return {0, final.description, final.columns};
  return *std::ranges::find(final.shorter_fits, advice.size, &ShorterFit::size);
}

const JobRecord* best_run(const Metric& metric, std::span<const JobRecord* const> finals) {
  return std::ranges::max(finals, {}, [&](const JobRecord* record) {
    return metric.merit_or_worst(record->selection.search_score);
  });
}

DataOutcome summarise_dataset(const std::shared_ptr<const StudyRecord>& study, int dataset,
                              const std::map<JobId, const JobRecord*>& record_of) {
  const DataSummary& data = study->datasets[dataset];
  const HeldOutScorer scorer(data);
  DataOutcome outcome{.data = {study, &data}};
  for (int index = 0; index < size_of(data.methods); ++index) {
    MethodOutcome method{.name = data.methods[index].label, .baseline = data.methods[index].baseline};
    std::string failure;
    const std::vector<JobId> jobs = study->jobs_of(dataset, index);
    for (const JobId& job : jobs) {
      const auto found = record_of.find(job);
      if (found == record_of.end()) continue;
      if (failure.empty()) failure = found->second->failure;
      if (job.split == kShuffled) {
        method.shuffled_scores.push_back(found->second->shuffled_score);
      } else {
        (job.split == kFinal ? method.finals : method.splits).push_back(found->second);
      }
    }
    const int missing = size_of(jobs) - size_of(method.searches()) - size_of(method.shuffled_scores);
    if (missing > 0 || !failure.empty()) {
      outcome.unfinished.emplace_back(
          method.name, failure.empty()
                           ? fmt::format("{} of its {} searches are missing", missing, jobs.size())
                           : "failed: " + failure);
      continue;
    }
    sum_searches(data, method);
    scorer.score(method);
    spread_runs(*data.metric, method);
    gather_notes(data, method);
    test_against_chance(*data.metric, method);
    method.optimism = data.metric->oriented(method.search_score - method.test_mean);
    outcome.methods.push_back(std::move(method));
  }
  compare_methods(outcome, scorer, study->control);
  outcome.recommendation = recommend(outcome, scorer);
  return outcome;
}

std::optional<Overall> compare_across(const StudyRecord& study, const std::vector<DataOutcome>& outcomes) {
  const auto find = [](const DataOutcome& outcome, const std::string& name) {
    return std::ranges::find(outcome.methods, name, &MethodOutcome::name);
  };
  std::vector<std::string> names;
  for (const MethodOutcome& method : outcomes.front().methods) {
    if (std::ranges::all_of(outcomes, [&](const DataOutcome& other) {
          return find(other, method.name) != other.methods.end();
        }))
      names.push_back(method.name);
  }
  if (outcomes.size() < 2 || names.size() < 2 || !outcomes.front().tested()) return std::nullopt;
  Matrix merits(outcomes.size(), names.size());
  Matrix ranks = merits;
  for (int set = 0; set < size_of(outcomes); ++set) {
    const Metric& metric = *outcomes[set].data->metric;
    for (int j = 0; j < size_of(names); ++j)
      merits(set, j) = metric.merit_or_worst(find(outcomes[set], names[j])->test_mean);
    ranks.row(set) = falling_ranks({merits.row(set).begin(), merits.row(set).end()});
    // Errors have the units of their data set, and are comparable only as shares of a typical one.
    const auto sizes = merits.row(set).array().abs();
    const double typical =
        sizes.isFinite().select(sizes, 0).sum() / static_cast<double>(sizes.isFinite().count());
    if (metric.may_have_units() && typical > 0) merits.row(set) /= typical;
  }
  const Vector mean_ranks = ranks.colwise().mean();
  Overall overall{names, {mean_ranks.begin(), mean_ranks.end()}, size_of(outcomes), Friedman(ranks), {}};
  for (const auto& [a, b] : pairs_of(names, study.control)) {
    std::vector<double> differences(outcomes.size());
    std::ranges::transform(merits.col(a), merits.col(b), differences.begin(), gap_between);
    const auto count = [&](const auto& holds) {
      return static_cast<int>(std::ranges::count_if(differences, holds));
    };
    overall.pairs.push_back({a, b, count([](double d) { return d > 0; }),
                             count([](double d) { return d == 0; }), count([](double d) { return d < 0; }),
                             wilcoxon_p(differences)});
  }
  correct_by_holm<Overall::Pair>(overall.pairs, &Overall::Pair::p);
  return overall;
}

}  // namespace pare
