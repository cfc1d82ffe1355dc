#pragma once

#include <algorithm>
#include <vector>

#include "experiments/report/page_value.hpp"
#include "experiments/study/outcome.hpp"
#include "experiments/study/risk_groups.hpp"

// The parts of the page's data. page/types.d.ts gives their shapes; a part that does not apply is null.

namespace pare::report {

/// How many points a series may have. The more methods share the page, the fewer each gets.
class PageDetail {
 public:
  explicit PageDetail(int methods) : share_(std::min(1.0, kMethodsInFull / std::max(methods, 1))) {}

  int between(int least, int most) const { return std::max(least, static_cast<int>(most * share_)); }

 private:
  static constexpr double kMethodsInFull = 24;
  double share_;
};

/// Up to `most` of the positions below `count`, with the first and the last. They are evenly spaced, or with
/// a `power` above 1 closer at the start.
std::vector<int> spaced_positions(int count, int most, double power = 1);

PageValue page_tables(const DataOutcome& outcome);
PageValue page_overall(const Overall& overall);
/// Each method's held-out score against the best one's.
PageValue page_differences(const DataOutcome& outcome);

PageValue page_splits(const DataSummary& data, const MethodOutcome& method, PageDetail detail);
PageValue page_sizes(const MethodOutcome& method, const Measure& measure, PageDetail detail);
PageValue page_held_out_sizes(const MethodOutcome& method);
PageValue page_trace(const MethodOutcome& method, PageDetail detail);

PageValue page_frequency(const DataOutcome& outcome);
/// The same along an axis, if the features are numbered in order as wavelengths are.
PageValue page_spectrum(const DataOutcome& outcome, PageDetail detail);
PageValue page_final_features(const DataSummary& data, const JobRecord& final);
PageValue page_path(const DataSummary& data, const Path& path, PageDetail detail);

PageValue page_curves(const DataSummary& data, const std::vector<ClassCurves>& curves, PageDetail detail);
PageValue page_risk_groups(const std::vector<SurvivalCurve>& curves, PageDetail detail);
PageValue page_shares(const Description& description);
/// The parts that show rows: components, predictions and confusions. Rare classes are merged.
class PageRows {
 public:
  PageRows(const DataSummary& data, PageDetail detail);

  /// What the methods have in common.
  PageValue shared() const;
  PageValue projection(const MethodOutcome& method) const;
  PageValue predictions(const MethodOutcome& method) const;
  PageValue confusion(const MethodOutcome& method) const;

 private:
  /// Where a row is first held out.
  struct Place {
    int row = 0;
    int split = 0;
    int position = 0;
  };
  /// The first run's numbers or class, with a row for each place.
  Matrix predicted(const MethodOutcome& method) const;
  PageValue target_value(int target, double value) const;

  const DataSummary* data_;
  PageDetail detail_;
  std::vector<Place> places_;
  std::vector<int> drawn_;    ///< positions in places_
  std::vector<int> targets_;  ///< the numeric ones that are drawn
  std::vector<int> digits_;   ///< enough to tell each target's values apart
  std::vector<std::string> classes_;
  std::vector<int> class_of_label_;
};

}  // namespace pare::report
