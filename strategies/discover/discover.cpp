// pare's own test of features. A Bayesian additive model gives each feature a probability of mattering beyond
// all others, and a permutation test of the whole table guards against finding anything in noise.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "framework/core/parallel.hpp"
#include "framework/core/scope.hpp"
#include "framework/linalg/products.hpp"
#include "framework/linalg/sorting.hpp"
#include "strategies/discover/sampler.hpp"
#include "strategies/false_discoveries.hpp"
#include "strategies/ranking.hpp"

namespace pare::strategies {
namespace {

/// What the features show one at a time.
struct Screening {
  Weights strengths;  ///< the log odds of each one's best term, but for a constant
  double p = 1;       ///< the chance that a shuffled target gives any feature as much as the strongest has

  static auto members(auto& self) { return std::tie(self.strengths, self.p); }
};

Screening screen(const AdditiveModel& model, const Matrix& responses, const Subset& features, int shuffles,
                 const Random& random) {
  constexpr Index kBlock = 32;
  const Matrix scores = model.adjusted(responses).colwise().normalized();
  const Index outputs = scores.cols();
  Matrix versions(scores.rows(), (shuffles + 1) * outputs);
  parallel_for(shuffles + 1, [&](int i) {
    versions.middleCols(i * outputs, outputs) =
        i == 0 ? scores : scores(model.shuffled_rows(random.fork(i)), Eigen::all);
  });

  Screening screening{Weights(features.size(), -HUGE_VAL)};
  Matrix strongest(shuffles + 1, (size_of(features) + kBlock - 1) / kBlock);
  parallel_blocks(size_of(features), kBlock, [&](Index first, Index count) {
    const Terms terms = model.terms_of(Indices(features).subspan(first, count));
    const Matrix squares = cross_product(terms.columns, versions).cwiseAbs2() * (model.freedom() / 2.0);
    const Vector log_priors = terms.priors.log();
    for (int i = 0; i <= shuffles; ++i) {
      const Vector strengths = log_priors + squares.middleCols(i * outputs, outputs).rowwise().sum();
      strongest(i, first / kBlock) = strengths.maxCoeff();
      for (int term = 0; i == 0 && term < strengths.size(); ++term) {
        double& own = screening.strengths[first + terms.owners[term]];
        own = std::max(own, strengths(term));
      }
    }
  });
  const Vector maxima = strongest.rowwise().maxCoeff();
  screening.p = static_cast<double>(
                    std::ranges::count_if(maxima, [&](double most) { return !beats(maxima(0), most); })) /
                (shuffles + 1);
  return screening;
}

/// The mean chance of being noise among the features that are at least as likely to be real (Storey, 2003).
/// One that is likelier noise than real gets its own chance, so that sure features do not carry it in.
Weights q_values_of(const Weights& shares) {
  const Ranking order = by_falling(shares);
  Weights q_values(shares.size());
  double noise = 0;
  for (int first = 0, end = 0; first < size_of(order); first = end) {
    const double share = shares[order[first]];
    for (; end < size_of(order) && tied(shares[order[end]], share); ++end) noise += 1 - share;
    for (int i = first; i < end; ++i) q_values[order[i]] = share > 0.5 ? noise / end : 1 - share;
  }
  return q_values;
}

/// Numbers that are mostly one of a few values are no better than their ranks.
bool has_own_scale(const Target& target) {
  const auto varied = [](const Vector& values) {
    const Vector rising = sorted(values);
    const Index span = rising.size() / 4;
    return span > 0 &&
           (rising.tail(rising.size() - span).array() > rising.head(rising.size() - span).array()).all();
  };
  return target.task == Task::kRegression && std::ranges::all_of(target.values.colwise(), varied);
}

class Discover : public FalseDiscoveryControl {
 public:
  explicit Discover(Parameters& p)
      : FalseDiscoveryControl(p, Needs::kRows),
        sweeps_(p.whole("sweeps", 100, {.min = 10, .max = 1'000'000},
                        "draws from each chain; more steady the q-values")),
        most_rows_(
            p.whole("max_rows", 20'000, {.min = 50}, "the most rows to use; a larger table is sampled")) {}

  Effort effort(const Limits& /*limits*/, int /*features*/) const override { return {}; }

 private:
  static constexpr int kPilotSweeps = 15;
  // Features that go on: from screening to the short chains, from those to the long ones, and late to the
  // long ones.
  static constexpr int kScreened = 400;
  static constexpr int kPromising = 60;
  static constexpr int kLate = 20;

  Tested test(Search& search, int fold) const override {
    Problem problem = search.problem().within(fold);
    if (problem.samples().rows() > most_rows_) problem = problem.take_rows(sequence(most_rows_));
    std::vector models{AdditiveModel(problem, AdditiveModel::Scale::kRanks)};
    if (has_own_scale(problem.samples().target())) models.emplace_back(problem, AdditiveModel::Scale::kOwn);
    const AdditiveModel& model = models.front();
    Tested tested{Weights(search.features()), Weights(search.features(), 1)};
    if (model.freedom() < 2) return tested;
    const Random random = search.random().fork(fold);
    const Subset& free = search.free();
    const auto step = [&](int number, const auto& compute) {
      return search.step(step_number(fold, number, 4), compute);
    };

    const int shuffles = std::max(200, static_cast<int>(std::ceil(2 / fdr()))) - 1;
    const Screening screening = step(0, [&] {
      return screen(model, model.response().expected(), free, shuffles, random.fork("shuffles"));
    });
    Subset listed = pick(free, top(by_falling(screening.strengths), std::max(kScreened, size_of(free) / 10)));

    // A short chain on each scale shows which of them fits, and which features are worth a long one.
    const Terms terms = model.terms_of(listed);
    std::vector<Inclusion> pilots(models.size());
    parallel_for(size_of(models), [&](int i) {
      pilots[i] = step(1 + i, [&] {
        return sample_inclusion(models[i], terms, {size_of(free), 1, kPilotSweeps}, random.fork(i));
      });
    });
    const auto best = std::ranges::min_element(pilots, {}, &Inclusion::misfit);
    const double found = std::reduce(best->shares.begin(), best->shares.end());
    const Subset unlisted = without(free, listed);
    listed = pick(listed, top(by_falling(best->promise), kPromising + static_cast<int>(2 * found)));
    if (!unlisted.empty()) {
      // A feature may show only once others have been allowed for.
      const Matrix rest =
          Matrix::Map(best->residuals.data(), model.response().lower.rows(), model.response().lower.cols());
      listed = united(
          listed, pick(unlisted, top(by_falling(screen(model, rest, unlisted, 0, random).strengths), kLate)));
    }
    // Few rows are quick to sample, and are the likeliest to hold a chain in one model.
    const int chains = model.freedom() < 150 ? 16 : 4;
    const Inclusion inclusion = step(3, [&] {
      return sample_inclusion(models[best - pilots.begin()], model.terms_of(listed),
                              {size_of(free), chains, sweeps_}, random.fork("chains"));
    });

    const Weights q_values = q_values_of(inclusion.shares);
    for (int i = 0; i < size_of(listed); ++i) {
      tested.q_values[listed[i]] = std::max(q_values[i], screening.p);
      tested.weights[listed[i]] = inclusion.shares[i] + 1e-6 * std::min(1.0, inclusion.promise[i]);
    }

    if (screening.p <= fdr() && std::ranges::min(tested.q_values) > fdr())
      add_note(
          "the target is related to the features, but no single one stands out from its rivals; group "
          "correlated features, or use boruta");
    return tested;
  }

  int sweeps_;
  int most_rows_;
};

const Registration<Strategy, Discover> kDiscover(
    {.name = "discover",
     .summary =
         "pare's own: finds the features that matter beyond all others, at a stated false discovery rate"});

}  // namespace
}  // namespace pare::strategies
