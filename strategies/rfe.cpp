#include <algorithm>

#include "framework/parallel.hpp"
#include "framework/strategy.hpp"
#include "strategies/ranking.hpp"

namespace pare {
namespace {

class RecursiveElimination : public Strategy {
 public:
  explicit RecursiveElimination(Parameters& p)
      : step_(p.whole_or_auto(
            "step", kAuto, {.min = 1},
            "features dropped after each fit; auto is 1 up to 500 features, and a tenth above that")) {}

  Needs needs() const override { return Needs::kJointWeights; }

  Effort effort(const Limits& limits, int features) const override {
    double weighed = 0;
    for (int size = features; size > limits.min; size = next_size(size, limits)) weighed += size;
    return {.evaluations = limits.fixed() ? 0.0 : size_of(allowed_sizes(features, limits)),
            .weighings = (limits.fixed() ? 1 : 4) * weighed / std::max(1, features)};
  }

  Subset run(Search& search) const override {
    const Limits& limits = search.limits();
    const int size =
        search.best_size([&](int fold) { return eliminate(search, search.weigher(fold), limits.min); },
                         allowed_sizes(size_of(search.candidates()), limits));
    return top(eliminate(search, search.weigher(), size), size);
  }

 private:
  /// Ranks the candidates by how long they survive, stopping at `size`.
  Ranking eliminate(const Search& search, const Weigher& weigh, int size) const {
    const Subset& keep = search.limits().keep;
    Subset survivors = search.candidates();
    Ranking fallen;  // the first to fall first
    while (size_of(survivors) > size) {
      stop_if_requested();
      const int count = size_of(survivors) - next_size(size_of(survivors), search.limits());
      const Ranking last = lightest(survivors, weigh(survivors), keep, count);
      fallen.insert(fallen.end(), last.rbegin(), last.rend());
      survivors = without(survivors, top(last, count));
    }
    survivors.insert(survivors.end(), fallen.rbegin(), fallen.rend());
    return survivors;
  }

  /// No step passes over either limit.
  int next_size(int size, const Limits& limits) const {
    constexpr int kOneByOne = 500;
    const int step = step_.value_or(std::clamp(size - kOneByOne, 1, 1 + size / 10));
    return std::max(size - step, size > limits.max ? limits.max : limits.min);
  }

  /// The allowed sizes on the way down, ascending.
  std::vector<int> allowed_sizes(int features, const Limits& limits) const {
    std::vector<int> sizes;
    for (int size = features; size > limits.min; size = next_size(size, limits)) {
      if (size <= limits.max) sizes.push_back(size);
    }
    sizes.push_back(limits.min);
    std::ranges::reverse(sizes);
    return sizes;
  }

  std::optional<int> step_;
};

const Registration<Strategy, RecursiveElimination> kRecursiveElimination(
    {.name = "rfe",
     .summary = "recursive feature elimination: fits, drops the lightest features, and repeats",
     .source =
         "Guyon, Weston, Barnhill and Vapnik (2002), Gene selection for cancer classification using support "
         "vector machines"});

}  // namespace
}  // namespace pare
