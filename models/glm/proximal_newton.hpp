#pragma once

#include <vector>

#include "models/glm/likelihood.hpp"
#include "models/glm/working_set.hpp"

namespace pare::glm {

/// Follows the solutions of a penalised generalised linear model by proximal Newton steps, with a Hessian for
/// each predictor. The gradient is always exact, so a Hessian serves for many steps and penalties, and a step
/// costs one pass over the rows.
class ProximalNewton {
 public:
  explicit ProximalNewton(const Likelihood& data);
  ProximalNewton(const ProximalNewton&) = delete;
  ProximalNewton& operator=(const ProximalNewton&) = delete;
  ~ProximalNewton() = default;

  const Matrix& coefficients() const { return w_; }
  /// The mean.
  double loss() const { return at_.loss; }

  /// Starts with the columns whose gradient passes `threshold`, and `stride` times as far beyond the last
  /// solution as that is from the one before. It ends once a step promises to gain less than `tolerance`.
  void solve(Penalty penalty, double threshold, double stride, double tolerance);

 private:
  /// The gradient has a row for each column in use.
  struct Point {
    Matrix w;
    double loss = 0;
    Matrix gradient;
    Matrix means;
  };

  /// The penalty on coefficients that have a row for each column in use.
  double penalty_of(const Matrix& w, Penalty penalty) const;
  bool choose(double threshold);
  void descend(Penalty penalty, double tolerance);
  Matrix newton_point(Penalty penalty, double tolerance) const;
  /// Moves there if the objective falls by at least `gain`.
  bool try_point(Matrix w, Penalty penalty, double gain);
  /// Goes to `w`, in one pass over the rows.
  void visit(Matrix w);
  void measure_all_columns();
  bool refresh_if_stale();
  void take_curvature(Matrix variances);
  Matrix hessian_block(Index c, Indices a, Indices b) const;

  const Likelihood* data_;
  Subset unpenalised_;  ///< the kept columns and the intercept
  Matrix w_;
  Matrix previous_;  ///< the solution before
  Matrix gradient_;  ///< at `w_`
  Subset used_;      ///< the columns in any set, or all if that is most of them
  Point at_;

  Matrix variances_;   ///< where the Hessians were taken
  Matrix predictors_;  ///< the same, if the rows are coupled
  std::vector<WorkingSet> sets_;
};

}  // namespace pare::glm
