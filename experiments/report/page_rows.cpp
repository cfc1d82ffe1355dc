#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "experiments/report/page_parts.hpp"
#include "experiments/report/text.hpp"

namespace pare::report {
namespace {

/// Significant digits that resolve a thousandth of the values' range.
int resolving_digits(const Cells& values) {
  const auto [low, high] = std::ranges::minmax(values);
  if (low == high) return 5;
  return static_cast<int>(std::clamp(5 + std::log10(std::max(-low, high) / (high - low)), 5.0, 17.0));
}

/// A column for each target: its predicted value or class.
Matrix guesses_of(const DataSummary& data, const JobRecord& record) {
  if (data.task == Task::kRegression) return record.predicted();
  const std::vector<int> labels = predicted_labels(record.predicted());
  return Eigen::VectorXi::Map(labels.data(), size_of(labels)).cast<double>();
}

}  // namespace

PageRows::PageRows(const DataSummary& data, PageDetail detail) : data_(&data), detail_(detail) {
  constexpr int kMostClasses = 12;
  constexpr int kMostTargets = 8;
  std::vector<Place> place_of_row(data.rows(), {.split = kFinal});
  for (int split = size_of(data.test_splits) - 1; split >= 0; --split) {
    const Rows& rows = data.test_splits[split].validation;
    for (int i = 0; i < size_of(rows); ++i) place_of_row[rows[i]] = {rows[i], split, i};
  }
  std::erase_if(place_of_row, [](const Place& place) { return place.split == kFinal; });
  places_ = std::move(place_of_row);

  if (data.task != Task::kClassification) {
    targets_ = sequence(std::min(size_of(data.outputs()), kMostTargets));
    for (const int target : targets_) digits_.push_back(resolving_digits(data.targets[target].values));
    // A sample, since every n-th row could fall in step with a cycle in the file.
    const int most = detail.between(200, 1000) / size_of(targets_);
    drawn_ = size_of(places_) <= most ? sequence(size_of(places_)) : Random().sample(size_of(places_), most);
    std::ranges::sort(drawn_);
    return;
  }
  const std::vector<std::string>& levels = data.targets.front().levels;
  const Subset named = largest_classes(data.targets.front(),
                                       size_of(levels) <= kMostClasses ? kMostClasses : kMostClasses - 1);
  classes_ = pick(levels, named);
  class_of_label_.assign(levels.size(), size_of(named));
  for (int i = 0; i < size_of(named); ++i) class_of_label_[named[i]] = i;
  if (named.size() < levels.size()) classes_.push_back(counted(size_of(levels) - size_of(named), "other"));
}

PageValue PageRows::target_value(int target, double value) const {
  return classes_.empty() ? PageValue(value, digits_[target]) : class_of_label_[static_cast<int>(value)];
}

Matrix PageRows::predicted(const MethodOutcome& method) const {
  std::map<int, Matrix> of_split;
  Matrix all(places_.size(), data_->targets.size());
  for (int i = 0; i < size_of(places_); ++i) {
    const auto [found, is_new] = of_split.try_emplace(places_[i].split);
    if (is_new) found->second = guesses_of(*data_, method.tested(places_[i].split, 0));
    all.row(i) = found->second.row(places_[i].position);
  }
  return all;
}

PageValue PageRows::shared() const {
  const auto actual = [&](int target) {
    const Column& column = data_->targets[target];
    return PageValue::object({{"name", column.name}, {"actual", PageValue::list(drawn_, [&](int i) {
                                                        return target_value(target,
                                                                            column.values[places_[i].row]);
                                                      })}});
  };
  return PageValue::object(
      {{"count", places_.size()},
       {"numbers", PageValue::list(drawn_, [&](int i) { return data_->row_number(places_[i].row); })},
       {"targets", PageValue::list(targets_, actual)},
       {"targetCount", data_->task == Task::kSurvival ? 1 : data_->targets.size()},
       {"classes", PageValue::list(classes_)},
       {"classCount", class_of_label_.size()}});
}

PageValue PageRows::projection(const MethodOutcome& method) const {
  const std::vector<const JobRecord*> records = method.searches();
  const auto found =
      std::ranges::find_if(records, [](const JobRecord* record) { return !record->trained_on.rows.empty(); });
  if (found == records.end()) return {};
  const auto points = [&](const Scatterplot& plot) {
    return PageValue::list(spaced_positions(size_of(plot.rows), detail_.between(80, 500)), [&](int i) {
      return PageValue::list(std::array<PageValue, 3>{
          plot.points(i, 0), plot.points(i, 1), target_value(0, data_->targets[0].values[plot.rows[i]])});
    });
  };
  const JobRecord& record = **found;
  const Fold split = record.id.split == kFinal ? Fold{data_->rows()} : data_->test_splits[record.id.split];
  return PageValue::object({{"count", split.train_size() + size_of(split.validation)},
                            {"trainedOn", points(record.trained_on)},
                            {"heldOut", points(record.held_out)}});
}

PageValue PageRows::predictions(const MethodOutcome& method) const {
  if (places_.empty() || data_->task != Task::kRegression) return {};
  const Matrix all = predicted(method);
  return PageValue::list(targets_, [&](int target) {
    Vector actual(places_.size());
    for (int i = 0; i < size_of(places_); ++i) actual(i) = data_->targets[target].values[places_[i].row];
    const double total = (actual.array() - actual.mean()).square().sum();
    return PageValue::object(
        {{"r2", total > 0 ? 1 - (all.col(target) - actual).squaredNorm() / total : kNoFigure},
         {"values", PageValue::list(drawn_, [&](int i) { return target_value(target, all(i, target)); })}});
  });
}

PageValue PageRows::confusion(const MethodOutcome& method) const {
  if (places_.empty() || classes_.empty()) return {};
  const Matrix labels = predicted(method);
  std::vector<std::vector<int>> counts(classes_.size(), std::vector<int>(classes_.size()));
  for (int i = 0; i < size_of(places_); ++i) {
    const auto actual = static_cast<int>(data_->targets[0].values[places_[i].row]);
    ++counts[class_of_label_[actual]][class_of_label_[static_cast<int>(labels(i))]];
  }
  return PageValue::list(counts, [](const auto& row) { return PageValue::list(row); });
}

}  // namespace pare::report
