#include "strategies/auto/guided_forward.hpp"

#include <algorithm>
#include <cmath>

namespace pare::strategies {
namespace {

/// A merit as a log-likelihood, but for a constant. That is exact for normal errors and for the log loss. For
/// the ROC area it roughly follows two normal classes.
std::function<double(double)> likelihood_under(const Problem& problem) {
  const Target& target = problem.samples().target();
  const double rows = effective_rows(target.training_weights_or_ones());
  if (target.task == Task::kRegression)
    return [rows](double merit) { return -rows / 2 * std::log(std::max(-merit, 1e-300)); };
  if (!problem.metric().larger_is_better()) return [rows](double merit) { return rows * merit; };
  // A concordance counts as an area would among as many rows as there are events, twice over.
  const double balance =
      target.survival() ? 2 * target.events.mean() : 2 * (1 - target.training_means().squaredNorm());
  return [=](double area) { return -rows * balance * std::sqrt(1.02 - area); };
}

}  // namespace

Problem smoothly_scored(const Problem& rows, const Model& model) {
  static const Choice<Metric> kSquares("mse");
  static const Choice<Metric> kLogLoss("log_loss");
  static const Choice<Metric> kArea("roc_auc");
  const Target& target = rows.samples().target();
  if (target.survival()) return rows;
  if (!target.classification()) return rows.with_metric(*kSquares);
  return rows.with_metric(target.outputs() > 2 && model.traits().logits ? *kLogLoss : *kArea);
}

Ranking guided_forward(Search& search, Ranking ranking, const Guidance& guidance) {
  constexpr int kFullSteps = 2;  // after which gains mostly shrink, so that old ones are a fair guide
  const auto likelihood_of = likelihood_under(search.problem());
  const int kept = size_of(search.limits().keep);
  const int end = std::min(guidance.places + guidance.spare, size_of(ranking));
  Weights log_odds(search.features());
  for (int place = kept; place < end; ++place)
    log_odds[ranking[place]] = -guidance.trust * std::log(place - kept + 3);
  Weights worth = log_odds;

  double reached = 0;  // the first step's gains are compared only with each other
  for (int place = kept; place < std::min(guidance.places, end - 1); ++place) {
    Ranking moves(ranking.begin() + place, ranking.begin() + end);
    std::ranges::stable_sort(moves, std::greater(), [&](int feature) { return worth[feature]; });
    if (place >= kept + kFullSteps) moves.resize(std::min(guidance.batch, size_of(moves)));
    const std::vector<double> merits = search.score_moves(top(ranking, place), moves);
    int best = 0;
    for (int i = 0; i < size_of(moves); ++i) {
      worth[moves[i]] = likelihood_of(merits[i]) - reached + log_odds[moves[i]];
      if (beats(worth[moves[i]], worth[moves[best]])) best = i;
    }
    if (merits[best] == kUnscored) break;
    reached = likelihood_of(merits[best]);
    const auto next = std::ranges::find(ranking, moves[best]);
    std::rotate(ranking.begin() + place, next, next + 1);
  }
  return ranking;
}

}  // namespace pare::strategies
