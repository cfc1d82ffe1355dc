#include <algorithm>
#include <numeric>

#include "framework/problem.hpp"
#include "framework/strategy.hpp"
#include "strategies/ranking.hpp"

namespace pare {
namespace {

class Embedded : public Strategy {
 public:
  Needs needs() const override { return Needs::kJointWeights; }
  Effort effort(const Limits& /*limits*/, int /*features*/) const override { return {.weighings = 1}; }

  Subset run(Search& search) const override {
    const Scorer& scorer = search.scorer();
    const Limits& limits = search.limits();
    const Weights& weights = search.reported_weights = scorer.weigh(search.problem());
    const double mean = std::reduce(weights.begin(), weights.end()) / size_of(weights);
    const auto stands = [&](int j) { return scorer.has_path() ? weights[j] > 0 : !beats(mean, weights[j]); };
    const auto accepted = static_cast<int>(std::ranges::count_if(search.free(), stands));
    const int natural = size_of(limits.keep) + accepted;
    if (!scorer.has_path() || (limits.allow(natural) && !limits.fixed()))
      return settle_size(search, ranked(search, weights), accepted);
    const Path path = scorer.path(search.problem().samples(), std::clamp(natural, limits.min, limits.max));
    return settle_size(search, ranked(search, earliness(path, search.features())), accepted);
  }
};

const Registration<Strategy, Embedded> kEmbedded(
    {.name = "embedded",
     .summary = "lets one fit choose: the lasso's non-zero weights, or any other model's from their mean up",
     .source = "Lal, Chapelle, Weston and Elisseeff (2006), Embedded methods"});

}  // namespace
}  // namespace pare
