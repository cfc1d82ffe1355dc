#include "experiments/study/curves.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "framework/linalg/sorting.hpp"

namespace pare {
namespace {

constexpr double kRounding = 1e-12;

/// The weight of the rows whose score reaches a threshold.
struct Reached {
  double positives = 0;
  double negatives = 0;

  double precision() const { return positives / (positives + negatives); }
};

/// From no rows to all, with a step for each different score.
std::vector<Reached> falling_thresholds(const Target& truth, const Vector& scores, int label) {
  std::vector<Reached> steps(1);
  double last = NAN;
  for (const int row : rising_order(-scores)) {
    if (truth.weight(row) == 0) continue;
    if (scores(row) != last) steps.push_back(steps.back());
    last = scores(row);
    (truth.labels[row] == label ? steps.back().positives : steps.back().negatives) += truth.weight(row);
  }
  return steps;
}

void trace_ranks(ClassCurves& curves, const std::vector<Reached>& steps) {
  const auto [positives, negatives] = steps.back();
  if (positives == 0 || negatives == 0) return;
  for (int i = 1; i < size_of(steps); ++i) {
    const Reached& before = steps[i - 1];
    curves.roc_area += (steps[i].negatives - before.negatives) / negatives *
                       std::midpoint(steps[i].positives, before.positives) / positives;
    curves.average_precision += (steps[i].positives - before.positives) / positives * steps[i].precision();
  }
  curves.sensitivity = curves.precision = Vector::Ones(ClassCurves::kSteps + 1);
  for (int i = 0; i <= ClassCurves::kSteps; ++i) {
    const double rate = 1.0 * i / ClassCurves::kSteps;
    const double least_found = std::max(rate - kRounding, kRounding) * positives;
    curves.precision(i) = std::ranges::lower_bound(steps, least_found, {}, &Reached::positives)->precision();
    const auto next =
        std::ranges::upper_bound(steps, (rate + kRounding) * negatives, {}, &Reached::negatives);
    if (next == steps.end()) continue;
    const Reached& last = next[-1];
    const double along =
        std::max(0.0, rate * negatives - last.negatives) / (next->negatives - last.negatives);
    curves.sensitivity(i) = std::lerp(last.positives, next->positives, along) / positives;
  }
}

Matrix binned(const Target& truth, const Vector& chances, int label) {
  Matrix bins = Matrix::Zero(ClassCurves::kBins, 3);
  for (int row = 0; row < truth.rows(); ++row) {
    const int bin = std::max(0, static_cast<int>((chances(row) - kRounding) * ClassCurves::kBins));
    bins(bin, 0) += truth.weight(row);
    bins(bin, 1) += truth.weight(row) * chances(row);
    if (truth.labels[row] == label) bins(bin, 2) += truth.weight(row);
  }
  return bins;
}

/// Of the class at that position in each test.
ClassCurves combined_at(std::span<const std::vector<ClassCurves>> tests, int position) {
  ClassCurves all{.label = tests.front()[position].label, .bins = Matrix::Zero(ClassCurves::kBins, 3)};
  const auto ranked = std::ranges::count_if(tests, [&](const auto& test) { return test[position].ranks(); });
  if (ranked > 0) all.sensitivity = all.precision = Vector::Zero(ClassCurves::kSteps + 1);
  for (const std::vector<ClassCurves>& test : tests) {
    const ClassCurves& one = test[position];
    all.bins = all.bins.size() > 0 && one.bins.size() > 0 ? Matrix(all.bins + one.bins) : Matrix();
    if (!one.ranks()) continue;
    all.sensitivity += one.sensitivity;
    all.precision += one.precision;
    all.roc_area += one.roc_area;
    all.average_precision += one.average_precision;
  }
  const double count = std::max<double>(ranked, 1);
  all.sensitivity /= count;
  all.precision /= count;
  all.roc_area /= count;
  all.average_precision /= count;
  return all;
}

}  // namespace

Subset largest_classes(const Column& target, int most) {
  Weights sizes(target.levels.size());
  for (const double label : target.values) ++sizes[static_cast<int>(label)];
  return top(by_falling(sizes), std::min(most, size_of(sizes)));
}

Subset curve_classes(const Column& target) {
  constexpr int kMostClasses = 12;
  return target.levels.size() == 2 ? Subset{1} : largest_classes(target, kMostClasses);
}

std::vector<ClassCurves> curves_of(const Target& truth, const Matrix& predictions, Output output,
                                   const Subset& classes) {
  if (!predictions.allFinite()) return {};
  const Matrix chances = probabilities(predictions, output);
  const bool logits = output == Output::kLogits;
  const bool are_chances = logits || ((predictions - chances).array().abs() < 1e-5).all();
  std::vector<ClassCurves> all;
  for (const int label : classes) {
    // As roc_auc ranks them. The log-odds keep apart what rounds to a probability of 1.
    Vector scores = logits ? chances.col(label) : predictions.col(label);
    if (logits && truth.outputs() == 2) scores = predictions.col(1) - predictions.col(0);
    ClassCurves& curves = all.emplace_back(ClassCurves{.label = label});
    trace_ranks(curves, falling_thresholds(truth, scores, label));
    if (are_chances) curves.bins = binned(truth, chances.col(label), label);
  }
  return all;
}

std::vector<ClassCurves> combined(std::span<const std::vector<ClassCurves>> tests) {
  if (tests.empty() || std::ranges::any_of(tests, [](const auto& test) { return test.empty(); })) return {};
  std::vector<ClassCurves> all(tests.front().size());
  for (int i = 0; i < size_of(all); ++i) all[i] = combined_at(tests, i);
  return all;
}

std::vector<CalibrationPoint> calibration_of(const ClassCurves& curves) {
  std::vector<CalibrationPoint> points;
  for (const auto bin : curves.bins.rowwise()) {
    if (bin(0) > 0) points.push_back({bin(1) / bin(0), bin(2) / bin(0), bin(0) / curves.bins.col(0).sum()});
  }
  const auto certain = [](const auto& point) { return point.predicted == 0 || point.predicted == 1; };
  if (std::ranges::all_of(points, certain)) points.clear();
  return points;
}

}  // namespace pare
