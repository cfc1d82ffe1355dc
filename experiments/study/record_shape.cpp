#include "experiments/study/record_shape.hpp"

#include <algorithm>
#include <functional>

namespace pare {
namespace {

bool all_below(const std::vector<int>& numbers, int limit) {
  return std::ranges::all_of(numbers, [&](int number) { return number >= 0 && number < limit; });
}

bool is_subset_of(const Subset& subset, int features) {
  return all_below(subset, features) &&
         std::ranges::adjacent_find(subset, std::greater_equal()) == subset.end();
}

bool is_sized(const Matrix& matrix, std::size_t rows, std::size_t columns) {
  return matrix.rows() == static_cast<Index>(rows) && matrix.cols() == static_cast<Index>(columns);
}

bool search_fits(const Selection& selection, int features) {
  const auto fits = [&](const auto& option) { return is_subset_of(option.features, features); };
  const Findings& findings = selection.findings;
  return is_subset_of(selection.features, features) &&
         (findings.q_values.empty() || size_of(findings.q_values) == features) &&
         is_subset_of(findings.confirmed.value_or(Subset()), features) &&
         is_subset_of(findings.tentative, features) &&
         (selection.weights.empty() || size_of(selection.weights) == features) &&
         std::ranges::all_of(selection.front, fits) && std::ranges::all_of(selection.nested, fits);
}

bool plot_fits(const Scatterplot& plot, int rows) {
  return plot.rows.empty() || (all_below(plot.rows, rows) && is_sized(plot.points, plot.rows.size(), 2));
}

bool explanation_fits(const DataSummary& data, const JobRecord& record) {
  const Description& fit = record.description;
  const Subset& selected = record.selection.features;
  const bool described =
      fit.coefficients.cols() == 0 ||
      (fit.coefficients.rows() == size_of(record.columns) &&
       fit.coefficients.cols() <= std::min<Index>(fit.intercept.size(), size_of(data.outputs())));
  const auto step_fits = [&](const PathStep& step) {
    return all_below(step.active, size_of(data.features)) && step.weights.size() == step.active.size();
  };
  const auto known = [&](const StandIn& pair) {
    return all_below({pair.selected, pair.other}, size_of(data.features));
  };
  return described && std::ranges::all_of(record.stand_ins, known) &&
         fit.loadings.rows() <= size_of(record.columns) &&
         (record.selected_weights.empty() || record.selected_weights.size() == selected.size()) &&
         std::ranges::includes(selected, record.correlated) &&
         is_sized(record.correlations, record.correlated.size(), record.correlated.size()) &&
         std::ranges::all_of(record.path, step_fits);
}

}  // namespace

bool has_shape_for(const DataSummary& data, const JobRecord& record) {
  if (!record.failure.empty() || record.id.split == kShuffled) return true;
  if (!search_fits(record.selection, size_of(data.features)) || !plot_fits(record.trained_on, data.rows()) ||
      !plot_fits(record.held_out, data.rows()))
    return false;
  const auto predicts = [&](const Matrix& predictions) {
    return is_sized(predictions, data.test_splits[record.id.split].validation.size(), data.outputs().size());
  };
  if (record.id.split != kFinal)
    return predicts(record.predictions) &&
           (!data.pooled || std::ranges::all_of(record.size_trials, predicts, &SizeTrial::predictions));
  // Another kind of file reads as an empty record, which took no time.
  return record.predictions.size() == 0 && record.seconds > 0 && explanation_fits(data, record);
}

}  // namespace pare
