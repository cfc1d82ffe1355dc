#pragma once

#include <memory>

#include "framework/data/target.hpp"

namespace pare::glm {

/// The loss of a generalised linear model, as a function of its linear predictors, under the canonical link.
/// Its derivative is therefore the mean less the target. Each argument has a row for each row of the data.
class Family {
 public:
  Family() = default;
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  virtual ~Family() = default;

  /// The predictors that give these means.
  virtual RowVector link(const RowVector& means) const = 0;
  virtual Matrix means(const Matrix& predictors) const = 0;
  /// The loss of each row. It also fills in the `means`, which share its exponentials.
  virtual Vector losses(const Matrix& predictors, const MatrixView& y, Eigen::Ref<Matrix> means) const = 0;
  /// The second derivative of the loss by each predictor.
  virtual Matrix variances(const Matrix& means) const = 0;

  /// Whether a row's loss depends on the predictors of others, so that every call must have all rows.
  virtual bool couples_rows() const { return false; }
  /// If so, M such that the Hessian among the columns x is x' diag(variances) x - M' M.
  virtual Matrix coupling(const Matrix& /*predictors*/, const MatrixView& /*x*/) const { return {}; }
};

/// Two classes have the logit of the second, and more have a logit each. Survival has a log hazard ratio,
/// under Cox's partial likelihood, and its means are the events to expect.
std::unique_ptr<const Family> family_of(const Target& target);

}  // namespace pare::glm
