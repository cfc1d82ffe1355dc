#include "framework/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "framework/enumeration.hpp"
#include "framework/parallel.hpp"
#include "framework/validator.hpp"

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

/// A weigher that carries its state only so far, so that a resumed search can rebuild that state from a few
/// calls.
Weigher resumable_weigher(const Validator& validator, int fold, Monitor monitor) {
  return [&validator, fold, monitor, weigh = Weigher(), calls = 0,
          recalled = std::vector<Subset>()](const Subset& subset) mutable {
    const int in_a_row = validator.weighings_in_a_row();
    if (calls++ % in_a_row == 0) {
      recalled.clear();
      if (in_a_row > 1) weigh = nullptr;
    }
    recalled.push_back(subset);
    return monitor.logged_if_slow(asked(SubsetKey::of(subset), Question::kWeights, fold), [&] {
      if (!weigh) weigh = validator.weigher(fold);
      Weights weights;
      for (const Subset& next : std::exchange(recalled, {})) weights = weigh(next);
      return weights;
    });
  };
}

}  // namespace

Search::Search(const Problem& problem, Panel panel, const Limits& limits, Budget budget, Random random,
               Monitor monitor)
    : problem_(&problem),
      panel_(panel),
      free_(free_features(problem.samples(), limits)),
      limits_(narrowed(limits, free_)),
      archive_(limits_, budget),
      random_(random),
      monitor_(monitor) {}

Search::~Search() = default;

int Search::features() const { return problem_->samples().features(); }

const Judge& Search::judge_of(const Scorer& scorer) {
  // Preparing runs isolated parallel loops, in which this thread takes up no task that could ask again.
  const std::scoped_lock lock(judges_mutex_);
  std::unique_ptr<Judge>& judge = judges_[&scorer];
  if (!judge) judge = scorer.prepare(*problem_);
  return *judge;
}

const Validator& Search::validator(const Model& model) {
  return dynamic_cast<const Validator&>(judge_of(model));
}

std::vector<double> Search::answer(const std::vector<SubsetKey>& keys, const std::function<int(int)>& size_at,
                                   const SubsetAt& subset_at, int at_once,
                                   const std::function<std::vector<double>(Indices)>& compute) {
  std::vector<int> fresh = sequence(size_of(keys));
  if (remembers_) {
    std::unordered_set<SubsetKey, SubsetKey::Hash> met(keys.size());
    std::erase_if(fresh, [&](int i) { return seen(keys[i]) || !met.insert(keys[i]).second; });
  }
  std::vector<double> merits(keys.size(), kUnscored);
  // A clock is read between slices; without one, a slice only bounds the memory of the candidates in flight.
  const std::int64_t most = archive_.timed() ? std::min(64, at_once) : at_once;
  for (Indices rest = fresh; !rest.empty();) {
    const Indices slice = rest.first(std::min({most, archive_.room(), std::ssize(rest)}));
    if (slice.empty()) break;
    rest = rest.subspan(slice.size());
    SubsetKey batch;
    for (const int i : slice) batch = followed(batch, keys[i]);
    bool recalled = true;
    const std::vector<double> found = monitor_.logged(asked(batch, Question::kBatch), [&] {
      recalled = false;
      return compute(slice);
    });
    if (recalled) monitor_.tally(size_of(slice));
    for (int i = 0; i < size_of(slice); ++i) {
      const int size = size_at(slice[i]);
      const double merit = merits[slice[i]] = penalised(found[i], size);
      if (remembers_) archive_.remember(keys[slice[i]], merit);
      archive_.count(merit, size, [&] { return subset_at(slice[i]); });
    }
  }
  for (int i = 0; remembers_ && i < size_of(keys); ++i) {
    if (merits[i] == kUnscored) merits[i] = archive_.recall(keys[i]).value_or(kUnscored);
  }
  return merits;
}

std::vector<double> Search::one_by_one(const std::vector<SubsetKey>& keys, Indices positions,
                                       const SubsetAt& subset_at, int widest) {
  const Judge& scorer = judge();
  const int rows = problem_->samples().rows();
  std::vector<double> merits(positions.size());
  parallel_within_memory(
      size_of(positions), 4.0 * rows * widest + panel_.judge->scratch_bytes(rows), [&](int i) {
        const auto score = [&] { return std::vector{scorer.merit(subset_at(positions[i]))}; };
        merits[i] = monitor_.logged_if_slow(asked(keys[positions[i]], Question::kMerit), score).front();
        monitor_.tally(1);
      });

  return merits;
}

std::vector<double> Search::score(std::span<const Subset> subsets) {
  std::vector<SubsetKey> keys(subsets.size());
  std::ranges::transform(subsets, keys.begin(), SubsetKey::of);
  int widest = 0;
  for (const Subset& subset : subsets) widest = std::max(widest, size_of(subset));
  const SubsetAt subset_at = [&](int i) { return subsets[i]; };
  return answer(
      keys, [&](int i) { return size_of(subsets[i]); }, subset_at, Judge::kMostAtOnce,
      [&](Indices fresh) { return one_by_one(keys, fresh, subset_at, widest); });
}

std::vector<double> Search::score_moves(const Subset& parent, Indices features) {
  if (features.empty()) return {};
  const SubsetKey parent_key = SubsetKey::of(parent);
  std::vector<SubsetKey> keys(features.size());
  std::ranges::transform(features, keys.begin(), [&](int feature) { return parent_key.toggled(feature); });
  const int size = size_of(parent) + (contains(parent, features.front()) ? -1 : 1);
  const SubsetAt subset_at = [&](int i) { return toggled(parent, features[i]); };
  const int together = judge().moves_at_once(size);
  return answer(
      keys, [&](int) { return size; }, subset_at, together > 1 ? together : Judge::kMostAtOnce,
      [&](Indices fresh) {
        if (together == 1) return one_by_one(keys, fresh, subset_at, size);
        std::vector<int> moves(fresh.size());
        std::ranges::transform(fresh, moves.begin(), [&](int i) { return features[i]; });
        std::vector<double> merits = judge().move_merits(parent, moves);
        monitor_.tally(size_of(moves));
        return merits;
      });
}

void Search::score_all() {
  const auto [best_of_size, evaluations] =
      enumerate(judge(), free_, limits_, monitor_, [&] { return out_of_time(); });
  archive_.charge(evaluations - std::ssize(best_of_size));
  for (const auto& entry : best_of_size)
    archive_.count(penalised(entry.second.merit, entry.first), entry.first,
                   [&] { return entry.second.subset; });
}

void Search::charge(std::int64_t evaluations) {
  archive_.charge(evaluations);
  monitor_.tally(evaluations);
}

std::vector<double> Search::merits_at(std::span<const Ranking> rankings, int size) {
  std::vector<Subset> subsets;
  SubsetKey all;
  for (const Ranking& ranking : rankings)
    all = followed(all, SubsetKey::of(subsets.emplace_back(top(ranking, size))));
  return monitor_.logged(asked(all, Question::kSize), [&] {
    const Scoresheet sheet = validator(*panel_.model).validate_each(subsets).sheet;
    std::vector<double> merits = sheet.fold_merits();
    merits.insert(merits.begin(), sheet.merit());
    return merits;
  });
}

std::vector<std::vector<double>> Search::fold_merits(std::span<const Ranking> rankings, Indices sizes) {
  const int rows = problem_->samples().rows();
  std::vector<std::vector<double>> merits(sizes.size());
  validator(*panel_.model);
  parallel_within_memory(size_of(sizes), 8.0 * rows * sizes.back() + panel_.model->scratch_bytes(rows),
                         [&](int i) {
                           merits[i] = merits_at(rankings, sizes[i]);
                           merits[i].erase(merits[i].begin());
                           for (double& merit : merits[i]) merit = penalised(merit, sizes[i]);
                         });
  return merits;
}

Weigher Search::weigher(int fold) {
  if (const auto* model = dynamic_cast<const Model*>(panel_.weigher))
    return resumable_weigher(validator(*model), fold, monitor_);
  return [this, fold](const Subset& subset) {
    return monitor_.logged_if_slow(asked(SubsetKey::of(subset), Question::kWeights, fold), [&] {
      return dynamic_cast<const Filter&>(scorer()).weigh(problem_->training(fold).take_features(subset));
    });
  };
}

int Search::best_size(const Ranker& rank, std::vector<int> sizes) {
  if (sizes.size() == 1) return sizes.front();
  sizes = thinned(sizes, archive_.room());
  validator(*panel_.model);  // while every thread is free to help
  const int rows = problem_->samples().rows();
  const double row_bytes = 8.0 * rows;
  std::vector<Ranking> rankings(problem_->folds());
  parallel_within_memory(size_of(rankings),
                         row_bytes * problem_->samples().columns() + scorer().scratch_bytes(rows),
                         [&](int fold) { rankings[fold] = rank(fold); });

  constexpr int kSlice = 32;
  for (int first = 0; first < size_of(sizes) && (first == 0 || !done()); first += kSlice) {
    std::vector<double> merits(std::min(kSlice, size_of(sizes) - first));
    parallel_within_memory(
        size_of(merits), row_bytes * sizes[first + merits.size() - 1] + panel_.model->scratch_bytes(rows),
        [&](int i) {
          merits[i] = penalised(merits_at(rankings, sizes[first + i]).front(), sizes[first + i]);
        });
    // The books want a subset for each size; the first fold's stands for all.
    for (int i = 0; i < size_of(merits); ++i) {
      archive_.count(merits[i], sizes[first + i], [&] { return top(rankings.front(), sizes[first + i]); });
    }
    monitor_.tally(size_of(merits));
  }
  const int size = size_of(archive_.best().value_or(Candidate{}).subset);
  if (limits_.size_rule == SizeRule::kBest) return size;
  const std::vector<double> merits = merits_at(rankings, size);
  return size_within_one_error({merits.begin() + 1, merits.end()});
}

int Search::size_within_one_error(const std::vector<double>& best_fold_merits) const {
  const Candidate best = archive_.best().value_or(Candidate{});
  const auto count = std::ssize(best_fold_merits);
  if (count < 2) return size_of(best.subset);
  const Eigen::ArrayXd merits = Eigen::Map<const Eigen::ArrayXd>(best_fold_merits.data(), count);
  const double error = std::sqrt((merits - merits.mean()).square().mean() / static_cast<double>(count - 1));
  for (const auto& [size, candidate] : archive_.best_of_size()) {
    if (limits_.allow(size) && !beats(best.merit - error, candidate.merit)) return size;
  }
  return size_of(best.subset);
}

Subset Search::best() {
  const std::optional<Candidate>& best = archive_.best();
  if (!best) {
    throw KeyError("budget",
                   fmt::format("ended the search after {} evaluations, before it reached an allowed size "
                               "({} to {} features); raise or remove it",
                               archive_.evaluations(), limits_.min, limits_.max));
  }
  const auto* model = dynamic_cast<const Model*>(panel_.judge);
  if (limits_.size_rule == SizeRule::kBest || model == nullptr) return best->subset;
  const int size = size_within_one_error(validator(*model).validate(best->subset).sheet.fold_merits());
  return archive_.best_of_size().at(size).subset;
}

}  // namespace pare
