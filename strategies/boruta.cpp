#include <algorithm>
#include <cmath>
#include <numeric>

#include "framework/core/scope.hpp"
#include "framework/search/adjustment.hpp"
#include "framework/search/problem.hpp"
#include "framework/strategy.hpp"
#include "strategies/ranking.hpp"

namespace pare::strategies {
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

double middle_of(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

/// The features in play, followed by shadows of the free ones: copies whose rows are shuffled, doubled until
/// there are five.
Problem with_shadows(const Problem& problem, const Subset& in_play, const Subset& keep, Random& random) {
  constexpr int kFewestShadows = 5;
  const Subset free = without(in_play, keep);
  std::vector<int> all = in_play;
  for (int copies = 1, made = 0; made * size_of(free) < kFewestShadows; copies *= 2) {
    for (; made < copies; ++made) all.insert(all.end(), free.begin(), free.end());
  }
  const Samples copies = problem.samples().take_features(all);
  const Random shuffles(random.bits());
  const Proxies proxies(copies);
  const Samples shadowed = copies.rearranged([&](int j) {
    return j < size_of(in_play) ? sequence(copies.rows()) : proxies.donors(j, shuffles.fork(j));
  });
  return problem.with_samples(shadowed.with_random(Random(random.bits())));
}

/// Each feature's weights and the best shadow's, round by round.
struct History {
  int rounds() const { return size_of(bars); }

  /// The mean of each feature's weight as a share of its own and the best shadow's.
  Weights standing() const {
    Weights means(weights.size());
    for (int j = 0; j < size_of(weights); ++j) {
      for (int round = 0; round < size_of(weights[j]); ++round) {
        const double own = std::max(0.0, weights[j][round]);
        means[j] += own / (own + std::max(1e-300, bars[round])) / rounds();
      }
    }
    return means;
  }

  std::vector<Weights> weights;
  std::vector<int> hits;
  Weights bars;
};

class Boruta : public Strategy {
 public:
  explicit Boruta(Parameters& p)
      : Strategy({.needs = Needs::kWeights, .tests = true}),
        rounds_(p.whole("iterations", 100, {.min = 1, .max = 1000}, "the most fits")),
        alpha_(p.real("alpha", 0.01, kShare, "significance of a decision, after Bonferroni's correction")) {}

  Effort effort(const Limits& /*limits*/, int /*features*/) const override {
    return {.weighings = rounds_ / 2.0};
  }

  Subset run(Search& search) const override {
    return settle_size(search, [&](int fold) {
      History history{std::vector<Weights>(search.features()), std::vector<int>(search.features())};
      const auto [confirmed, tentative] = decide(search, fold, history);
      Weights standing = history.standing();
      if (fold == kAllRows) search.report(standing, {.confirmed = confirmed, .tentative = tentative});
      // The package's rough fix of those that are still undecided.
      Subset accepted = tentative;
      std::erase_if(accepted,
                    [&](int j) { return !beats(middle_of(history.weights[j]), middle_of(history.bars)); });
      accepted = united(accepted, confirmed);
      for (const int j : accepted) standing[j] += 1;
      return Cutoff{ranked(search, standing), size_of(accepted)};
    });
  }

 private:
  /// The confirmed features, and those that are still undecided.
  std::pair<Subset, Subset> decide(Search& search, int fold, History& history) const {
    const Problem problem = search.problem().within(fold);
    Random random = search.random().fork(fold);
    Subset undecided = search.free();
    Subset confirmed;
    Subset in_play = search.candidates();
    const auto play = [&] {
      const Problem shadowed = with_shadows(problem, in_play, search.limits().keep, random);
      const Weights weights = search.step(step_number(fold, history.rounds(), rounds_),
                                          [&] { return search.weigh(shadowed, Importance::kZScores); });
      const double bar =
          history.bars.emplace_back(*std::max_element(weights.begin() + size_of(in_play), weights.end()));
      for (int i = 0; i < size_of(in_play); ++i) {
        history.hits[in_play[i]] += static_cast<int>(beats(weights[i], bar));
        history.weights[in_play[i]].push_back(weights[i]);
      }
    };
    while (history.rounds() < rounds_ && !undecided.empty()) {
      if ((history.rounds() > 0 && search.archive().out_of_time()) || !finishes_in_time(play)) {
        if (history.rounds() == 0) throw OutOfTime();
        add_note("the time limit came before every feature was decided");
        break;
      }
      const int round = history.rounds();
      const double level = alpha_ / size_of(search.free());
      int too_few = -1;  // hits, or misses, to be chance
      while (at_most_heads(too_few + 1, round) < level && too_few < round) ++too_few;
      Subset winners = undecided;
      Subset losers = undecided;
      std::erase_if(winners, [&](int j) { return round - history.hits[j] > too_few; });
      std::erase_if(losers, [&](int j) { return history.hits[j] > too_few || contains(winners, j); });
      confirmed = united(confirmed, winners);
      in_play = without(in_play, losers);
      undecided = without(undecided, united(winners, losers));
    }
    return {confirmed, undecided};
  }
  int rounds_;
  double alpha_;
};

const Registration<Strategy, Boruta> kBoruta(
    {.name = "boruta",
     .summary = "keeps all features that reliably outweigh shuffled copies; the paper's scorer is forest",
     .source = "Kursa and Rudnicki (2010), Feature selection with the Boruta package; the tests are those of "
               "the package's version 8"});

}  // namespace
}  // namespace pare::strategies
