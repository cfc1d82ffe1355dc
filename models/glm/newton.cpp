#include "models/glm/newton.hpp"

#include <cmath>
#include <functional>
#include <utility>

#include "framework/core/parallel.hpp"
#include "framework/linalg/cholesky.hpp"
#include "framework/linalg/products.hpp"

namespace pare::glm {
namespace {

/// Adding a constant to one column's coefficient in every class changes no probability. The penalty is least
/// where those coefficients sum to zero, so the search keeps to there.
Matrix balanced_over_classes(Matrix w) {
  if (w.cols() > 1) w.colwise() -= Vector(w.rowwise().mean());
  return w;
}

/// Solves H d = g roughly.
using Preconditioner = std::function<Matrix(Matrix)>;

/// The curvature of the penalised loss at given predictors and their means.
class Curvature {
 public:
  /// Of the largest system that is factored.
  static constexpr Index kMostForCholesky = 130;

  Curvature(const Likelihood& data, const Matrix& predictors, const Matrix& means, const Vector& penalty)
      : x_(data.x),
        all_(sequence(static_cast<int>(data.x.columns()))),
        p_(means),
        penalty_(penalty),
        weighted_p_(data.weighted(means)),
        variances_(data.variances(means)),
        coupling_(data.coupling(predictors, all_)),
        shifts_freely_(means.cols() > 1 || data.family->couples_rows()) {}

  /// Solves H d = g by Cholesky. A shift of all intercepts is given some curvature of its own.
  Matrix solve_directly(const Matrix& gradient) const {
    const Index k = x_.columns();
    Matrix hessian = Matrix::Zero(gradient.size(), gradient.size());
    for (Index c = 0; c < p_.cols(); ++c) {
      hessian.block(c * k, c * k, k, k) = within_class(c);
      for (Index other = 0; other < c; ++other) {
        const Matrix block = -x_.gram(all_, weighted_p_.col(c).cwiseProduct(p_.col(other)));
        hessian.block(c * k, other * k, k, k) = hessian.block(other * k, c * k, k, k) = block;
      }
    }
    if (shifts_freely_)
      hessian(Eigen::seqN(k - 1, p_.cols(), k), Eigen::seqN(k - 1, p_.cols(), k)).array() += 1;
    return Cholesky(hessian).solve(gradient.reshaped()).reshaped(k, p_.cols());
  }

  Preconditioner preconditioner() const {
    return x_.columns() <= kMostForCholesky ? by_classes() : by_diagonal();
  }

  /// Solves H d = g by preconditioned conjugate gradients, to a precision that grows as g shrinks.
  Matrix solve_iteratively(const Matrix& gradient, const Preconditioner& roughly) const {
    Matrix solution = Matrix::Zero(gradient.rows(), gradient.cols());
    Matrix residual = balanced_over_classes(gradient);
    Matrix direction = balanced_over_classes(roughly(residual));
    double energy = residual.cwiseProduct(direction).sum();
    const double enough = energy * std::clamp(std::sqrt(energy), 1e-6, 1e-2);
    for (Index iteration = 0; iteration < 2 * gradient.size() && energy > enough; ++iteration) {
      const Matrix image = times(direction);
      const double step = energy / direction.cwiseProduct(image).sum();
      solution += step * direction;
      residual -= step * image;
      const Matrix guess = balanced_over_classes(roughly(residual));
      const double previous = std::exchange(energy, residual.cwiseProduct(guess).sum());
      direction = guess + energy / previous * direction;
    }
    return solution;
  }

 private:
  Matrix within_class(Index c) const {
    Matrix block = x_.gram(all_, variances_.col(c));
    if (coupling_.rows() > 0) block -= gram(coupling_);
    block.diagonal() += penalty_;
    return block;
  }

  Preconditioner by_classes() const {
    std::vector<Cholesky> factors(p_.cols());
    parallel_for(size_of(factors), [&](int c) {
      Matrix block = within_class(c);
      block.bottomRightCorner(1, 1).array() += 1;  // for a class without rows
      factors[c] = Cholesky(block);
    });
    return [factors = std::move(factors)](Matrix g) {
      for (int c = 0; c < size_of(factors); ++c) g.col(c) = factors[c].solve(g.col(c));
      return g;
    };
  }

  Preconditioner by_diagonal() const {
    Matrix diagonal(x_.columns(), p_.cols());
    for (Index c = 0; c < p_.cols(); ++c) diagonal.col(c) = x_.squares(variances_.col(c)) + penalty_;
    if (p_.cols() > 1) diagonal.bottomRows(1).array() += 1;
    return [diagonal = std::move(diagonal)](const Matrix& g) { return Matrix(g.cwiseQuotient(diagonal)); };
  }

  Matrix times(const Matrix& v) const {
    Matrix change = x_.times(v);
    if (coupling_.rows() > 0) {
      Matrix image = x_.transposed_times(change.cwiseProduct(variances_)) + penalty_.asDiagonal() * v -
                     cross_product(coupling_, product(coupling_, v));
      image.bottomRows(1) += v.bottomRows(1);
      return image;
    }
    change.array() *= weighted_p_.array();
    const Vector mean = change.rowwise().sum();
    for (Index c = 0; c < p_.cols(); ++c) change.col(c) -= mean.cwiseProduct(p_.col(c));
    return x_.transposed_times(change) + penalty_.asDiagonal() * v;
  }

  // NOLINTBEGIN(cppcoreguidelines-avoid-const-or-ref-data-members): lives for one Newton step
  const Design& x_;
  std::vector<int> all_;  ///< its columns
  const Matrix& p_;
  const Vector& penalty_;
  // NOLINTEND(cppcoreguidelines-avoid-const-or-ref-data-members)
  Matrix weighted_p_;
  Matrix variances_;
  Matrix coupling_;
  bool shifts_freely_;  ///< whether a shift of all intercepts changes nothing
};

}  // namespace

Matrix newton_fit(const Likelihood& data, double c, Matrix start) {
  constexpr int kMostSteps = 200;
  constexpr int kStepsPerPreconditioner = 3;
  Matrix w = balanced_over_classes(std::move(start));
  Vector penalty = Vector::Constant(data.x.columns(), 1 / c);
  penalty(data.x.intercept()) = 1e-12;
  const auto objective = [&](const Matrix& coefficients, const Matrix& logits) {
    Matrix means(logits.rows(), logits.cols());
    return data.loss(logits, means) + coefficients.rowwise().squaredNorm().dot(penalty) / 2;
  };
  const bool direct = w.size() <= Curvature::kMostForCholesky && w.cols() <= 4;
  Matrix logits = data.x.times(w);
  Preconditioner roughly;
  for (int iteration = 0; iteration < kMostSteps; ++iteration) {
    stop_if_requested();
    const Matrix p = data.family->means(logits);
    const Matrix gradient = data.x.transposed_times(data.residuals(p)) + penalty.asDiagonal() * w;
    const Curvature curvature(data, logits, p, penalty);
    if (!direct && iteration % kStepsPerPreconditioner == 0) roughly = curvature.preconditioner();
    const Matrix step =
        direct ? curvature.solve_directly(gradient) : curvature.solve_iteratively(gradient, roughly);
    const double decrement = step.cwiseProduct(gradient).sum();
    const Matrix shift = data.x.times(step);
    const double reach = shift.cwiseAbs().maxCoeff();
    // The error after an exact step is of the order of the decrement squared, unless an outlier's logit is
    // still on its way.
    if (decrement < (direct ? 1e-6 : 1e-9) && (reach < 0.5 || decrement < 1e-24)) return w - step;
    // A step that moves no logit by more than 1 always descends (Bach, 2010), so only longer ones are tested.
    const double before = reach > 1 ? objective(w, logits) : 0;
    double length = 1;
    while (length * reach > 1 &&
           objective(w - length * step, logits - length * shift) > before - 1e-4 * length * decrement) {
      length /= 2;
    }
    w -= length * step;
    logits -= length * shift;
  }
  add_note("a regression did not converge in some fits; scaled columns or a stronger penalty would help it");
  return w;
}

}  // namespace pare::glm
