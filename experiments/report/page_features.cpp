#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <numeric>

#include "experiments/report/page_parts.hpp"
#include "framework/linalg/sorting.hpp"

namespace pare::report {
namespace {

constexpr int kMostNamedFeatures = 30;

/// The methods that leave some feature out, best first.
std::vector<const MethodOutcome*> selecting_methods(const DataOutcome& outcome) {
  std::vector<const MethodOutcome*> methods;
  for (const int i : outcome.standing()) {
    if (outcome.methods[i].features < size_of(outcome.data->features)) methods.push_back(&outcome.methods[i]);
  }
  return methods;
}

/// The number in each name, if the names differ in nothing else and the numbers only rise or only fall.
std::vector<double> numbering_of(const std::vector<std::string>& names) {
  const std::size_t start = names.front().find_first_of("0123456789");
  std::vector<double> numbers;
  std::string_view ending;
  for (const std::string& name : names) {
    if (start >= name.size() || name.compare(0, start, names.front(), 0, start) != 0) return {};
    const char* end = name.data() + name.size();
    const auto [rest, error] = std::from_chars(name.data() + start, end, numbers.emplace_back());
    if (numbers.size() == 1) ending = {rest, end};
    if (error != std::errc() || !std::isfinite(numbers.back()) || ending != std::string_view(rest, end))
      return {};
  }
  const bool monotonic = std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() ||
                         std::ranges::adjacent_find(numbers, std::less_equal()) == numbers.end();
  return monotonic ? numbers : std::vector<double>();
}

/// The weight of a feature at a step, which is zero unless it is active.
double weight_at(const PathStep& step, int feature) {
  const auto found = std::ranges::lower_bound(step.active, feature);
  return found != step.active.end() && *found == feature ? step.weights[found - step.active.begin()] : 0;
}

/// That of a numeric feature's coefficient, for one target or the positive class; otherwise 0.
int sign_of(const DataSummary& data, const JobRecord& final, int feature) {
  const Matrix& coefficients = final.description.coefficients;
  const Index row = std::ranges::find(final.columns, data.features[feature]) - final.columns.begin();
  const Index outputs = data.task == Task::kClassification ? 2 : 1;
  if (row >= coefficients.rows() || coefficients.cols() != outputs) return 0;
  const double slope = coefficients(row, outputs - 1) - (outputs == 2 ? coefficients(row, 0) : 0);
  return static_cast<int>(slope > 0) - static_cast<int>(slope < 0);
}

}  // namespace

PageValue page_frequency(const DataOutcome& outcome) {
  const std::vector<const MethodOutcome*> methods = selecting_methods(outcome);
  if (std::ranges::none_of(methods, [](const MethodOutcome* method) { return method->splits.size() > 1; }))
    return {};
  Weights totals(outcome.data->features.size());
  for (const MethodOutcome* method : methods)
    std::ranges::transform(totals, method->frequency, totals.begin(), std::plus());
  Ranking named = by_falling(totals);
  std::erase_if(named, [&](int feature) { return totals[feature] == 0; });
  if (named.empty()) return {};
  const int chosen = size_of(named);
  named.resize(std::min(chosen, kMostNamedFeatures));
  const auto row = [&](const MethodOutcome* method) {
    return PageValue::object({{"method", method->name}, {"shares", PageValue::list(named, [&](int feature) {
                                                           return PageValue(method->frequency[feature], 2);
                                                         })}});
  };
  return PageValue::object({{"chosen", chosen},
                            {"features", PageValue::list(pick(outcome.data->features, named))},
                            {"rows", PageValue::list(methods, row)}});
}

PageValue page_spectrum(const DataOutcome& outcome, PageDetail detail) {
  const std::vector<std::string>& names = outcome.data->features;
  const std::vector<const MethodOutcome*> methods = selecting_methods(outcome);
  if (methods.empty() || size_of(names) <= kMostNamedFeatures) return {};
  const std::vector<double> numbers = numbering_of(names);
  if (numbers.empty()) return {};
  const int width = (size_of(names) - 1) / detail.between(100, 500) + 1;
  const std::vector<int> bins = sequence((size_of(names) - 1) / width + 1);
  const auto row = [&](const MethodOutcome* method) {
    std::vector<double> peaks(method->frequency.empty() ? 0 : bins.size());
    for (int j = 0; j < size_of(method->frequency); ++j)
      peaks[j / width] = std::max(peaks[j / width], method->frequency[j]);
    std::vector<int> kept;
    for (const int feature : method->final->selection.features) {
      if (kept.empty() || kept.back() != feature / width) kept.push_back(feature / width);
    }
    return PageValue::object({{"method", method->name},
                              {"shares", PageValue::list(peaks, [](double x) { return PageValue(x, 2); })},
                              {"kept", PageValue::list(kept)}});
  };
  const auto middle = [&](int bin) {
    const int first = bin * width;
    return PageValue(std::midpoint(numbers[first], numbers[std::min(first + width, size_of(names)) - 1]), 10);
  };
  const bool counts = numbers.front() <= 1 && numbers.back() - numbers.front() + 1 == size_of(names);
  return PageValue::object({{"first", names.front()},
                            {"last", names.back()},
                            {"counts", counts},
                            {"binWidth", width},
                            {"places", PageValue::list(bins, middle)},
                            {"rows", PageValue::list(methods, row)}});
}

PageValue page_final_features(const DataSummary& data, const JobRecord& final) {
  const Subset& kept = final.selection.features;
  const std::vector<int> places = sequence(size_of(final.correlated));
  const auto weight = [&](int feature) {
    return final.selected_weights[std::ranges::lower_bound(kept, feature) - kept.begin()];
  };
  const auto hundredths_below_diagonal = [&](int i) {
    return PageValue::list(std::span(places).first(i),
                           [&](int j) { return std::lround(100 * final.correlations(i, j)); });
  };
  return PageValue::object(
      {{"count", kept.size()},
       {"names", PageValue::list(pick(data.features, final.correlated))},
       {"weights", final.selected_weights.empty() ? PageValue() : PageValue::list(final.correlated, weight)},
       {"signs",
        PageValue::list(final.correlated, [&](int feature) { return sign_of(data, final, feature); })},
       {"correlations", PageValue::list(places, hundredths_below_diagonal)}});
}

PageValue page_path(const DataSummary& data, const Path& path, PageDetail detail) {
  const int most = detail.between(10, kMostNamedFeatures);
  Ranking entered;
  Subset seen;
  for (const PathStep& step : path) {
    std::ranges::copy(without(step.active, seen), std::back_inserter(entered));
    seen = united(seen, step.active);
  }
  if (path.size() < 2 || entered.empty()) return {};
  entered.resize(std::min(size_of(entered), most));
  const std::vector<int> steps = spaced_positions(size_of(path), detail.between(16, 40));
  const auto line = [&](int feature) {
    return PageValue::object(
        {{"name", data.features[feature]}, {"weights", PageValue::list(steps, [&](int step) {
                                              return PageValue(weight_at(path[step], feature), 3);
                                            })}});
  };
  return PageValue::object({{"steps", path.size()},
                            {"entered", seen.size()},
                            {"penalties", PageValue::list(steps, [&](int i) { return path[i].penalty; })},
                            {"lines", PageValue::list(entered, line)}});
}

PageValue page_shares(const Description& description) {
  constexpr Index kMostComponents = 40;
  if (description.explained.size() == 0) return {};
  const auto leading = [](const Vector& shares) {
    return PageValue::list(shares.head(std::min(shares.size(), Index{kMostComponents})));
  };
  return PageValue::object({{"count", description.explained.size()},
                            {"own", leading(description.explained)},
                            {"target", leading(description.explained_target)}});
}

}  // namespace pare::report
