#pragma once

#include <functional>

#include "framework/data/bins.hpp"
#include "framework/scorer.hpp"

namespace pare::filters {

/// Weighs each feature by itself, in parallel.
Weights weigh_each(const Samples& samples, const std::function<double(int feature)>& weigh);
/// The same, where a feature's weight is the largest of its columns'.
Weights weigh_by_columns(const Samples& samples, const std::function<double(int column)>& weigh);

/// What is left of a column after a weighted least-squares fit by a constant and the kept columns, with each
/// row times the root of its weight.
class Residuals {
 public:
  /// `column` gives the values of a kept column, if not those in the samples.
  explicit Residuals(const Samples& samples, const std::function<Vector(int)>& column = {});

  /// Exactly zero if only rounding is left.
  Vector operator()(const Vector& values) const;
  /// The sum of the weights.
  double weight() const { return weight_; }
  /// The rows, or the repeats that they stand for, less the terms of the fit.
  double freedom() const { return freedom_; }

 private:
  Vector centred(const Vector& values) const;

  Vector weights_;  ///< empty if all rows count once
  Vector roots_;
  double weight_;
  Matrix basis_;  ///< orthonormal columns that span the centred kept ones
  double freedom_;
};

/// The share of a column's residual variance that the target explains: the squared partial correlation with a
/// response (the mean over several), or the between-class share, which for two classes is the same thing.
class ExplainedShare {
 public:
  ExplainedShare(const Target& target, Residuals residuals);
  explicit ExplainedShare(const Samples& samples) : ExplainedShare(samples.target(), Residuals(samples)) {}

  double operator()(const Vector& column) const;
  const Residuals& residuals() const { return residuals_; }
  /// The degrees of freedom that the target takes.
  int freedom() const { return freedom_; }

 private:
  Residuals residuals_;
  Matrix directions_;
  int freedom_ = 1;
};

/// A filter that measures an ExplainedShare of each column.
class LinearFilter : public Filter {
 public:
  LinearFilter() : Filter({.row_weights = true, .adjusts_for_kept = true, .favours_many_levels = true}) {}
};

/// A filter that is a statistic of a feature's contingency table with the target; the mean over several
/// responses.
class TableFilter : public Filter {
 public:
  explicit TableFilter(Parameters& parameters)
      : Filter({.row_weights = true}), bins_(bins_parameter(parameters)) {}
  Weights filter(const Samples& samples) const final;

 private:
  /// The table has a row for each level of the feature.
  virtual double statistic(const Matrix& table) const = 0;

  int bins_;
};

}  // namespace pare::filters
