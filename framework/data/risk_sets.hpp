#pragma once

#include "framework/data/target.hpp"

namespace pare {

/// The rows of a survival target, latest first, so that those at risk at any time are a leading run.
class RiskSets {
 public:
  /// Rows count by their training weights.
  explicit RiskSets(const Target& target);

 private:
  friend class PartialLikelihood;

  /// The events at one time. They end its risk set, since rows that are censored then are still at risk.
  struct Tie {
    int first;  ///< these two are places in `order_`
    int end;
    double weight;  ///< the mean of theirs
  };

  Rows order_;
  Vector weights_;  ///< in that order
  std::vector<Tie> ties_;
  int events_ = 0;
};

/// Cox's (1972) partial likelihood at given risk scores, with Efron's (1977) rule for ties: each of d tied
/// events sees a risk set from which another 1 / d of every one of them has left.
class PartialLikelihood {
 public:
  /// It borrows the risk sets. `risks` are log hazard ratios.
  PartialLikelihood(const RiskSets& sets, const Vector& risks);
  PartialLikelihood(RiskSets&& sets, const Vector& risks) = delete;

  /// Each row's part of minus its logarithm, before the row's weight.
  Vector losses() const;
  /// The events that each row is expected to have had. Less its own, that is the slope of its loss.
  Vector expected() const;
  /// M, with a row for each event: the means of the columns over its risk set, by hazard, times the root of
  /// its weight. The loss of x w has the Hessian x' diag(row weights * expected()) x - M' M.
  Matrix risk_set_means(const MatrixView& x) const;

 private:
  /// For each event, latest first, the sum over its risk set of value(place) times weight and hazard.
  template <class Value>
  void sum_over_risk_sets(const Value& value, Eigen::Ref<Vector> sums) const;

  const RiskSets* sets_;
  // The first two are in the order of the risk sets, and relative to the largest.
  Vector risks_;
  Vector hazards_;
  Vector totals_;  ///< of each event's risk set
};

}  // namespace pare
