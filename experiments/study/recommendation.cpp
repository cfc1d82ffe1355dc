// The winner among many lists scored well partly by luck. The bootstrap takes that off (Tsamardinos,
// Greasidou and Borboudakis, 2018): it picks on a resample of the held-out rows, and scores the pick on the
// rest. Parts of the rows are resampled, each standing in by its jackknife pseudo-value, so that no metric is
// computed again.

#include "experiments/study/recommendation.hpp"

#include <algorithm>
#include <cmath>

namespace pare {
namespace {

/// A held-out merit, with a pseudo-value for each part of the rows. Their mean is the merit.
struct Merit {
  double value = 0;
  Vector parts;

  Merit(const Metric& metric, double score, const std::vector<double>& without_parts)
      : value(metric.oriented(score)) {
    const Eigen::ArrayXd without = Eigen::ArrayXd::Map(without_parts.data(), size_of(without_parts));
    parts = value + metric.oriented(size_of(without_parts) - 1) * (without.mean() - without);
  }
};

struct List {
  int method;
  int size;       ///< as in Recommendation
  double length;  ///< the most features that its score may be owed to
  Merit merit;
  double search_merit;  ///< of the final search's own features; NaN if unknown
};

const Selection::Nested& nested_at(const JobRecord& final, int size) {
  return *std::ranges::find(final.selection.nested, size, &Selection::Nested::size);
}

bool is_empty(const DataOutcome& outcome, const List& list) {
  return list.size == 0 && outcome.methods[list.method].final->selection.features.empty();
}

/// Those with finite scores, the shortest first.
std::vector<List> lists_of(const DataOutcome& outcome, const HeldOutScorer& scorer) {
  const Metric& metric = *outcome.data->metric;
  std::vector<List> lists;
  for (int position = 0; position < size_of(outcome.methods); ++position) {
    const MethodOutcome& method = outcome.methods[position];
    const auto add = [&](int size, double length, double score, double search_score) {
      if (std::isfinite(score))
        lists.push_back({position,
                         size,
                         length,
                         {metric, score, scorer.without_parts(method, size)},
                         metric.oriented(search_score)});
    };
    const Selection& final = method.final->selection;
    bool covered = false;
    for (const auto& [size, score] : method.held_out_by_size) {
      if (outcome.data->methods.size() == 1 ||
          !std::ranges::contains(method.final->shorter_fits, size, &ShorterFit::size))
        continue;
      const Selection::Nested& nested = nested_at(*method.final, size);
      add(size, size_of(nested.features), score, nested.search_score);
      covered |= nested.features == final.features && score == method.test_mean;
    }
    if (!covered)
      add(0, std::max<double>(method.features, size_of(final.features)), method.test_mean,
          final.search_score);
  }
  std::erase_if(lists, [](const List& list) { return !list.merit.parts.allFinite(); });
  // A final search that found nothing has no list to offer, however well those of the test splits did.
  const auto empty = [&](const List& list) { return is_empty(outcome, list); };
  if (!std::ranges::all_of(lists, empty)) std::erase_if(lists, empty);
  std::ranges::stable_sort(lists, {}, &List::length);
  return lists;
}

double error_of(const Vector& parts) {
  const double error = mean_and_deviation({parts.begin(), parts.end()}).second / std::sqrt(parts.size());
  return error < 1e-10 * std::abs(parts.mean()) ? 0 : error;
}

/// A held-out score is that of the lists of the test splits. The final search may have gone astray where they
/// did not, and its list then scores far worse on its own search folds, which usually flatter it.
void drop_strays(std::vector<List>& lists, const Tolerance& tolerance) {
  const auto gap_of = [](const List& list) { return list.search_merit - list.merit.value; };
  std::vector<double> gaps;
  for (const List& list : lists) {
    if (std::isfinite(gap_of(list))) gaps.push_back(gap_of(list));
  }
  if (gaps.empty()) return;
  std::ranges::sort(gaps);
  const double usual = std::min(0.0, gaps[gaps.size() / 2]);
  std::erase_if(lists, [&](const List& list) {
    return gap_of(list) < usual - tolerance.at(list.merit.value) - 2 * error_of(list.merit.parts);
  });
}

/// The rule of the recommendation.
struct Picker {
  std::span<const List> lists;
  Tolerance tolerance;

  /// The best of the shortest lists within the tolerance, which may cost at most half of what features gain.
  Index operator()(const Vector& merits, double baseline) const {
    const double best = merits.maxCoeff();
    const double enough = best - std::clamp((best - baseline) / 2, 0.0, tolerance.at(best));
    Index picked =
        std::ranges::find_if(merits, [&](double merit) { return merit >= enough; }) - merits.begin();
    for (Index i = picked + 1; i < merits.size() && lists[i].length == lists[picked].length; ++i) {
      if (beats(merits(i), merits(picked))) picked = i;
    }
    return picked;
  }
};

/// For each part, the mean merit there of the picks that were made without it.
Vector out_of_bag_merits(const Picker& pick, const Merit& baseline) {
  constexpr int kResamples = 1000;
  const Index parts = baseline.parts.size();
  Matrix values(size_of(pick.lists), parts);
  for (int i = 0; i < size_of(pick.lists); ++i) values.row(i) = pick.lists[i].merit.parts;
  Random random;
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(parts);
  Eigen::ArrayXd counts = sums;
  for (int resample = 0; resample < kResamples; ++resample) {
    Vector shares = Vector::Zero(parts);
    for (Index draw = 0; draw < parts; ++draw)
      shares(random.below(static_cast<int>(parts))) += 1 / static_cast<double>(parts);
    const Eigen::ArrayXd left_out = (shares.array() == 0).cast<double>();
    sums += left_out *
            values.row(pick(values.lazyProduct(shares), baseline.parts.dot(shares))).transpose().array();
    counts += left_out;
  }
  return sums / counts;
}

/// With the error that its pseudo-values show. They see the luck of the test rows alone, and not that of
/// training.
Estimate estimate_of(const DataOutcome& outcome, double value, const Vector& parts) {
  return {value, error_of(parts) * with_training_luck(outcome.overlap(), size_of(outcome.data->test_splits)),
          static_cast<double>(parts.size() - 1)};
}

/// On noise, a list scores as the baseline does under a metric of order or of labels, and there a one-sided
/// test at 5% holds. Under an error it scores worse, so a gain of two thirds of a standard error is as rare.
/// Too few rows for a test are no reason to keep nothing.
bool is_shown(const Estimate& gain, const Metric& metric) {
  const bool of_errors = !metric.larger_is_better() || metric.traits().from_squares != nullptr;
  return !(gain.value < gain.reach(of_errors ? 0.5 : 2 * kSignificance));
}

void name_list(Recommendation& advice, const DataOutcome& outcome) {
  const MethodOutcome& method = outcome.methods[advice.method];
  const auto take = [&](const auto& selection) {
    advice.features = selection.features;
    advice.setting = selection.setting;
    advice.setting_words = selection.setting_words;
  };
  advice.size > 0 ? take(nested_at(*method.final, advice.size)) : take(method.final->selection);
  const MethodSummary& summary = outcome.data->method(method.name);
  advice.extractor = summary.extractor;
  const auto chosen = advice.setting_words.extract("model");
  advice.model = chosen ? chosen.mapped() : summary.model;

  for (const StandIn& pair : method.final->stand_ins) {
    if (contains(advice.features, pair.selected) && !contains(advice.features, pair.other))
      advice.stand_ins.push_back(pair);
  }
  const auto tested_list = [&](const JobRecord* record) -> const Subset& {
    return advice.size > 0 ? record->trial_at(advice.size)->features : record->selection.features;
  };
  if (method.splits.size() < 2 || (advice.size > 0 && tested_list(method.splits.front()).empty())) return;
  for (const int feature : advice.features) {
    const auto times = std::ranges::count_if(
        method.splits, [&](const JobRecord* record) { return contains(tested_list(record), feature); });
    advice.recurrence.push_back(static_cast<double>(times) / size_of(method.splits));
  }
}

}  // namespace

std::optional<Recommendation> recommend(const DataOutcome& outcome, const HeldOutScorer& scorer) {
  const DataSummary& data = *outcome.data;
  const Metric& metric = *data.metric;
  if (data.parts.empty()) return std::nullopt;
  const Tolerance tolerance = data.tolerance.for_metric(metric);
  std::vector<List> lists = lists_of(outcome, scorer);
  drop_strays(lists, tolerance);
  const auto [baseline_score, baseline_parts] = scorer.featureless();
  const Merit baseline(metric, baseline_score, baseline_parts);
  if (lists.empty() || !baseline.parts.allFinite()) return std::nullopt;

  const Picker pick{lists, tolerance};
  const List& best = *std::ranges::max_element(lists, {}, [](const List& list) { return list.merit.value; });
  const List& picked = lists[pick(
      Vector::NullaryExpr(size_of(lists), [&](Index i) { return lists[i].merit.value; }), baseline.value)];
  const Vector out_of_bag = out_of_bag_merits(pick, baseline);
  double merit = std::fmin(picked.merit.value, out_of_bag.mean());
  // A lucky winner's parts may all be perfect, and show less doubt than there is.
  const Vector& doubtful =
      error_of(out_of_bag) > error_of(picked.merit.parts) ? out_of_bag : picked.merit.parts;
  Recommendation advice{
      .method = picked.method,
      .size = picked.size,
      .lists = size_of(lists),
      .own_score = metric.oriented(picked.merit.value),
      .best_score = metric.oriented(best.merit.value),
      .best_length = static_cast<int>(std::lround(best.length)),
      .constant = scorer.constant_for(outcome.data->trained_rows()),
      .baseline = baseline_score,
      .gain_over_none = estimate_of(outcome, merit - baseline.value, doubtful - baseline.parts)};
  advice.beats_baseline =
      !is_empty(outcome, picked) && beats(merit, baseline.value) && is_shown(advice.gain_over_none, metric);
  const bool empty = is_empty(outcome, picked) || (!advice.beats_baseline && data.methods.size() > 1);
  if (empty) merit = baseline.value;
  const Vector& parts = empty ? baseline.parts : doubtful;
  if (!empty) name_list(advice, outcome);

  advice.score = metric.oriented(merit);
  const Estimate expected = estimate_of(outcome, merit, parts);
  const double reach = empty && expected.error == 0 ? 0 : expected.reach();
  const double most = std::isnan(reach) ? reach : std::fmin(merit + reach, metric.oriented(scorer.perfect()));
  std::tie(advice.low, advice.high) = std::minmax({metric.oriented(merit - reach), metric.oriented(most)});

  for (const int method : outcome.standing()) {
    const auto all = std::ranges::find(lists, method, &List::method);
    if (!outcome.methods[method].baseline || all == lists.end()) continue;
    advice.all_features = method;
    advice.gain_over_all = estimate_of(outcome, merit - all->merit.value, parts - all->merit.parts);
    break;
  }
  return advice;
}

}  // namespace pare
