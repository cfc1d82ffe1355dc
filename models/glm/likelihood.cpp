#include "models/glm/likelihood.hpp"

namespace pare::glm {

namespace {

Matrix observed(const Target& target) {
  if (target.survival()) return target.events;
  return target.values.rightCols(target.outputs() == 2 ? 1 : target.outputs());
}

}  // namespace

Likelihood::Likelihood(const Samples& samples)
    : x(samples),
      family(family_of(samples.target())),
      y(observed(samples.target())),
      row_weights(samples.target().training_weights()),
      kept(samples.layout().columns_of(samples.layout().kept_features())),
      outputs(samples.target().outputs()) {}

Matrix Likelihood::coupling(const Matrix& predictors, Indices columns) const {
  if (!family->couples_rows()) return {0, size_of(columns)};
  return x.mapped(columns, [&](const MatrixView& some) { return family->coupling(predictors, some); });
}

Design::Slopes Likelihood::slopes(Indices columns, const Matrix& w, Matrix& means) const {
  means.resize(x.rows(), w.cols());
  return x.gradient(columns, w, !family->couples_rows(), [&](const Matrix& predictors, Index first) {
    auto own = means.middleRows(first, predictors.rows());
    return Design::Slopes{loss(predictors, own, first), residuals(own, first)};
  });
}

Matrix Likelihood::weighted(Matrix rows, Index first) const {
  if (row_weights.size() > 0) rows.array().colwise() *= row_weights.segment(first, rows.rows()).array();
  return rows;
}

Matrix Likelihood::null_fit() const {
  Matrix coefficients = Matrix::Zero(x.columns(), y.cols());
  coefficients.row(x.intercept()) = family->link(weighted(y).colwise().sum() / total_weight());
  return coefficients;
}

double Likelihood::loss(const Matrix& predictors, const Eigen::Ref<Matrix>& means, Index first) const {
  return weighted(family->losses(predictors, y.middleRows(first, predictors.rows()), means), first).sum();
}

linear::LinearMap Likelihood::map(const Matrix& coefficients) const {
  Matrix all = Matrix::Zero(x.columns(), outputs);
  all.rightCols(y.cols()) = coefficients;
  return {all.topRows(x.intercept()), all.row(x.intercept())};
}

}  // namespace pare::glm
