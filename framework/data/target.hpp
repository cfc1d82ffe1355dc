#pragma once

#include <vector>

#include "framework/core/subset.hpp"
#include "framework/data/table.hpp"
#include "framework/linalg/matrix.hpp"

namespace pare {

/// What is to be predicted for some rows.
struct Target {
  Task task = Task::kRegression;
  /// A column for each response, or an indicator for each class. For survival, each row's log-rank score: its
  /// event less the events expected by its time, were all rows alike. What is written for numbers thus serves
  /// survival too, and predicts a risk.
  Matrix values;
  std::vector<int> labels;  ///< each row's class, if the task is classification
  Vector row_weights;       ///< empty if all rows count once
  bool balanced = false;    ///< whether training gives each class the same total weight

  std::span<const std::string> class_names;  ///< borrowed from the data set; may be empty
  Vector times;                              ///< for survival alone, as is the next
  Vector events;                             ///< 1, or 0 for a row that is censored at its time

  static Target of(const Dataset& data, Indices rows);
  static Target of_classes(std::vector<int> labels, int classes);
  static Target of_numbers(Matrix values, Vector row_weights = {}) {
    return {Task::kRegression, std::move(values), {}, std::move(row_weights)};
  }

  static Target of_survival(Vector times, Vector events, Vector row_weights = {});

  bool survival() const { return task == Task::kSurvival; }
  bool classification() const { return task == Task::kClassification; }
  int rows() const { return static_cast<int>(values.rows()); }
  int outputs() const { return static_cast<int>(values.cols()); }
  /// How many different things are predicted. The class is one.
  int responses() const { return classification() ? 1 : outputs(); }

  Target take(Indices rows) const;
  /// Of each column about its mean, without weights; exactly zero for a constant one.
  Vector centred_squares() const;

  /// The same with each of several responses divided by its deviation, so that they count alike.
  Target in_standard_units() const;

  double weight(Index row) const { return row_weights.size() == 0 ? 1 : row_weights(row); }
  double total_weight() const { return row_weights.size() == 0 ? rows() : row_weights.sum(); }
  bool trains_weighted() const { return balanced || row_weights.size() > 0; }
  /// The weights that a fit to these rows must use; empty unless trains_weighted().
  Vector training_weights() const;
  /// The same, but ones where those are empty.
  Vector training_weights_or_ones() const {
    return trains_weighted() ? training_weights() : Vector::Ones(rows());
  }
  /// Of each column, under those weights.
  RowVector training_means() const;
};

/// What each column of a prediction stands for: a class, a target, or the risk.
std::vector<std::string> output_names(Task task, const std::vector<Column>& targets);

/// How many rows of equal weight would give a mean as precise as these weights do (Kish, 1965).
inline double effective_rows(const Vector& weights) {
  return std::pow(weights.sum(), 2) / weights.squaredNorm();
}

}  // namespace pare
