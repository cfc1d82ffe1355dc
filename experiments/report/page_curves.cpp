#include <array>

#include "experiments/report/page_parts.hpp"

namespace pare::report {

PageValue page_risk_groups(const std::vector<SurvivalCurve>& curves, PageDetail detail) {
  if (curves.empty()) return {};
  return PageValue::list(curves, [&](const SurvivalCurve& curve) {
    const auto step = [&](int i) {
      const auto [time, survival, at_risk] = curve.steps[i];
      return PageValue::list(std::array<PageValue, 3>{time, {survival, 3}, at_risk});
    };
    return PageValue::object(
        {{"name", curve.name},
         {"rows", curve.rows},
         {"events", curve.events},
         {"steps", PageValue::list(spaced_positions(size_of(curve.steps), detail.between(40, 200)), step)}});
  });
}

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
