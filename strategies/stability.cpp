#include <algorithm>
#include <cmath>
#include <numeric>

#include "framework/core/parallel.hpp"
#include "framework/search/problem.hpp"
#include "framework/strategy.hpp"
#include "strategies/ranking.hpp"

namespace pare::strategies {
namespace {

class StabilitySelection : public Strategy {
 public:
  explicit StabilitySelection(Parameters& p)
      : Strategy({.needs = Needs::kWeights, .tests = true}),
        subsamples_(p.whole("subsamples", 100, {.min = 2, .max = 10'000}, "random halves of the rows")),
        threshold_(p.real("threshold", 0.6, kShare, "the share of them in which a feature must be chosen")),
        each_(p.whole_or_auto("each", kAuto, {.min = 1},
                              "features chosen in each half; auto is the root of 0.8 times their number")) {}

  Effort effort(const Limits& /*limits*/, int /*features*/) const override {
    return {.weighings = subsamples_ / 4.0};
  }

  Subset run(Search& search) const override {
    return settle_size(search, [&](int fold) {
      const Weights shares = selection_shares(search, fold);
      if (fold == kAllRows) search.report(shares, {.error_bound = error_bound(pick(shares, search.free()))});
      const auto stable =
          std::ranges::count_if(search.free(), [&](int j) { return shares[j] >= threshold_; });
      return Cutoff{ranked(search, shares), static_cast<int>(stable)};
    });
  }

 private:
  /// The paper's Theorem 1, for the mean number of features that a half chose. It needs a threshold above a
  /// half.
  std::optional<double> error_bound(const Weights& shares) const {
    if (threshold_ <= 0.5 || shares.empty()) return std::nullopt;
    return std::pow(std::reduce(shares.begin(), shares.end()), 2) / ((2 * threshold_ - 1) * size_of(shares));
  }

  /// The share of the halves of a fold's training rows in which each feature is chosen.
  Weights selection_shares(Search& search, int fold) const {
    const Problem problem = search.problem().within(fold);
    const Samples& samples = problem.samples();
    const Scorer& scorer = search.scorer();
    const int kept = size_of(search.limits().keep);
    const int size =
        kept + each_.value_or(std::max(search.limits().min - kept,
                                       static_cast<int>(std::ceil(std::sqrt(0.8 * size_of(search.free()))))));
    const std::vector<Fold> halves =
        split({.kind = SplitRule::Kind::kHoldout, .repeats = subsamples_, .holdout = 0.5},
              problem.population(), search.random().fork(fold));
    std::vector<std::optional<Subset>> chosen(halves.size());
    const auto choose = [&](int i) {
      if (i > 0 && search.archive().out_of_time()) return;
      const Weights own = search.step(step_number(fold, i, subsamples_), [&] {
        const Problem half = problem.take_rows(size_of(halves[i].validation) > 1 ? halves[i].validation
                                                                                 : sequence(samples.rows()));
        return scorer.traits().has_path ? earliness(scorer.path(half.samples(), size), search.features())
                                        : search.weigh(half);
      });
      std::erase_if(chosen[i].emplace(top(ranked(search, own), size)),
                    [&](int j) { return own[j] == 0 && !contains(search.limits().keep, j); });
    };
    finishes_in_time([&] {
      parallel_within_memory(
          subsamples_, samples.fit_bytes(samples.columns()) / 2 + scorer.scratch_bytes(samples.rows() / 2),
          choose);
    });
    std::erase(chosen, std::nullopt);
    if (chosen.empty()) throw OutOfTime();
    if (chosen.size() < halves.size()) add_note("the time limit came before all subsamples were fitted");
    Weights shares(search.features());
    for (const std::optional<Subset>& subset : chosen) {
      for (const int feature : *subset) ++shares[feature];
    }
    for (double& share : shares) share /= size_of(chosen);
    return shares;
  }
  int subsamples_;
  double threshold_;
  std::optional<int> each_;
};

const Registration<Strategy, StabilitySelection> kStabilitySelection(
    {.name = "stability",
     .summary = "keeps the features that the scorer chooses in most random halves of the rows",
     .source = "Meinshausen and Bühlmann (2010), Stability selection"});

}  // namespace
}  // namespace pare::strategies
