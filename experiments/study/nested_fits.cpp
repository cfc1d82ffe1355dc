#include "experiments/study/nested_fits.hpp"

#include <algorithm>

#include "experiments/study/row_parts.hpp"

namespace pare {
namespace {

double bytes_in(const State& state) {
  double bytes = 0;
  for (const auto& [key, matrix] : state) bytes += 8.0 * static_cast<double>(matrix.size());
  for (const auto& [key, text] : state.bytes) bytes += static_cast<double>(text.size());
  return bytes;
}

}  // namespace

SizeTrial NestedFits::trial_of(const Selection::Nested& subset, const Pipeline& pipeline,
                               Indices sources) const {
  constexpr int kMostNamed = 200;
  const Rows& tested = set_->test_splits[split_].validation;
  Matrix predictions = pipeline.predict(set_->data.features, sources, tested, set_->metric->reads_labels());
  SizeTrial trial{.size = subset.size,
                  .features = size_of(subset.features) <= kMostNamed ? subset.features : Subset()};
  if (set_->test.rule.pooled()) {
    trial.predictions = std::move(predictions);
    return trial;
  }
  const Target truth = Target::of(set_->data, tested);
  trial.score = set_->metric->score(truth, predictions, pipeline.output);
  trial.without_parts =
      scores_without_parts(*set_->metric, truth, predictions, pipeline.output, tested, set_->parts);
  if (truth.classification())
    trial.curves = curves_of(truth, predictions, pipeline.output, curve_classes(set_->data.targets.front()));
  if (truth.survival()) trial.predictions = std::move(predictions);
  return trial;
}

void NestedFits::add(const Selection::Nested& subset, const Pipeline& pipeline, Indices sources) {
  constexpr double kMostStored = 8e6;
  const auto insert = [&]<class Item>(std::vector<Item>& items, Item item) {
    const std::scoped_lock lock(mutex_);
    items.insert(std::ranges::upper_bound(items, subset.size, {}, &Item::size), std::move(item));
  };
  if (split_ != kFinal) insert(trials, trial_of(subset, pipeline, sources));
  if (!final_) return;
  State state = pipeline.fitted->save();
  if (bytes_in(state) > kMostStored) return;
  insert(pipelines, {subset.size, pipeline.encoder, std::move(state)});
  const Description fit = pipeline.describe();
  insert(fits, {subset.size,
                {fit.coefficients, fit.intercept},
                fit.coefficients.size() > 0 ? pipeline.encoder.column_names() : std::vector<std::string>()});
}

}  // namespace pare
