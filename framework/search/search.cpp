#include "framework/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "framework/core/parallel.hpp"
#include "framework/search/search_state.hpp"
#include "framework/search/sizes.hpp"
#include "framework/search/weighing.hpp"

namespace pare {

namespace {

Subset free_features(const Samples& samples, const Limits& limits) {
  Subset varying;
  Subset constant;
  for (const int j : without(sequence(samples.features()), limits.keep)) {
    (samples.constant(j) ? constant : varying).push_back(j);
  }
  return united(varying, top(constant, std::max(0, limits.min - size_of(limits.keep) - size_of(varying))));
}

Limits narrowed(Limits limits, const Subset& free) {
  limits.min = std::max(limits.min, size_of(limits.keep));
  limits.max = std::min(limits.max, size_of(limits.keep) + size_of(free));
  return limits;
}

/// Subsets that a strategy asks about at once. Each is built only when it is needed.
struct Batch {
  std::vector<SubsetKey> keys;
  std::function<int(int)> size_at;
  std::function<Subset(int)> subset_at;
};

/// Looks the subsets up, and has `compute` give the merits at the positions that are new, at most `at_once`
/// at a time, as far as the budget goes. `compute` tallies its own work.
std::vector<double> answer(SearchState& state, const Batch& batch, int at_once,
                           const std::function<std::vector<double>(Indices)>& compute) {
  const std::vector<SubsetKey>& keys = batch.keys;
  Archive& archive = state.archive;
  std::vector<int> fresh = sequence(size_of(keys));
  if (state.remembers) {
    std::unordered_set<SubsetKey, SubsetKey::Hash> met(keys.size());
    std::erase_if(fresh, [&](int i) { return archive.seen(keys[i]) || !met.insert(keys[i]).second; });
  }

  std::vector<double> merits(keys.size(), kUnscored);
  // A clock is read between slices; without one, a slice only bounds the memory of the candidates in flight.
  const std::int64_t most = archive.timed() ? std::min(64, at_once) : at_once;
  for (Indices rest = fresh; !rest.empty();) {
    const Indices slice = rest.first(std::min({most, archive.room(), std::ssize(rest)}));
    if (slice.empty()) break;
    rest = rest.subspan(slice.size());
    SubsetKey together;
    for (const int i : slice) together = followed(together, keys[i]);
    bool recalled = true;
    const std::vector<double> found = state.monitor.logged(asked(together, Question::kBatch), [&] {
      recalled = false;
      return compute(slice);
    });
    if (recalled) state.monitor.tally(size_of(slice));
    for (int i = 0; i < size_of(slice); ++i) {
      if (std::isnan(found[i])) continue;
      const int size = batch.size_at(slice[i]);
      const double merit = merits[slice[i]] = state.space->penalised(found[i], size);
      if (state.remembers) archive.remember(keys[slice[i]], merit);
      archive.count(merit, size, [&] { return batch.subset_at(slice[i]); });
    }
    stop_if_requested();
  }
  for (int i = 0; state.remembers && i < size_of(keys); ++i) {
    if (merits[i] == kUnscored) merits[i] = archive.recall(keys[i]).value_or(kUnscored);
  }
  return merits;
}

/// The same for subsets that share no work, the largest of which has `widest` features.
std::vector<double> answer_singly(SearchState& state, const Batch& batch, int widest) {
  return answer(state, batch, SubsetScorer::kMostAtOnce, [&](Indices fresh) {
    const SubsetScorer& scorer = state.scorers.of_subsets();
    return state.within_time(size_of(fresh), *state.scorers.roles().subsets, widest / 2, [&](int i) {
      return state.monitor.logged_if_slow(asked(batch.keys[fresh[i]], Question::kMerit),
                                          [&] { return scorer.merit(batch.subset_at(fresh[i])); });
    });
  });
}

}  // namespace

SearchSpace::SearchSpace(Problem problem, const Limits& limits)
    : problem_(std::move(problem)),
      free_(free_features(problem_.samples(), limits)),
      limits_(narrowed(limits, free_)) {}

SearchState::SearchState(const SearchSpace& space, const Scorers& roles, const SearchOptions& options)
    : space(&space),
      scorers(roles, space.problem()),
      archive(space.limits(), options.budget),
      random(options.random),
      monitor(options.monitor),
      remembers(options.remembers) {
  if (archive.timed()) monitor.clock = archive.clock();
}

std::vector<double> SearchState::within_time(int count, const Scorer& scorer, int columns,
                                             const std::function<double(int)>& merit) const {
  std::vector<double> merits(count, std::numeric_limits<double>::quiet_NaN());
  finishes_in_time([&] {
    parallel_within_memory(count, scorer.fit_bytes(space->problem().samples(), columns), [&](int i) {
      if (i > 0 && archive.out_of_time()) return;
      merits[i] = merit(i);
      monitor.tally(1);
    });
  });
  return merits;
}

SearchState& state_of(const Search& search) { return *search.state_; }

Search::Search(Problem problem, const Limits& limits, const Scorers& scorers, const SearchOptions& options)
    : SearchSpace(std::move(problem), limits),
      state_(std::make_unique<SearchState>(*this, scorers, options)) {}

Search::~Search() = default;

Random& Search::random() { return state_->random; }
const Archive& Search::archive() const { return state_->archive; }
const Monitor& Search::monitor() const { return state_->monitor; }
const Scorer& Search::scorer() const { return *state_->scorers.roles().features; }

std::vector<double> Search::score(std::span<const Subset> subsets) {
  Batch batch{.size_at = [&](int i) { return size_of(subsets[i]); },
              .subset_at = [&](int i) { return subsets[i]; }};
  int widest = 0;
  for (const Subset& subset : subsets) {
    batch.keys.push_back(SubsetKey::of(subset));
    widest = std::max(widest, size_of(subset));
  }
  return answer_singly(*state_, batch, widest);
}

std::vector<double> Search::score_moves(const Subset& parent, Indices features) {
  if (features.empty()) return {};
  const int size = size_of(parent) + (contains(parent, features.front()) ? -1 : 1);
  Batch batch{std::vector<SubsetKey>(features.size()), [&](int) { return size; },
              [&](int i) { return toggled(parent, features[i]); }};
  std::ranges::transform(features, batch.keys.begin(),
                         [key = SubsetKey::of(parent)](int feature) { return key.toggled(feature); });

  const SubsetScorer& scorer = state_->scorers.of_subsets();
  const int together = scorer.moves_at_once(size);
  if (together == 1) return answer_singly(*state_, batch, size);
  return answer(*state_, batch, together, [&](Indices fresh) {
    std::vector<double> merits = scorer.move_merits(parent, pick(features, fresh));
    state_->monitor.tally(size_of(fresh));
    return merits;
  });
}

Subset Search::best() {
  const std::optional<Candidate>& best = archive().best();
  if (!best && archive().out_of_time()) throw OutOfTime();
  if (!best) {
    throw KeyError("budget",
                   fmt::format("ended the search after {} evaluations, before it reached an allowed size "
                               "({} to {} features); raise or remove it",
                               archive().evaluations(), limits().min, limits().max));
  }
  const std::shared_ptr<const Model>& model = state_->scorers.roles().subsets.model();
  if (limits().size_rule == SizeRule::kBest || !model) return best->subset;
  const std::vector<double> merits =
      state_->scorers.validator(*model).validate(best->subset).scores.fold_merits();
  return archive().best_of_size().at(size_within_one_error(*this, merits)).subset;
}

Weights Search::weigh(const Problem& rows, Importance importance) const {
  return corrected_weights(scorer(), rows, importance);
}

Weigher Search::weigher(int fold) { return state_->scorers.weigher(fold, state_->monitor); }

void Search::report(Weights weights, Findings findings) {
  state_->reported = std::move(weights);
  state_->findings = std::move(findings);
}

void Search::offer(Ranking ranking, int size) {
  state_->offered = std::move(ranking);
  state_->offered_size = size;
}

}  // namespace pare
