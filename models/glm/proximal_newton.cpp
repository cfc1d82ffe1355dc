#include "models/glm/proximal_newton.hpp"

#include <algorithm>
#include <utility>

#include "framework/core/parallel.hpp"
#include "framework/linalg/products.hpp"
#include "models/glm/anderson.hpp"

namespace pare::glm {
namespace {

/// `guess`, but zero where it does not have the sign of `guide`, except in the rows `free`.
Matrix with_signs_of(const Matrix& guide, const MatrixView& guess, Indices free) {
  Matrix w = (guide.array() * guess.array() > 0).select(guess, 0);
  w(free, Eigen::all) = guess(free, Eigen::all);
  return w;
}

}  // namespace

ProximalNewton::ProximalNewton(const Likelihood& data)
    : data_(&data),
      unpenalised_(united(data.kept, {static_cast<int>(data.x.intercept())})),
      w_(data.null_fit()),
      previous_(w_),
      used_(sequence(static_cast<int>(w_.rows()))) {
  visit(w_);
  gradient_ = at_.gradient;
  take_curvature(data.variances(at_.means));
  for (Index c = 0; c < w_.cols(); ++c) {
    sets_.emplace_back([this, c](Indices a, Indices b) { return hessian_block(c, a, b); }, unpenalised_);
  }
}

double ProximalNewton::penalty_of(const Matrix& w, Penalty penalty) const {
  Matrix slopes = w;
  slopes(Indices(places_in(used_, unpenalised_)), Eigen::all).setZero();
  return penalty.l1 * slopes.cwiseAbs().sum() + penalty.l2 / 2 * slopes.squaredNorm();
}

void ProximalNewton::solve(Penalty penalty, double threshold, double stride, double tolerance) {
  choose(threshold);
  const Matrix ahead = with_signs_of(w_, w_ + stride * (w_ - previous_), unpenalised_);
  previous_ = w_;
  if (ahead != w_) try_point(ahead(Indices(used_), Eigen::all), penalty, 0);
  do {
    descend(penalty, tolerance);
    w_(Indices(used_), Eigen::all) = at_.w;
    measure_all_columns();
  } while (choose(penalty.l1));
}

bool ProximalNewton::choose(double threshold) {
  std::vector<int> grown(sets_.size());
  parallel_for(size_of(sets_), [&](int c) {
    grown[c] = static_cast<int>(sets_[c].choose(w_.col(c), gradient_.col(c), threshold));
  });
  used_.clear();
  for (const WorkingSet& set : sets_) used_ = united(used_, set.members());
  if (3 * size_of(used_) > 2 * w_.rows()) used_ = sequence(static_cast<int>(w_.rows()));
  at_.w = w_(Indices(used_), Eigen::all);
  at_.gradient = gradient_(Indices(used_), Eigen::all);
  return std::ranges::max(grown) > 0;
}

void ProximalNewton::descend(Penalty penalty, double tolerance) {
  constexpr int kMostRounds = 1000;
  // Classes step at once, each blind to the others, which on its own is slow.
  Anderson history;
  for (int round = 0; round < kMostRounds; ++round) {
    stop_if_requested();
    const Matrix start = at_.w;
    const Matrix goal = newton_point(penalty, tolerance / 10);
    const double promised = at_.gradient.cwiseProduct(start - goal).sum() + penalty_of(start, penalty) -
                            penalty_of(goal, penalty);
    if (promised <= tolerance) {
      if ((goal.array() == 0).cwiseNotEqual(start.array() == 0).any()) visit(goal);
      return;
    }
    const std::optional<Vector> blend = history.blend(start.reshaped(), goal.reshaped());
    if (!blend || !try_point(with_signs_of(goal, blend->reshaped(goal.rows(), goal.cols()),
                                           places_in(used_, unpenalised_)),
                             penalty, 0)) {
      double length = 1;
      while (!try_point((1 - length) * start + length * goal, penalty, 0.1 * length * promised)) {
        length /= 2;
        if (length < 1e-6) return;
      }
    }
    if (refresh_if_stale()) history = {};
  }
  add_note("a penalised regression did not converge in some fits; a larger alpha would help it");
}

Matrix ProximalNewton::newton_point(Penalty penalty, double tolerance) const {
  Matrix goal = at_.w;
  parallel_for(size_of(sets_), [&](int c) {
    const std::vector<int> places = places_in(used_, sets_[c].members());
    goal.col(c)(Indices(places)) =
        sets_[c].minimise(at_.w.col(c)(Indices(places)), at_.gradient.col(c)(Indices(places)), penalty,
                          tolerance / size_of(sets_));
  });
  return goal;
}

bool ProximalNewton::try_point(Matrix w, Penalty penalty, double gain) {
  Point before = std::move(at_);
  visit(std::move(w));
  if (at_.loss + penalty_of(at_.w, penalty) <= before.loss + penalty_of(before.w, penalty) - gain)
    return true;
  at_ = std::move(before);
  return false;
}

void ProximalNewton::visit(Matrix w) {
  const Likelihood& data = *data_;
  const auto [loss, gradient] = data.slopes(used_, w, at_.means);
  at_.gradient = gradient / data.total_weight();
  at_.loss = loss / data.total_weight();
  at_.w = std::move(w);
}

void ProximalNewton::measure_all_columns() {
  gradient_ = at_.w.rows() == w_.rows()
                  ? at_.gradient
                  : data_->x.transposed_times(data_->residuals(at_.means)) / data_->total_weight();
}

bool ProximalNewton::refresh_if_stale() {
  constexpr double kStale = 0.3;
  Matrix variances = data_->variances(at_.means);
  if ((variances - variances_).cwiseAbs().sum() <= kStale * variances.sum()) return false;
  take_curvature(std::move(variances));
  parallel_for(size_of(sets_), [&](int c) { sets_[c].refresh(); });
  return true;
}

Matrix ProximalNewton::hessian_block(Index c, Indices a, Indices b) const {
  const Vector weights = variances_.col(c).cwiseMax(1e-9) / data_->total_weight();
  const bool square = a.data() == b.data();
  Matrix block = square ? data_->x.gram(a, weights) : data_->x.gram(a, b, weights);
  if (!data_->family->couples_rows()) return block;
  const Matrix coupling = data_->coupling(predictors_, a);
  block -= (square ? gram(coupling) : cross_product(coupling, data_->coupling(predictors_, b))) /
           data_->total_weight();
  // The intercept changes nothing, so it is given a curvature that holds it still.
  if (b.back() == data_->x.intercept()) block.bottomRightCorner(1, 1).array() += 1;
  return block;
}

void ProximalNewton::take_curvature(Matrix variances) {
  variances_ = std::move(variances);
  if (data_->family->couples_rows())
    predictors_ = data_->x.mapped(used_, [&](const MatrixView& x) { return product(x, at_.w); });
}

}  // namespace pare::glm
