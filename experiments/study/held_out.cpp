#include "experiments/study/held_out.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/study/row_parts.hpp"
#include "framework/core/parallel.hpp"
#include "framework/linalg/sorting.hpp"
#include "framework/metrics/formula.hpp"

namespace pare {
namespace {

double bias_of(const Target& truth, const Matrix& predictions) {
  double sum = 0;
  for (int i = 0; i < truth.rows(); ++i) sum += truth.weight(i) * (predictions(i) - truth.values(i));
  return std::isfinite(sum) ? sum / truth.total_weight() : std::numeric_limits<double>::infinity();
}

/// The standard error of prediction: the sample deviation of the errors.
double sep_of(const Target& truth, const Matrix& predictions) {
  const double rows = truth.rows();
  const double squares = metrics::row_mean(
      truth,
      (truth.values - (predictions.array() - bias_of(truth, predictions)).matrix()).col(0).array().square());
  return std::isfinite(squares) ? std::sqrt(squares) * std::sqrt(rows / (rows - 1)) : HUGE_VAL;
}

/// The ratio of performance to deviation.
double rpd_of(const Target& truth, const Matrix& predictions) {
  return sep_of(truth, Matrix::Zero(truth.rows(), 1)) / sep_of(truth, predictions);
}

/// The mean of `count` values from the `first` on, in steps of `step`.
double strided_mean(const std::vector<double>& values, int first, int count, int step) {
  std::vector<double> some(count);
  for (int i = 0; i < count; ++i) some[i] = values[first + i * step];
  return mean_and_deviation(some).first;
}

/// The mean of each place over the lists.
std::vector<double> mean_list(const std::vector<std::vector<double>>& lists) {
  std::vector<double> means(lists.front().size());
  for (int i = 0; i < size_of(means); ++i) {
    std::vector<double> column(lists.size());
    std::ranges::transform(lists, column.begin(),
                           [&](const std::vector<double>& list) { return list.at(i); });
    means[i] = mean_and_deviation(std::move(column)).first;
  }
  return means;
}

bool suits(const Metric& metric, const Dataset& data) {
  if (!metric.tasks().contains(data.task)) return false;
  try {
    metric.check({.task = data.task, .data = &data});
    return true;
  } catch (const KeyError&) {
    return false;
  }
}

/// How far the mean of the rows moves when some are left out, on the scale of the predictions. `sums` are the
/// weighted sums of all.
RowVector training_shift(const Target& truth, const RowVector& sums, const Rows& left_out, Output output) {
  RowVector rest = sums;
  double weight = truth.total_weight();
  const RowVector mean = sums / weight;
  for (const int row : left_out) {
    rest -= truth.weight(row) * truth.values.row(row);
    weight -= truth.weight(row);
  }
  RowVector shift = rest / weight - mean;
  if (output == Output::kLogits) shift = (shift.array() / mean.array()).log1p();
  return shift.array().isFinite().select(shift, 0);
}

/// Gives those of a record's shorter list of that size, or for 0 those of its own selection.
auto predictions_at(int size) {
  return [size](const JobRecord& record) {
    return size > 0 ? record.trial_at(size)->predictions : record.predicted();
  };
}

}  // namespace

std::vector<Figure> reported_figures(const std::shared_ptr<const Metric>& first, const Dataset& data,
                                     Output output) {
  std::vector<Figure> figures;
  const auto add = [&](const std::shared_ptr<const Metric>& metric) {
    figures.push_back({metric->name(), [=](const Target& truth, const Matrix& predictions) {
                         return metric->score(truth, predictions, output);
                       }});
  };
  add(first);
  for (const Choice<Metric> other : Registry<Metric>::names()) {
    if (other->name() != first->name() && suits(*other, data)) add(other);
  }
  if (data.task == Task::kRegression && data.targets.size() == 1)
    figures.insert(figures.end(), {{"bias", bias_of}, {"sep", sep_of}, {"rpd", rpd_of}});
  return figures;
}

HeldOutScorer::HeldOutScorer(const DataSummary& data)
    : data_(&data),
      metric_(data.metric.get()),
      targets_{.task = data.task, .targets = data.targets, .row_weights = data.row_weights} {}

Rows HeldOutScorer::tested_rows() const {
  return data_->pooled ? sequence(data_->rows()) : data_->test_splits.front().validation;
}

void HeldOutScorer::in_turns(int count, const std::function<void(int)>& body) const {
  constexpr double kCopies = 8;  // in reading it, as the truth, and within the metrics
  parallel_within_memory(count, kCopies * sizeof(double) * size_of(tested_rows()) * size_of(data_->outputs()),
                         body);
}

Target HeldOutScorer::truth_of(const JobRecord& record) const {
  return Target::of(targets_, data_->test_splits[record.id.split].validation);
}

HeldOutScorer::Trial HeldOutScorer::trial_of(const MethodOutcome& method, int number,
                                             const std::function<Matrix(const JobRecord&)>& predicted) const {
  if (!data_->pooled) return {truth_of(*method.splits[number]), predicted(*method.splits[number])};
  Trial trial{Target::of(targets_, tested_rows()), {}};
  trial.predictions.resizeLike(trial.truth.values);
  for (int split = 0; split < size_of(data_->test_splits); ++split) {
    trial.predictions(Indices(data_->test_splits[split].validation), Eigen::all) =
        predicted(method.tested(split, number));
  }
  return trial;
}

std::vector<ClassCurves> HeldOutScorer::curves(const MethodOutcome& method, int size) const {
  const Subset classes = curve_classes(data_->targets.front());
  std::vector<std::vector<ClassCurves>> tests(trials_of(method));
  in_turns(size_of(tests), [&](int number) {
    if (size > 0 && !data_->pooled) {
      tests[number] = method.splits[number]->trial_at(size)->curves;
      return;
    }
    const Trial trial = trial_of(method, number, predictions_at(size));
    tests[number] = curves_of(trial.truth, trial.predictions, method.final->output, classes);
  });
  return combined(tests);
}

void HeldOutScorer::score(MethodOutcome& method) const {
  if (method.splits.empty()) return;
  const Output output = method.final->output;
  const int runs = size_of(method.finals);
  const int trials = trials_of(method);
  const std::vector<Figure> figures = reported_figures(data_->metric, targets_, output);
  std::vector<std::vector<double>> scores(figures.size(), std::vector<double>(trials));
  in_turns(trials, [&](int i) {
    const Trial trial = trial_of(method, i);
    for (int m = 0; m < size_of(figures); ++m) scores[m][i] = figures[m].of(trial.truth, trial.predictions);
  });
  for (int m = 1; m < size_of(figures); ++m)
    method.other_metrics[figures[m].name] = mean_and_deviation(scores[m]).first;
  for (int run = 0; run < runs; ++run)
    method.run_scores.push_back(strided_mean(scores[0], run, trials / runs, runs));

  method.record_scores = scores[0];
  method.record_scores.resize(method.splits.size());
  for (int i = 0; data_->pooled && i < size_of(method.splits); ++i) {
    const JobRecord& record = *method.splits[i];
    method.record_scores[i] = metric_->score(truth_of(record), record.predicted(), output);
  }
  for (int first = 0; first < size_of(method.splits); first += runs)
    method.test_scores.push_back(strided_mean(method.record_scores, first, runs, 1));
  std::tie(method.test_mean, method.test_deviation) =
      data_->pooled ? std::pair(mean_and_deviation(scores[0]).first, kNoFigure)
                    : mean_and_deviation(method.test_scores);
  score_sizes(method);
}

void HeldOutScorer::score_sizes(MethodOutcome& method) const {
  for (const SizeTrial& first : method.splits.front()->size_trials) {
    const auto own = [&](const JobRecord& record) { return record.trial_at(first.size); };
    if (std::ranges::any_of(method.splits, [&](const JobRecord* record) { return own(*record) == nullptr; }))
      continue;
    std::vector<double> scores(trials_of(method));
    for (int i = 0; i < size_of(scores); ++i) {
      if (data_->pooled) {
        const Trial trial =
            trial_of(method, i, [&](const JobRecord& record) { return own(record)->predictions; });
        scores[i] = metric_->score(trial.truth, trial.predictions, method.final->output);
      } else {
        scores[i] = own(*method.splits[i])->score;
      }
    }
    method.held_out_by_size.push_back({first.size, mean_and_deviation(scores).first});
  }
}

std::vector<double> HeldOutScorer::without_parts(const MethodOutcome& method, int size) const {
  std::vector<std::vector<double>> of_trials(trials_of(method));
  in_turns(size_of(of_trials), [&](int i) {
    if (size > 0 && !data_->pooled) {
      of_trials[i] = method.splits[i]->trial_at(size)->without_parts;
      return;
    }
    const Trial trial = trial_of(method, i, predictions_at(size));
    of_trials[i] = scores_without_parts(*metric_, trial.truth, trial.predictions, method.final->output,
                                        rows_of(method.splits[i]->id.split), data_->parts);
  });
  return mean_list(of_trials);
}

RowVector HeldOutScorer::constant_for(Indices rows) const {
  return metric_->best_constant(Target::of(targets_, rows));
}

std::pair<double, double> HeldOutScorer::guessing() const {
  const int splits = data_->pooled ? 1 : size_of(data_->test_splits);
  std::vector<double> scores(std::clamp(100'000 / size_of(tested_rows()), 4, 200));
  in_turns(size_of(scores), [&](int draw) {
    const Target truth = Target::of(targets_, rows_of(draw % splits));
    Random random = Random().fork(draw);
    Matrix guesses = truth.values(random.permutation(truth.rows()), Eigen::all);
    for (double& guess : guesses.reshaped())
      guess += 1e-3 * random.uniform() * (truth.classification() ? 1 : guess);  // breaks ties
    scores[draw] = metric_->score(truth, guesses, Output::kValues);
  });
  const auto [mean, deviation] = mean_and_deviation(scores);
  return {mean, deviation / std::sqrt(size_of(scores))};
}

// Pooled splits share one mean, since leaving a row out would move it away from that very row.
std::pair<double, std::vector<double>> HeldOutScorer::featureless() const {
  std::vector<std::vector<double>> of_splits(data_->pooled ? 1 : data_->test_splits.size());
  std::vector<double> scores(of_splits.size());
  in_turns(size_of(scores), [&](int split) {
    const Rows rows = rows_of(split);
    const Target truth = Target::of(targets_, rows);
    const Matrix predictions =
        constant_for(data_->pooled ? rows : data_->test_splits[split].train()).replicate(size_of(rows), 1);
    scores[split] = metric_->score(truth, predictions, Output::kValues);
    of_splits[split] =
        scores_without_parts(*metric_, truth, predictions, Output::kValues, rows, data_->parts);
  });
  const double constant = mean_and_deviation(scores).first;
  // Chance alone raises some scores above that of any constant, as it does a mean F1 or a squared
  // correlation.
  const auto [guessed, error] = metric_->may_have_units() ? std::pair(kNoFigure, kNoFigure) : guessing();
  return {guessed - 4 * error > constant ? guessed : constant, mean_list(of_splits)};
}

double HeldOutScorer::perfect() const {
  const Target truth = Target::of(targets_, tested_rows());
  return metric_->score(
      truth, truth.survival() ? Matrix(truth.events * 1e-9 - mid_ranks(truth.times)) : truth.values,
      Output::kValues);
}

Rows HeldOutScorer::tested_rows_in_order() const {
  Rows rows = tested_rows();
  if (!data_->times.empty()) std::ranges::stable_sort(rows, {}, [&](int row) { return data_->times[row]; });
  return rows;
}

bool HeldOutScorer::serial() const {
  if (data_->pooled || data_->repeats > 0) return false;
  // Rows that were sorted by their target have lost any order of their own.
  const Column& target = data_->targets.front();
  std::vector<double> values = pick(target.values, tested_rows_in_order());
  if (!target.categorical())
    return !std::ranges::is_sorted(values) && !std::ranges::is_sorted(values, std::greater());
  return std::ranges::unique(values).begin() - values.begin() > size_of(target.levels);
}

std::vector<double> HeldOutScorer::jackknife(const MethodOutcome& method) const {
  constexpr int kMostParts = 100;
  const Rows rows = tested_rows();
  const std::vector<int>& together = data_->groups.empty() ? data_->times : data_->groups;
  const auto key_of = [&](int row) { return together.empty() ? row : together[row]; };
  std::map<int, int> unit_numbers;
  for (const int row : tested_rows_in_order()) unit_numbers.try_emplace(key_of(row), size_of(unit_numbers));
  std::vector<int> unit_of(rows.size());
  std::ranges::transform(rows, unit_of.begin(), [&](int row) { return unit_numbers.at(key_of(row)); });
  const int units = size_of(unit_numbers);
  const int parts = std::min(kMostParts, units);
  if (parts < 2) return {};
  const std::vector<int> place_of = serial() ? sequence(units) : Random().permutation(units);
  const int runs = size_of(method.finals);
  std::vector<double> scores(parts);
  for (int run = 0; run < runs; ++run) {
    const Trial trial = trial_of(method, run);
    in_turns(parts, [&](int part) {
      Rows kept = sequence(size_of(rows));
      std::erase_if(kept, [&](int i) { return std::int64_t{place_of[unit_of[i]]} * parts / units == part; });
      scores[part] += metric_->score(trial.truth.take(kept), trial.predictions(Indices(kept), Eigen::all),
                                     method.final->output) /
                      runs;
    });
  }
  return scores;
}

double HeldOutScorer::rebalanced(const MethodOutcome& method) const {
  // A few large folds move the shares of the classes too little to matter, the more so if they are shuffled,
  // and so stratified. In a split by time the move is drift, which new rows would meet too.
  const std::vector<Fold>& splits = data_->test_splits;
  const int few = data_->repeats == 0 ? 3 : kFewFolds * data_->repeats;
  const bool moves_shares =
      data_->task == Task::kClassification && size_of(splits) > few &&
      std::ranges::all_of(splits, [](const Fold& split) { return split.unused.empty(); });
  if (data_->task == Task::kSurvival || (!data_->pooled && !moves_shares)) return method.test_mean;
  const Target all = Target::of(targets_, sequence(data_->rows()));
  RowVector sums = RowVector::Zero(all.outputs());
  for (int row = 0; row < all.rows(); ++row) sums += all.weight(row) * all.values.row(row);
  const auto moved_back = [&](const JobRecord& record) -> Matrix {
    return record.predicted().rowwise() -
           training_shift(all, sums, splits[record.id.split].validation, record.output);
  };
  std::vector<double> scores(trials_of(method));
  in_turns(size_of(scores), [&](int i) {
    const Trial trial = trial_of(method, i, moved_back);
    scores[i] = metric_->score(trial.truth, trial.predictions, method.final->output);
  });
  return mean_and_deviation(scores).first;
}

}  // namespace pare
