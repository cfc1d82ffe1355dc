#include "models/glm/elastic_path.hpp"

#include <algorithm>
#include <cmath>

#include "framework/core/parallel.hpp"
#include "framework/linalg/products.hpp"
#include "models/glm/newton.hpp"
#include "models/glm/proximal_newton.hpp"
#include "models/glm/screened_gradient.hpp"
#include "models/glm/working_set.hpp"
#include "models/linear/normal_equations.hpp"

namespace pare::glm {
namespace {

Penalty penalty_at(double alpha, double l1_ratio) { return {alpha * l1_ratio, alpha * (1 - l1_ratio)}; }

/// The gradient above which a column is likely to be active at the i-th alpha.
double strong_threshold(std::span<const double> alphas, std::size_t i, double l1_ratio) {
  return l1_ratio * std::max(alphas[i] / 2, 2 * alphas[i] - alphas[i == 0 ? 0 : i - 1]);
}

/// The target less its fit by the kept features. Only its deviations from the mean count.
Matrix unexplained(const Samples& samples) {
  const Target& target = samples.target();
  const Samples kept = samples.take_features(samples.layout().kept_features());
  if (kept.features() == 0 && !target.survival()) return target.values;
  if (target.task == Task::kRegression) {
    const linear::Moments moments = linear::Moments::of(kept);
    return target.values -
           linear::LinearFit(linear::Solver(moments, linear::ridge_equations(moments, 0)).map(),
                             moments.x_mean)
               .predict(kept.matrix());
  }
  constexpr double kHardlyPenalised = 1e4;
  const Likelihood data(kept);
  return data.y - data.family->means(data.x.times(newton_fit(data, kHardlyPenalised, data.null_fit())));
}

}  // namespace

double largest_alpha(const Samples& samples, double l1_ratio) {
  const Matrix y = unexplained(samples);
  Vector shares = samples.target().training_weights_or_ones();
  shares /= shares.sum();
  const Matrix centred = shares.asDiagonal() * (y.rowwise() - RowVector(shares.transpose().lazyProduct(y)));
  Vector steepest(samples.columns());
  parallel_each(samples.columns(), samples.rows(), [&](int j) {
    const Vector x = samples.column(j);
    steepest(j) = centred.transpose().lazyProduct((x.array() - x(0)).matrix()).cwiseAbs().maxCoeff();
  });
  return std::max(steepest.maxCoeff(), 1e-300) / std::max(l1_ratio, 1e-3);
}

void least_squares_path(const linear::Moments& moments, std::span<const double> alphas, double l1_ratio,
                        const PathVisitor& visit) {
  const double n = moments.rows;
  const Vector cross = moments.cross.col(0);

  WorkingSet set([&](Indices a, Indices b) { return Matrix(moments.scatter.block(a, b) / n); }, moments.kept);
  Vector w = Vector::Zero(cross.size());
  ScreenedGradient screen(moments);
  const Vector& gradient = screen.values();
  for (std::size_t i = 0; i < alphas.size(); ++i) {
    const Penalty penalty = penalty_at(alphas[i], l1_ratio);
    set.choose(w, gradient, strong_threshold(alphas, i, l1_ratio));
    do {
      const Indices members = set.members();
      w(members) = set.minimise(w(members), gradient(members), penalty, 1e-13 * moments.y_squares / n);
      screen.move_to(
          w, members,
          std::min(penalty.l1, strong_threshold(alphas, std::min(i + 1, alphas.size() - 1), l1_ratio)));
    } while (set.choose(w, gradient, penalty.l1));
    if (!visit({w, moments.y_mean}, w.dot(cross - n * gradient) / moments.y_squares)) return;
  }
}

void likelihood_path(const Likelihood& data, std::span<const double> alphas, double l1_ratio,
                     const PathVisitor& visit) {
  ProximalNewton solver(data);
  const double null_loss = solver.loss();
  for (std::size_t i = 0; i < alphas.size(); ++i) {
    // The last solution is the one that a fit keeps; the others only choose between alphas, or lead to it.
    const double tolerance = (i + 1 == alphas.size() ? 1e-13 : 1e-7) * std::max(null_loss, 1e-3);
    const double stride =
        i < 2 ? 0 : std::log(alphas[i] / alphas[i - 1]) / std::log(alphas[i - 1] / alphas[i - 2]);
    solver.solve(penalty_at(alphas[i], l1_ratio), strong_threshold(alphas, i, l1_ratio),
                 std::min(stride, 1.0), tolerance);
    if (!visit(data.map(solver.coefficients()), 1 - solver.loss() / null_loss)) return;
  }
}

}  // namespace pare::glm
