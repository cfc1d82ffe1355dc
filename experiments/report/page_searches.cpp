#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "experiments/report/page_parts.hpp"

namespace pare::report {
namespace {

/// The mean and the range of the scores of several searches at one place on an axis.
struct ScoreBand {
  double sum = 0;
  int count = 0;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void add(double score) {
    if (std::isnan(score)) return;
    sum += score;
    ++count;
    low = std::min(low, score);
    high = std::max(high, score);
  }
  PageValue at(std::int64_t place) const {
    return PageValue::list(std::array<PageValue, 4>{place, count > 0 ? sum / count : kNoFigure, low, high});
  }
};

const std::vector<const JobRecord*>& repeated_searches(const MethodOutcome& method) {
  return method.splits.empty() ? method.finals : method.splits;
}

/// The points, by rising size, that beat every smaller one.
std::vector<Selection::Point> undominated(const std::vector<Selection::Point>& by_size,
                                          const Measure& measure) {
  const double sign = measure.larger_is_better ? 1 : -1;
  std::vector<Selection::Point> front;
  for (const Selection::Point& point : by_size) {
    if (std::isfinite(point.score) && (front.empty() || beats(sign * point.score, sign * front.back().score)))
      front.push_back(point);
  }
  return front;
}

}  // namespace

std::vector<int> spaced_positions(int count, int most, double power) {
  if (count <= most) return sequence(count);
  std::vector<int> positions(most);
  for (int i = 0; i < most; ++i)
    positions[i] = i + static_cast<int>((count - most) * std::pow(i / (most - 1.0), power));
  return positions;
}

PageValue page_splits(const DataSummary& data, const MethodOutcome& method, PageDetail detail) {
  if (method.splits.empty()) return {};
  const std::vector<int> drawn = spaced_positions(size_of(method.splits), detail.between(25, 100));
  return PageValue::object(
      {{"count", method.splits.size()},
       {"heldOut", PageValue::list(pick(method.record_scores, drawn))},
       {"search", PageValue::list(drawn, [&](int i) { return method.splits[i]->selection.search_score; })},
       {"names",
        data.split_names.empty()
            ? PageValue()
            : PageValue::list(drawn, [&](int i) { return data.split_names[method.splits[i]->id.split]; })},
       {"overflowed", std::isinf(method.test_mean)},
       {"heldOutMean", method.test_mean},
       {"searchMean", method.search_score}});
}

PageValue page_sizes(const MethodOutcome& method, const Measure& measure, PageDetail detail) {
  std::map<int, ScoreBand> band_of_size;
  for (const JobRecord* record : repeated_searches(method)) {
    for (const Selection::Point& point : record->selection.by_size) band_of_size[point.size].add(point.score);
  }
  if (band_of_size.size() < 2) return {};
  const std::vector<std::pair<int, ScoreBand>> bands(band_of_size.begin(), band_of_size.end());
  const std::vector<Selection::Point> front = undominated(method.final->selection.by_size, measure);
  const int most = detail.between(24, 80);
  const auto band = [&](int i) { return bands[i].second.at(bands[i].first); };
  const auto point = [&](int i) {
    return PageValue::list(std::array<PageValue, 2>{front[i].size, front[i].score});
  };
  return PageValue::object({{"thinned", std::max(size_of(bands), size_of(front)) > most},
                            {"band", PageValue::list(spaced_positions(size_of(bands), most, 3), band)},
                            {"front", PageValue::list(spaced_positions(size_of(front), most, 3), point)}});
}

PageValue page_held_out_sizes(const MethodOutcome& method) {
  if (method.held_out_by_size.size() < 2) return {};
  return PageValue::list(method.held_out_by_size, [](const SizeScore& point) {
    return PageValue::list(std::array<PageValue, 2>{point.size, point.mean});
  });
}

PageValue page_trace(const MethodOutcome& method, PageDetail detail) {
  // The curve starts where every search has a score.
  std::int64_t first = 1;
  std::int64_t last = 0;
  for (const JobRecord* record : repeated_searches(method)) {
    if (record->selection.trace.empty()) return {};
    first = std::max(first, record->selection.trace.front().evaluations);
    last = std::max(last, record->selection.evaluations);
  }
  if (last <= first) return {};
  const int steps = detail.between(16, 40);
  std::vector<std::int64_t> counts;
  for (int step = 0; step <= steps; ++step) {
    const std::int64_t count =
        std::llround(std::exp(std::lerp(std::log(first), std::log(last), static_cast<double>(step) / steps)));
    if (counts.empty() || count > counts.back()) counts.push_back(count);
  }
  return PageValue::list(counts, [&](std::int64_t count) {
    ScoreBand band;
    for (const JobRecord* record : repeated_searches(method)) {
      const auto& trace = record->selection.trace;
      band.add(std::prev(std::ranges::upper_bound(trace, count, {}, &Selection::Point::evaluations))->score);
    }
    return band.at(count);
  });
}

}  // namespace pare::report
