#pragma once

#include <functional>

#include "experiments/study/outcome.hpp"

namespace pare {

/// Something that is reported of held-out rows.
struct Figure {
  std::string name;
  std::function<double(const Target&, const Matrix&)> of;
};

/// The metric, and then all others that suit the targets of `data`.
std::vector<Figure> reported_figures(const std::shared_ptr<const Metric>& first, const Dataset& data,
                                     Output output);

/// Scores the held-out predictions of one data set. It holds those of few splits at a time.
class HeldOutScorer {
 public:
  explicit HeldOutScorer(const DataSummary& data);

  /// Fills in the test scores of a method whose records are in place.
  void score(MethodOutcome& method) const;

  /// Holding rows out moves the training mean away from them, and with it the predictions, which biases the
  /// scores of small folds (Austin, Pe'er and Korem, 2025). This is the score with that move taken back in
  /// full.
  double rebalanced(const MethodOutcome& method) const;

  /// The method's score with each of the data's parts left out: at a size that it has a score for, or at 0 as
  /// it is.
  std::vector<double> without_parts(const MethodOutcome& method, int size) const;
  /// The method's curves over all splits and runs, for classes. The size is as above.
  std::vector<ClassCurves> curves(const MethodOutcome& method, int size) const;
  /// The score without features, and the same with each part left out. It is that of constant_for() the
  /// training rows, or of guessing, if that is clearly better.
  std::pair<double, std::vector<double>> featureless() const;
  /// The weighted mean of the target's columns over those rows, or one class if the metric prefers that.
  RowVector constant_for(Indices rows) const;
  /// The score of predictions without error.
  double perfect() const;

  // For a single or pooled test:

  /// Whether the test rows are in an order in which neighbours may be alike, as in time.
  bool serial() const;
  /// The method's score with each of up to 100 parts of the rows left out in turn. Groups stay whole. If the
  /// rows are serial, the parts are stretches of them, in order.
  std::vector<double> jackknife(const MethodOutcome& method) const;

 private:
  /// What is scored at once: a split of one run, or all of a run's splits if they are pooled.
  struct Trial {
    Target truth;
    Matrix predictions;
  };
  int trials_of(const MethodOutcome& method) const {
    return size_of(data_->pooled ? method.finals : method.splits);
  }
  Trial trial_of(const MethodOutcome& method, int number,
                 const std::function<Matrix(const JobRecord&)>& predicted = &JobRecord::predicted) const;
  Target truth_of(const JobRecord& record) const;
  void score_sizes(MethodOutcome& method) const;
  /// The mean score of giving each test row the target of a random other, and its standard error.
  std::pair<double, double> guessing() const;
  /// Those of a trial, which are all if the splits are pooled.
  Rows rows_of(int split) const {
    return data_->pooled ? tested_rows() : data_->test_splits[split].validation;
  }
  /// Calls body(0), ..., body(count - 1), each of which may hold a trial, in parallel.
  void in_turns(int count, const std::function<void(int)>& body) const;
  /// The rows of a single or pooled test, or of the first split.
  Rows tested_rows() const;
  /// The same by their times, if they have any.
  Rows tested_rows_in_order() const;

  const DataSummary* data_;
  const Metric* metric_;
  Dataset targets_;
};

}  // namespace pare
