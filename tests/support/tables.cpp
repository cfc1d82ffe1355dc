#include "tests/support/tables.hpp"

#include <algorithm>
#include <cmath>

#include "framework/core/context.hpp"
#include "framework/linalg/sorting.hpp"

namespace pare::test {

void with_threads(int threads, const std::function<void()>& work) { Context{.threads = threads}.enter(work); }

const Metric& metric_named(std::string_view name) {
  static std::map<std::string, Choice<Metric>> made;
  return *made.try_emplace(std::string(name), std::string(name)).first->second;
}

Dataset dataset_of(const Matrix& x, const std::vector<double>& y, int classes) {
  Dataset data{.task = classes > 0 ? Task::kClassification : Task::kRegression, .targets = {{"y", y, {}}}};
  for (int c = 0; c < classes; ++c) data.targets[0].levels.push_back(std::to_string(c));
  for (Index j = 0; j < x.cols(); ++j) {
    data.features.push_back({"x" + std::to_string(j), {x.col(j).begin(), x.col(j).end()}, {}});
  }
  return data;
}

Dataset planted(int rows, int features, const Subset& signal, int classes, std::uint64_t seed, double noise) {
  Random random(seed);
  Matrix x(rows, features);
  for (double& cell : x.reshaped()) cell = random.normal();
  std::vector<double> y(rows);
  for (int i = 0; i < rows; ++i) {
    y[i] = noise * random.normal();
    for (const int j : signal) y[i] += x(i, j);
  }
  if (classes == kSurvival) {
    std::vector<double> events(rows);
    for (int i = 0; i < rows; ++i) {
      events[i] = random.chance(0.8) ? 1 : 0;
      y[i] = std::ceil(30 * std::exp(-y[i] / 2) * (events[i] == 1 ? 1 : random.uniform()));
    }
    Dataset data = dataset_of(x, y, 0);
    data.task = Task::kSurvival;
    data.targets.push_back({"event", events, {}});
    return data;
  }
  if (classes > 0) {
    const Ranking order = by_falling(y);
    for (int i = 0; i < rows; ++i) y[order[i]] = std::floor(1.0 * i * classes / rows);
  }
  return dataset_of(x, y, classes);
}

Dataset flawed(Flaw flaw, int classes, std::uint64_t seed) {
  const int rows = flaw == Flaw::kWide ? 26 : flaw == Flaw::kTall ? 260 : 70;
  Dataset data = planted(rows, flaw == Flaw::kWide ? 45 : 10, {1, 4, 6}, classes, seed, 1);
  Random random = Random(seed).fork("flaws");
  const auto cell = [&](int i, int j) -> double& { return data.features[j].values.own()[i]; };
  for (int i = 0; i < rows; ++i) {
    cell(i, 2) = 40 + 3 * cell(i, 2);
    if (flaw == Flaw::kCollinear) {
      cell(i, 0) = 0.7;
      cell(i, 3) = cell(i, 1);
      cell(i, 7) = cell(i, 4) + cell(i, 5);
      cell(i, 8) = i == 5 ? 2.3 : 0.1;
    }
    for (int j = 0; flaw == Flaw::kTied && j < 10; ++j) {
      cell(i, j) = i % 7 == 6 ? cell(i - 1, j)
                              : std::clamp(std::round(j == 2 ? cell(i, j) - 40 : cell(i, j)), -1.0, 1.0);
    }
    if (flaw == Flaw::kOutlier && i == rows * 3 / 4) cell(i, 1) = 99999999;
    if (flaw == Flaw::kOffset) {
      cell(i, 1) += 1.6e7;
      cell(i, 4) -= 3e5;
      cell(i, 6) += i >= rows - 3 ? 1e9 : 0;
    }
    if (flaw == Flaw::kNearTwins) {
      cell(i, 0) = 1.6e9 + 1e8 * cell(i, 0);
      cell(i, 1) = cell(i, 0) + 300 * cell(i, 1);
    }
    if (flaw == Flaw::kMixed) {
      cell(i, 1) = std::clamp(std::round(cell(i, 1) + 1.5), 0.0, 3.0);
      cell(i, 5) = cell(i, 5) > 0 ? 1 : 0;
      if (random.chance(0.2)) cell(i, 4) = NAN;
    }
  }
  if (flaw == Flaw::kMixed) {
    data.features[1].levels = {"a", "b", "c", "d"};
    data.features[5].levels = {"no", "yes"};
  }
  return data;
}

Samples samples_of(const Dataset& data, Scale scale, bool balanced) {
  const Rows rows = sequence(data.rows());
  const Encoder encoder = Encoder::fit(data.features, rows, scale);
  Target target = Target::of(data, rows);
  target.balanced = balanced;
  Matrix x = encoder.encode(data.features, sequence(size_of(data.features)), rows);
  Layout layout = encoder.layout();
  layout.measure_indicators(x);
  return {std::move(x), std::move(layout), std::move(target), Random(1), encoder.scalings()};
}

Problem problem_of(const Dataset& data, const std::string& metric, const SplitRule& rule, Scale scale,
                   bool balanced) {
  return {samples_of(data, scale, balanced), SplitRows::of(data, sequence(data.rows())), rule,
          metric_named(metric)};
}

Method method_of(const Dataset& data, const std::string& strategy, const std::string& model) {
  return {.label = "m",
          .strategy = Registry<Strategy>::make(strategy),
          .model = Registry<Model>::make(model),
          .limits = {.max = size_of(data.features)}};
}

Trained train(const Dataset& data, const Method& method, std::uint64_t seed) {
  const SplitRule folds;
  const Metric& metric = metric_named(data.task == Task::kClassification ? "balanced_accuracy"
                                      : data.task == Task::kSurvival     ? "concordance"
                                                                         : "rmse");
  method.check(shape_of(data));
  return Job{&data, &method, &folds, &metric, sequence(data.rows()), Random(seed)}.run();
}

}  // namespace pare::test
