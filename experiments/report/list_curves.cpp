#include "experiments/report/list_curves.hpp"

#include <algorithm>

#include "experiments/report/advice.hpp"
#include "experiments/study/held_out.hpp"

namespace pare::report {
namespace {

/// Whether scores that look like probabilities are meant as such.
bool gives_probabilities(const DataSummary& data, const MethodOutcome& method, int size) {
  const MethodSummary& summary = data.method(method.name);
  // A linear function of the features is a regressed indicator.
  if (method.final->output == Output::kValues) return method.final->description.coefficients.size() == 0;
  // The logits of a Python estimator are its decision function.
  if (summary.protocol.model.foreign) return false;
  // At sizes other than its own, auto spares the calibration that a metric of ranks does not need.
  const Metric& metric = *data.metric;
  return size == 0 || summary.model != "auto" || metric.reads_labels() ||
         metric.needs_calibration(size_of(data.outputs()), false);
}

}  // namespace

std::vector<SurvivalCurve> recommended_risk_groups(const DataOutcome& outcome) {
  if (!has_advice(outcome) || outcome.recommendation->features.empty()) return {};
  return risk_groups(*outcome.data, outcome.methods[outcome.recommendation->method],
                     outcome.recommendation->size);
}

ListCurves list_curves(const DataOutcome& outcome) {
  const DataSummary& data = *outcome.data;
  ListCurves all;
  all.methods.resize(outcome.methods.size());
  if (data.task != Task::kClassification || !outcome.tested()) return all;
  const HeldOutScorer scorer(data);
  const auto curves_at = [&](const MethodOutcome& method, int size) {
    std::vector<ClassCurves> curves = scorer.curves(method, size);
    if (gives_probabilities(data, method, size)) return curves;
    for (ClassCurves& one : curves) one.bins = Matrix();
    return curves;
  };
  for (int i = 0; i < size_of(outcome.methods); ++i) all.methods[i] = curves_at(outcome.methods[i], 0);
  if (!has_advice(outcome) || outcome.recommendation->features.empty()) return all;
  const Recommendation& advice = *outcome.recommendation;
  const MethodOutcome& method = outcome.methods[advice.method];
  const bool own = advice.size == 0 || std::ranges::all_of(method.splits, [&](const JobRecord* record) {
                     return record->trial_at(advice.size)->features == record->selection.features &&
                            !record->selection.features.empty();
                   });
  all.recommendation = own ? all.methods[advice.method] : curves_at(method, advice.size);
  return all;
}

}  // namespace pare::report
