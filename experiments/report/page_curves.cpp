#include <array>

#include "experiments/report/page_parts.hpp"

namespace pare::report {

PageValue page_curves(const DataSummary& data, const std::vector<ClassCurves>& curves, PageDetail detail) {
  constexpr int kDigits = 3;
  const auto line = [&](const Vector& heights) {
    return PageValue::list(
        spaced_positions(size_of(heights), detail.between(21, ClassCurves::kSteps + 1)), [&](int i) {
          return PageValue::list(
              std::array<PageValue, 2>{1.0 * i / ClassCurves::kSteps, {heights(i), kDigits}});
        });
  };
  const auto bin = [](const CalibrationPoint& point) {
    return PageValue::list(std::array{point.predicted, point.observed, point.share},
                           [](double value) { return PageValue(value, kDigits); });
  };
  return PageValue::list(curves, [&](const ClassCurves& one) {
    return PageValue::object({{"name", data.targets.front().levels[one.label]},
                              {"roc", line(one.sensitivity)},
                              {"rocArea", one.roc_area},
                              {"precision", line(one.precision)},
                              {"averagePrecision", one.average_precision},
                              {"calibration", PageValue::list(calibration_of(one), bin)}});
  });
}

}  // namespace pare::report
