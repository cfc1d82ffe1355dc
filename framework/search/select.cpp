#include "framework/search/select.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "framework/core/scope.hpp"
#include "framework/search/search_state.hpp"
#include "framework/search/sizes.hpp"
#include "framework/search/weighing.hpp"

namespace pare {

namespace {

/// For a search that time has cut off.
Subset answer_so_far(const Search& search) {
  const SearchState& state = state_of(search);
  const Archive& archive = state.archive;
  const Limits& limits = search.limits();
  if (archive.best() && !state.scores_sizes) return archive.best()->subset;
  Ranking ranking = state.offered;
  int size = state.offered_size;
  const bool ranked = !ranking.empty();
  if (size_of(ranking) < size_of(search.candidates())) {
    const Subset rest = without(search.free(), top(ranking, size_of(ranking)));
    const Weights weights = corrected_weights(*AnyScorer("anova_f"), search.problem());
    if (!ranked) std::tie(ranking, size) = std::pair(limits.keep, limits.max);
    std::ranges::copy(pick(rest, by_falling(pick(weights, rest))), std::back_inserter(ranking));
  }
  if (archive.best()) {
    size = size_of(archive.best()->subset);
  } else if (const std::map<int, Candidate>& scored = archive.best_of_size(); !scored.empty()) {
    // All are too large or all too small, and the nearest is as far as the search had come.
    const Subset& nearest =
        (scored.begin()->first > limits.max ? *scored.begin() : *scored.rbegin()).second.subset;
    std::ranges::stable_partition(ranking, [&](int j) { return contains(nearest, j); });
    size = size_of(nearest);
  }
  size = std::clamp(size, limits.min, limits.max);
  const std::string outcome =
      ranked ? "its latest ranking was cut to size" : "the features were cut to size by anova_f";
  add_note("the time limit came before the search had an answer, so " +
           (size == size_of(ranking) ? "it kept every feature" : outcome));
  return top(ranking, size);
}

/// The allowed ones among 1 to 10, 15, 20, 30, 50, 70, 100, 150 and so on, and both limits.
std::vector<int> round_sizes(const Limits& limits) {
  std::set<int> sizes{limits.min, limits.max};
  for (int size = 1; size <= 10; ++size) sizes.insert(size);
  for (int unit = 1; 10 * unit < limits.max; unit *= 10) {
    for (const int step : {15, 20, 30, 50, 70, 100}) sizes.insert(step * unit);
  }
  return {sizes.lower_bound(limits.min), sizes.upper_bound(limits.max)};
}

std::vector<Selection::Nested> nested_subsets(const Strategy& strategy, const Search& search) {
  const SearchState& state = state_of(search);
  const std::map<int, Candidate>& scored = state.archive.best_of_size();
  std::vector<Selection::Nested> nested;
  // Foreign code may refuse sizes that no search has tried it on.
  if (state.scorers.roles().sizes->foreign() && state.archive.evaluations() == 0) return nested;
  for (const int size : round_sizes(search.limits())) {
    if (size <= size_of(state.final_ranking)) {
      nested.push_back({size, top(state.final_ranking, size)});
    } else if (strategy.traits().nests && scored.contains(size)) {
      nested.push_back({size, scored.at(size).subset});
    }
  }
  return nested;
}

/// What a search that ended on `chosen` has to show. Its search score is NaN unless the model has scored it.
Selection selection_of(const Strategy& strategy, const Search& search, Subset chosen) {
  SearchState& state = state_of(search);
  const Archive& archive = state.archive;
  const Scorers& scorers = state.scorers.roles();
  // A filter that is asked only for weights leaves the scoring of sizes to the model.
  const bool own_merit = scorers.subsets.filter() && strategy.needs() != Needs::kWeights &&
                         strategy.needs() != Needs::kJointWeights;
  const auto score_of = [&](double fitness, int size) {
    const double merit = search.limits().without_penalty(fitness, size, search.features());
    return own_merit ? merit : search.problem().metric().oriented(merit);
  };

  const std::optional<Candidate>& best = archive.best();
  const bool scored = scorers.subsets.model() == scorers.sizes && best && best->subset == chosen;
  Selection selection{.features = std::move(chosen),
                      .search_score = scored ? score_of(best->merit, size_of(best->subset)) : NAN,
                      .weights = std::move(state.reported),
                      .evaluations = archive.evaluations(),
                      .merit_name = own_merit ? scorers.subsets->name() : "",
                      .nested = nested_subsets(strategy, search),
                      .findings = std::move(state.findings)};
  for (const auto& [evaluations, merit, size] : archive.trace())
    selection.trace.push_back({evaluations, size, score_of(merit, size)});
  double record = kUnscored;
  for (const auto& [size, candidate] : archive.best_of_size()) {
    selection.by_size.push_back({selection.evaluations, size, score_of(candidate.merit, size)});
    if (!strategy.traits().reports_front || !search.limits().allow(size) || !beats(candidate.merit, record))
      continue;
    record = candidate.merit;
    selection.front.push_back({candidate.subset, score_of(candidate.merit, size)});
  }
  return selection;
}

/// Scores a selection afresh, so that the reported figure depends on the subset alone and not on the route
/// that found it. Only a model that has nothing to tune can do without, when time is up.
void rescore(Selection& selection, const Model& model, const Problem& selected, const Clock* clock) {
  const std::vector<Setting> settings =
      clock == nullptr ? std::vector<Setting>() : model.settings(selected.samples());
  const auto validate = [&] {
    const auto validator = model.validator(selected);
    const Validation validation = validator->validate(sequence(selected.samples().features()));
    selection.search_score = selected.metric().oriented(validation.scores.merit());
    selection.setting = validation.setting;
  };
  if (finishes_by(settings.size() == 1 ? clock : nullptr, validate)) return;
  selection.setting = settings.front();
  if (std::isnan(selection.search_score))
    add_note("the time limit left the selection without a search score");
}

/// A strategy that has no test of its own finds nothing if its features do no better than none.
void empty_if_useless(Selection& selection, const Strategy& strategy, const Problem& problem) {
  const double baseline = featureless_scores(problem).merit();
  const double merit = problem.metric().oriented(selection.search_score);
  if (!selection.features.empty() && (strategy.traits().tests || std::isnan(merit) || beats(merit, baseline)))
    return;
  selection.features.clear();
  selection.setting.clear();
  selection.search_score = problem.metric().oriented(baseline);
}

}  // namespace

Subset run_in_time(const Strategy& strategy, Search& search) {
  constexpr std::int64_t kFewForAnOpenEnd = 100;
  const Archive& archive = search.archive();
  Subset chosen;
  const bool returned = finishes_by(archive.clock(), [&] { chosen = strategy.run(search); });
  const Effort effort = strategy.effort(search.limits(), size_of(search.candidates()));
  if (archive.out_of_time() && archive.best() && !state_of(search).scores_sizes &&
      (!effort.open_ended || archive.evaluations() < kFewForAnOpenEnd))
    add_note(effort.open_ended
                 ? fmt::format("the time limit left room for fewer than {} evaluations", kFewForAnOpenEnd)
                 : "the time limit came before the search had finished");
  if (returned) return chosen;
  if (!strategy.traits().tests || !search.limits().may_be_empty) return answer_so_far(search);
  add_note("the time limit came before any feature had passed its test");
  return search.limits().keep;
}

Selection select(const Method& method, const Problem& problem, Random random, Monitor monitor) {
  const Strategy& strategy = *method.strategy;
  const Scorers scorers = method.scorers();
  Selection selection;
  std::optional<Clock> overtime;  // what is left of a second, for a search that has used up its time
  {
    Search search(
        problem, method.limits, scorers,
        {method.budget_for(problem.samples().features()), random, monitor, !strategy.traits().never_repeats});
    selection = selection_of(strategy, search, run_in_time(strategy, search));
    if (const Clock* clock = search.archive().clock();
        search.archive().out_of_time() && strategy.needs() != Needs::kNothing)
      overtime.emplace(clock->limit() + Clock::kGrace - clock->seconds());
  }
  if (!selection.features.empty())
    rescore(selection, *scorers.sizes, problem.take_features(selection.features),
            overtime ? &*overtime : nullptr);
  if (method.limits.fewest() == 0) empty_if_useless(selection, strategy, problem);
  return selection;
}

}  // namespace pare
