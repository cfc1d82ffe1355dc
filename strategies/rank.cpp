#include "framework/strategy.hpp"
#include "strategies/ranking.hpp"

namespace pare {
namespace {

class Rank : public Strategy {
 public:
  Needs needs() const override { return Needs::kWeights; }

  Effort effort(const Limits& limits, int /*features*/) const override {
    return {.evaluations = limits.fixed() ? 0.0 : size_of(size_ladder(limits.min, limits.max)),
            .weighings = limits.fixed() ? 1.0 : 4.0};
  }

  Subset run(Search& search) const override {
    const Subset everything = sequence(search.features());
    const int size =
        search.best_size([&](int fold) { return ranked(search, search.weigher(fold)(everything)); },
                         size_ladder(search.limits().min, search.limits().max));
    search.reported_weights = search.scorer().weigh(search.problem());
    return top(ranked(search, search.reported_weights), size);
  }
};

const Registration<Strategy, Rank> kRank(
    {.name = "rank",
     .summary = "keeps the features with the largest weights; the search folds choose how many",
     .source = "Guyon and Elisseeff (2003), An introduction to variable and feature selection"});

}  // namespace
}  // namespace pare
