#include <algorithm>
#include <cmath>

#include "framework/memory.hpp"
#include "framework/parallel.hpp"
#include "framework/problem.hpp"
#include "framework/strategy.hpp"
#include "strategies/ranking.hpp"

namespace pare {
namespace {

/// The chance of at most that many heads in so many tosses.
double at_most_heads(int heads, int tosses) {
  double sum = 0;
  double chance = std::pow(0.5, tosses);
  for (int i = 0; i <= heads; ++i) {
    sum += chance;
    chance *= (tosses - i) / (i + 1.0);
  }
  return sum;
}

/// Those features, followed by as many shadows, or five: copies whose rows are shuffled.
Problem with_shadows(const Problem& problem, const Subset& features, Random& random) {
  constexpr int kFewestShadows = 5;
  std::vector<int> all = features;
  while (size_of(all) < size_of(features) + kFewestShadows)
    all.insert(all.end(), features.begin(), features.end());
  const Samples copies = problem.samples().take_features(all);
  const Layout& layout = copies.layout();
  const Random shuffles(random.bits());
  Matrix x = large_matrix(copies.rows(), copies.columns());
  parallel_for(size_of(all), [&](int j) {
    const Rows order =
        j < size_of(features) ? sequence(copies.rows()) : shuffles.fork(j).permutation(copies.rows());
    x.middleCols(layout.first(j), layout.width(j)) = copies.block(order, layout.columns_of({&j, 1}));
  });
  return problem.with_samples({std::move(x), layout, copies.target(), Random(random.bits())});
}

class Boruta : public Strategy {
 public:
  explicit Boruta(Parameters& p)
      : rounds_(p.whole("iterations", 100, {.min = 1, .max = 1000}, "the most fits")),
        alpha_(p.real("alpha", 0.01, kShare, "significance of a decision, after Bonferroni's correction")) {}

  Needs needs() const override { return Needs::kWeights; }
  Effort effort(const Limits& /*limits*/, int /*features*/) const override {
    return {.weighings = rounds_ / 2.0};
  }

  Subset run(Search& search) const override {
    Subset undecided = search.free();
    Subset confirmed;
    Subset in_play = search.candidates();
    std::vector<int> hits(search.features());
    Weights standing(search.features());  // the sum of its weights over the best shadow's
    int round = 0;
    while (round < rounds_ && !undecided.empty() && (round == 0 || !search.out_of_time())) {
      ++round;
      const Problem shadowed = with_shadows(search.problem(), in_play, search.random());
      const Weights weights = search.step(round, [&] { return search.scorer().weigh(shadowed); });
      const double bar = *std::max_element(weights.begin() + size_of(in_play), weights.end());
      for (int i = 0; i < size_of(in_play); ++i) {
        hits[in_play[i]] += static_cast<int>(beats(weights[i], bar));
        standing[in_play[i]] += weights[i] / (weights[i] + bar + 1e-300);
      }
      const double level = alpha_ / size_of(search.free());
      int too_few = -1;  // hits, or misses, to be chance
      while (at_most_heads(too_few + 1, round) < level && too_few < round) ++too_few;
      Subset winners = undecided;
      Subset losers = undecided;
      std::erase_if(winners, [&](int j) { return round - hits[j] > too_few; });
      std::erase_if(losers, [&](int j) { return hits[j] > too_few || contains(winners, j); });
      confirmed = united(confirmed, winners);
      in_play = without(in_play, losers);
      undecided = without(undecided, united(winners, losers));
    }
    // Those still undecided stay if they beat the shadows more often than not.
    std::erase_if(undecided, [&](int j) { return 2 * hits[j] <= round; });
    const Subset accepted = united(confirmed, undecided);
    for (double& weight : standing) weight /= std::max(1, round);
    search.reported_weights = standing;
    for (const int j : accepted) standing[j] += 1;
    return settle_size(search, ranked(search, standing), size_of(accepted));
  }

 private:
  int rounds_;
  double alpha_;
};

const Registration<Strategy, Boruta> kBoruta(
    {.name = "boruta",
     .summary = "keeps all features that reliably outweigh shuffled copies; the paper's scorer is forest",
     .source = "Kursa and Rudnicki (2010), Feature selection with the Boruta package"});

}  // namespace
}  // namespace pare
