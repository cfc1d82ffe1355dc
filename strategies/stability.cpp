#include <algorithm>
#include <cmath>

#include "framework/parallel.hpp"
#include "framework/problem.hpp"
#include "framework/strategy.hpp"
#include "strategies/ranking.hpp"

namespace pare {
namespace {

class StabilitySelection : public Strategy {
 public:
  explicit StabilitySelection(Parameters& p)
      : subsamples_(p.whole("subsamples", 100, {.min = 2, .max = 10'000}, "random halves of the rows")),
        threshold_(p.real("threshold", 0.6, kShare, "the share of them in which a feature must be chosen")),
        each_(p.whole_or_auto("each", kAuto, {.min = 1},
                              "features chosen in each half; auto is the root of 0.8 times their number")) {}

  Needs needs() const override { return Needs::kWeights; }
  Effort effort(const Limits& /*limits*/, int /*features*/) const override {
    return {.weighings = subsamples_ / 4.0};
  }

  Subset run(Search& search) const override {
    const Problem& problem = search.problem();
    const Scorer& scorer = search.scorer();
    const int kept = size_of(search.limits().keep);
    const int each = each_.value_or(std::max(
        search.limits().min - kept, static_cast<int>(std::ceil(std::sqrt(0.8 * size_of(search.free()))))));
    const std::vector<Fold> halves =
        split({.kind = SplitRule::Kind::kHoldout, .repeats = subsamples_, .holdout = 0.5},
              problem.population(), search.random());
    std::vector<Subset> chosen(halves.size());
    const Samples& samples = problem.samples();
    parallel_within_memory(
        subsamples_, 4.0 * samples.rows() * samples.columns() + scorer.scratch_bytes(samples.rows() / 2),
        [&](int i) {
          const Weights own = search.step(i, [&] {
            const Problem half = problem.take_rows(
                size_of(halves[i].validation) > 1 ? halves[i].validation : sequence(samples.rows()));
            return scorer.has_path() ? earliness(scorer.path(half.samples(), kept + each), search.features())
                                     : scorer.weigh(half);
          });
          chosen[i] = top(ranked(search, own), kept + each);
          std::erase_if(chosen[i], [&](int j) { return own[j] == 0; });
        });
    Weights shares(search.features());
    for (const Subset& subset : chosen) {
      for (const int feature : subset) ++shares[feature];
    }
    for (double& share : shares) share /= subsamples_;
    search.reported_weights = shares;
    const auto stable = std::ranges::count_if(search.free(), [&](int j) { return shares[j] >= threshold_; });
    return settle_size(search, ranked(search, shares), static_cast<int>(stable));
  }

 private:
  int subsamples_;
  double threshold_;
  std::optional<int> each_;
};

const Registration<Strategy, StabilitySelection> kStabilitySelection(
    {.name = "stability",
     .summary = "keeps the features that the scorer chooses in most random halves of the rows",
     .source = "Meinshausen and Bühlmann (2010), Stability selection"});

}  // namespace
}  // namespace pare
