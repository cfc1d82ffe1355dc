#include "models/kernels/softmax.hpp"

#include <cmath>
#include <utility>

#include "framework/cholesky.hpp"
#include "framework/memory.hpp"
#include "framework/parallel.hpp"
#include "framework/products.hpp"

namespace pare {
namespace {

/// The curvature of the penalised loss at given probabilities. Adding a constant to every class's intercept
/// changes nothing, so that direction is given some curvature of its own.
class Curvature {
 public:
  Curvature(const Softmax& data, const Matrix& probabilities, const Vector& penalty)
      : x_(data.x), p_(probabilities), penalty_(penalty), weighted_p_(data.weighted(probabilities)) {}

  /// Solves H d = g by Cholesky.
  Matrix solve_directly(const Matrix& gradient) const {
    const Index k = x_.cols();
    Matrix hessian = Matrix::Zero(gradient.size(), gradient.size());
    for (Index c = 0; c < p_.cols(); ++c) {
      const Vector roots = (weighted_p_.col(c).array() * (1 - p_.col(c).array())).sqrt();
      hessian.block(c * k, c * k, k, k) = streamed_gram(x_.rows(), k, [&](Index first, Index count) {
        return Matrix(roots.segment(first, count).asDiagonal() * x_.middleRows(first, count));
      });
      hessian.diagonal().segment(c * k, k) += penalty_;
      for (Index other = 0; other < c; ++other) {
        const Matrix block =
            -cross_product(x_, weighted_p_.col(c).cwiseProduct(p_.col(other)).asDiagonal() * x_);
        hessian.block(c * k, other * k, k, k) = hessian.block(other * k, c * k, k, k) = block;
      }
    }
    if (p_.cols() > 1)
      hessian(Eigen::seqN(k - 1, p_.cols(), k), Eigen::seqN(k - 1, p_.cols(), k)).array() += 1;
    return Cholesky(hessian).solve(gradient.reshaped()).reshaped(k, p_.cols());
  }

  /// Solves H d = g by conjugate gradients, preconditioned by the diagonal, to a precision that grows as g
  /// shrinks.
  Matrix solve_iteratively(const Matrix& gradient) const {
    const Matrix variance = weighted_p_.array() * (1 - p_.array());
    Matrix diagonal(x_.cols(), p_.cols());
    for (Index j = 0; j < x_.cols(); ++j) {
      for (Index c = 0; c < p_.cols(); ++c)
        diagonal(j, c) = x_.col(j).cwiseAbs2().dot(variance.col(c)) + penalty_(j);
    }
    if (p_.cols() > 1) diagonal.bottomRows(1).array() += 1;
    Matrix solution = Matrix::Zero(gradient.rows(), gradient.cols());
    Matrix residual = gradient;
    Matrix direction = residual.cwiseQuotient(diagonal);
    double energy = residual.cwiseProduct(direction).sum();
    const double enough = energy * std::clamp(std::sqrt(energy), 1e-6, 1e-2);
    for (Index iteration = 0; iteration < 2 * gradient.size() && energy > enough; ++iteration) {
      const Matrix image = times(direction);
      const double step = energy / direction.cwiseProduct(image).sum();
      solution += step * direction;
      residual -= step * image;
      const double previous = std::exchange(energy, residual.cwiseAbs2().cwiseQuotient(diagonal).sum());
      direction = residual.cwiseQuotient(diagonal) + energy / previous * direction;
    }
    return solution;
  }

 private:
  Matrix times(const Matrix& v) const {
    Matrix change = weighted_p_.cwiseProduct(product(x_, v));
    const Vector mean = change.rowwise().sum();
    change -= mean.asDiagonal() * p_;
    Matrix image = cross_product(x_, change) + penalty_.asDiagonal() * v;
    if (p_.cols() > 1) image.bottomRows(1).array() += v.bottomRows(1).sum();
    return image;
  }

  // NOLINTBEGIN(cppcoreguidelines-avoid-const-or-ref-data-members): lives for one Newton step
  const Matrix& x_;
  const Matrix& p_;
  const Vector& penalty_;
  // NOLINTEND(cppcoreguidelines-avoid-const-or-ref-data-members)
  Matrix weighted_p_;
};

}  // namespace

Softmax::Softmax(const Samples& samples)
    : x(large_matrix(samples.rows(), samples.columns() + 1)),
      centre(samples.columns()),
      y(samples.target().values.rightCols(samples.target().outputs() == 2 ? 1 : samples.target().outputs())),
      weights(samples.target().training_weights()) {
  parallel_blocks(samples.columns(), 1 + (1 << 17) / samples.rows(), [&](Index first, Index count) {
    for (Index j = first; j < first + count; ++j) {
      x.col(j) = samples.column(static_cast<int>(j));
      centre(j) = x.col(j).mean();
      x.col(j).array() -= centre(j);
    }
  });
  x.rightCols(1).setOnes();
}

Matrix Softmax::weighted(Matrix rows, Index first) const {
  if (weights.size() > 0) rows.array().colwise() *= weights.segment(first, rows.rows()).array();
  return rows;
}

Matrix Softmax::null_fit() const {
  const Eigen::ArrayXd shares =
      (weighted(y).colwise().sum() / total_weight()).array().max(1e-12).min(1 - 1e-12);
  Matrix coefficients = Matrix::Zero(x.cols(), y.cols());
  coefficients.row(intercept()) = shares.log();
  if (y.cols() == 1) coefficients(intercept(), 0) -= std::log1p(-shares(0));
  return coefficients;
}

Matrix Softmax::probabilities(const Matrix& logits) const {
  if (y.cols() > 1) return pare::probabilities(logits, Output::kLogits);
  return 1 / (1 + (-logits.array()).min(700).max(-700).exp());
}

double Softmax::loss(const Matrix& logits, Index first) const {
  // Of two classes, the first has the logit 0.
  const bool binary = y.cols() == 1;
  const Eigen::ArrayXd largest = binary ? Vector(logits.cwiseMax(0)) : Vector(logits.rowwise().maxCoeff());
  Eigen::ArrayXd odds = Eigen::ArrayXd::Constant(logits.rows(), binary ? 1 : 0);
  Eigen::ArrayXd losses = largest;
  for (Index c = 0; c < y.cols(); ++c) {
    const auto logit = logits.col(c).array();
    odds += (binary ? Eigen::ArrayXd(-logit.abs()) : Eigen::ArrayXd(logit - largest)).max(-700).exp();
    losses -= logit * y.col(c).segment(first, logits.rows()).array();
  }
  return weighted(losses + odds.log(), first).sum();
}

LinearMap Softmax::map(const Matrix& coefficients) const {
  Matrix all = Matrix::Zero(x.cols(), std::max<Index>(2, y.cols()));
  all.rightCols(y.cols()) = coefficients;
  return {all.topRows(intercept()), all.row(intercept())};
}

Matrix fit_logistic(const Softmax& data, double c, Matrix start) {
  constexpr int kMostSteps = 200;
  constexpr Index kMostForCholesky = 130;
  Matrix w = std::move(start);
  Vector penalty = Vector::Constant(data.x.cols(), 1 / c);
  penalty(data.intercept()) = 1e-12;
  const auto objective = [&](const Matrix& coefficients, const Matrix& logits) {
    return data.loss(logits) + coefficients.rowwise().squaredNorm().dot(penalty) / 2;
  };
  const bool direct = w.size() <= kMostForCholesky && w.cols() <= 4;
  Matrix logits = product(data.x, w);
  for (int iteration = 0; iteration < kMostSteps; ++iteration) {
    stop_if_requested();
    const Matrix p = data.probabilities(logits);
    const Matrix gradient = cross_product(data.x, data.weighted(p - data.y)) + penalty.asDiagonal() * w;
    const Curvature curvature(data, p, penalty);
    const Matrix step = direct ? curvature.solve_directly(gradient) : curvature.solve_iteratively(gradient);
    const double decrement = step.cwiseProduct(gradient).sum();
    // The error after an exact step is of the order of the decrement squared.
    if (decrement < (direct ? 1e-6 : 1e-9)) return w - step;
    const Matrix shift = product(data.x, step);
    // A step that moves no logit by more than 1 always descends (Bach, 2010), so only longer ones are tested.
    const double reach = shift.cwiseAbs().maxCoeff();
    const double before = reach > 1 ? objective(w, logits) : 0;
    double length = 1;
    while (length * reach > 1 &&
           objective(w - length * step, logits - length * shift) > before - 1e-4 * length * decrement) {
      length /= 2;
    }
    w -= length * step;
    logits -= length * shift;
  }
  return w;
}

}  // namespace pare
