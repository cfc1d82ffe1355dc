#include "framework/data/target.hpp"

#include "framework/data/risk_sets.hpp"

namespace pare {

Target Target::of(const Dataset& data, Indices rows) {
  Matrix columns(rows.size(), data.targets.size());
  for (int j = 0; j < columns.cols(); ++j)
    columns.col(j) = Vector::Map(data.targets[j].values.data(), data.rows())(rows);
  Vector weights;
  if (!data.row_weights.empty()) weights = Vector::Map(data.row_weights.data(), data.rows())(rows);
  switch (data.task) {
    case Task::kClassification: {
      const auto codes = columns.col(0).cast<int>().eval();
      Target target = of_classes({codes.begin(), codes.end()}, size_of(data.targets[0].levels));
      target.class_names = data.targets[0].levels;
      target.row_weights = std::move(weights);
      return target;
    }
    case Task::kSurvival:
      return of_survival(columns.col(0), columns.col(1), std::move(weights));
    case Task::kRegression:
      break;
  }
  return of_numbers(std::move(columns), std::move(weights));
}

Target Target::of_survival(Vector times, Vector events, Vector row_weights) {
  Target target{.task = Task::kSurvival,
                .values = events,
                .row_weights = std::move(row_weights),
                .times = std::move(times),
                .events = std::move(events)};
  const RiskSets sets(target);
  target.values -= PartialLikelihood(sets, Vector::Zero(target.rows())).expected();
  return target;
}

Target Target::of_classes(std::vector<int> labels, int classes) {
  Matrix indicators = Matrix::Zero(size_of(labels), classes);
  for (int i = 0; i < size_of(labels); ++i) indicators(i, labels[i]) = 1;
  return {Task::kClassification, std::move(indicators), std::move(labels)};
}

Target Target::take(Indices rows) const {
  Target some =
      classification() ? of_classes(pick(labels, rows), outputs()) : Target{task, values(rows, Eigen::all)};
  if (row_weights.size() > 0) some.row_weights = row_weights(rows);
  if (survival()) std::tie(some.times, some.events) = std::pair<Vector, Vector>(times(rows), events(rows));
  some.balanced = balanced;
  some.class_names = class_names;
  return some;
}

RowVector Target::training_means() const {
  const Vector weights = training_weights_or_ones();
  return weights.transpose().lazyProduct(values) / weights.sum();
}

Target Target::in_standard_units() const {
  Target scaled = *this;
  if (responses() == 1) return scaled;
  const Eigen::ArrayXd deviations = (centred_squares() / rows()).cwiseSqrt();
  scaled.values *= (deviations > 0).select(deviations.inverse(), 1).matrix().asDiagonal();
  return scaled;
}

std::vector<std::string> output_names(Task task, const std::vector<Column>& targets) {
  std::vector<std::string> names;
  switch (task) {
    case Task::kClassification:
      names = targets.front().levels;
      break;
    case Task::kRegression:
      for (const Column& target : targets) names.push_back(target.name);
      break;
    case Task::kSurvival:
      names = {"risk"};
      break;
  }
  return names;
}

Vector Target::centred_squares() const {
  const Matrix from_first = shifted(values, -values.row(0));
  return shifted(from_first, -from_first.colwise().mean()).colwise().squaredNorm();
}

Vector Target::training_weights() const {
  if (!trains_weighted()) return {};
  // Rows that all weigh nothing leave no choice but to count alike.
  Vector all = row_weights.size() > 0 && row_weights.sum() > 0 ? row_weights : Vector::Ones(rows());
  // Weights that were made to sum to 1 would leave a penalised model next to no rows.
  if (all.mean() < 0.1) all /= all.mean();
  if (!balanced) return all;
  const Eigen::ArrayXd of_class = values.transpose().lazyProduct(all);
  const double each = of_class.sum() / static_cast<double>((of_class > 0).count());
  for (int i = 0; i < rows(); ++i) all(i) *= all(i) > 0 ? each / of_class(labels[i]) : 0;
  return all;
}

}  // namespace pare
