#include "strategies/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "framework/core/scope.hpp"
#include "framework/linalg/sorting.hpp"

namespace pare::strategies {

Ranking ranked(const Subset& features, const Weights& weights, const Subset& keep) {
  Ranking ranking = keep;
  for (const int position : by_falling(weights)) {
    if (!contains(keep, features[position])) ranking.push_back(features[position]);
  }
  return ranking;
}

Ranking ranked(const Search& search, const Weights& weights) {
  const Subset candidates = search.candidates();
  return ranked(candidates, pick(weights, candidates), search.limits().keep);
}

namespace {

/// The last `count` of ranked(), which are not kept ones, without ranking the rest.
Ranking lightest(const Subset& features, Weights weights, const Subset& keep, int count) {
  for (const int kept : places_in(features, keep)) weights[kept] = HUGE_VAL;
  Weights least(count);
  std::ranges::partial_sort_copy(weights, least);
  std::vector<int> places;
  for (int i = 0; i < size_of(features); ++i) {
    if (!(weights[i] > least.back() + 1e-8 * std::abs(least.back())))
      places.push_back(i);  // and any tied with them
  }
  const Ranking ranking = ranked(pick(features, places), pick(weights, places), keep);
  return {ranking.end() - count, ranking.end()};
}

}  // namespace

Ranking eliminated(Subset survivors, const Weigher& weigh, const Subset& keep,
                   const std::function<int(int)>& next_size) {
  Ranking fallen;  // the first to fall first
  for (int count = 0; (count = size_of(survivors) - next_size(size_of(survivors))) > 0;) {
    stop_if_requested();
    const Ranking last = lightest(survivors, weigh(survivors), keep, count);
    fallen.insert(fallen.end(), last.rbegin(), last.rend());
    survivors = without(survivors, top(last, count));
  }
  survivors.insert(survivors.end(), fallen.rbegin(), fallen.rend());
  return survivors;
}

Weights earliness(const Path& path, int features) {
  Weights weights(features);
  double next = features;
  for (const PathStep& step : path) {
    for (const int feature : pick(step.active, by_falling(step.weights))) {
      if (weights[feature] == 0) weights[feature] = next--;
    }
  }
  return weights;
}

Subset settle_size(Search& search, const std::function<Cutoff(int)>& rank) {
  const Limits& limits = search.limits();
  auto [ranking, accepted, ordered] = rank(kAllRows);
  const int size = std::clamp(size_of(limits.keep) + accepted, limits.fewest(), limits.max);
  ranking.resize(std::min(std::max(size, size_of(limits.keep) + ordered), size_of(ranking)));
  if (limits.size_rule == SizeRule::kBest || size == 0) return answer_with(search, ranking, size);
  search.offer(ranking, size);
  return answer_with(
      search, ranking,
      best_size(search, [&](int fold) { return rank(fold).ranking; }, size_ladder(limits.min, size)));
}

std::vector<int> size_ladder(int min, int max) {
  constexpr int kEverySizeUpTo = 100;
  std::vector<int> sizes;
  for (int size = min; size < max; size += size < kEverySizeUpTo ? 1 : size / 20) sizes.push_back(size);
  sizes.push_back(max);
  return sizes;
}

}  // namespace pare::strategies
