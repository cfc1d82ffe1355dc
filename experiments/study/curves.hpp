#pragma once

#include <span>
#include <vector>

#include "framework/data/table.hpp"
#include "framework/data/target.hpp"
#include "framework/metrics/predictions.hpp"

namespace pare {

/// How well scores tell one class from the rest. Rows count by their weights.
struct ClassCurves {
  static constexpr int kSteps = 100;  ///< of equal length, from 0 to 1
  static constexpr int kBins = 10;    ///< of equal width, each with its upper edge

  int label = 0;
  /// The highest sensitivity at each false positive rate, with a straight line across tied scores. This and
  /// the next three are undefined unless there are rows both in the class and outside it.
  Vector sensitivity;
  Vector precision;     ///< at the highest threshold that reaches each recall
  double roc_area = 0;  ///< these two are exact, and not read from the steps
  double average_precision = 0;
  /// For each bin of the probability: the weight of its rows, their sum of probabilities, and their weight in
  /// the class. Empty if the scores are no probabilities.
  Matrix bins;

  bool ranks() const { return sensitivity.size() > 0; }
};

/// A point of a calibration curve.
struct CalibrationPoint {
  double predicted = 0;
  double observed = 0;
  double share = 0;  ///< of all rows
};

/// Up to `most` of the classes, ascending.
Subset largest_classes(const Column& target, int most);
/// The classes that get curves: the last of two, or else up to 12 of the largest.
Subset curve_classes(const Column& target);

/// One for each of those classes, or none if a prediction is not finite.
std::vector<ClassCurves> curves_of(const Target& truth, const Matrix& predictions, Output output,
                                   const Subset& classes);

/// The curves of several tests as one. The scores of different fits need not share a scale, so the curves of
/// ranks are averaged (Fawcett, 2006), and only the bins are pooled. None if some test has none.
std::vector<ClassCurves> combined(std::span<const std::vector<ClassCurves>> tests);

/// A point for each bin that has rows. None if every probability is 0 or 1, as when a model gives only
/// labels.
std::vector<CalibrationPoint> calibration_of(const ClassCurves& curves);

}  // namespace pare
