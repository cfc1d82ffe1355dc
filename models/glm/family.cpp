#include "models/glm/family.hpp"

#include "framework/data/risk_sets.hpp"
#include "framework/metrics/predictions.hpp"

namespace pare::glm {

namespace {

Eigen::Array<double, 1, Eigen::Dynamic> possible(const RowVector& shares) {
  return shares.array().max(1e-12).min(1 - 1e-12);
}

class Categorical : public Family {
 public:
  Matrix variances(const Matrix& means) const final { return means.array() * (1 - means.array()); }
};

class Binomial final : public Categorical {
 public:
  RowVector link(const RowVector& means) const override {
    return possible(means).log() - (-possible(means)).log1p();
  }

  Matrix means(const Matrix& logits) const override {
    return 1 / (1 + (-logits.array()).min(700).max(-700).exp());
  }

  Vector losses(const Matrix& logits, const MatrixView& y, Eigen::Ref<Matrix> means) const override {
    const auto logit = logits.col(0).array();
    const Eigen::ArrayXd odds = (-logit.abs()).max(-700).exp();  // of the less likely class
    for (Index i = 0; i < odds.size(); ++i)
      means(i, 0) = std::max(odds(i), logit(i) > 0 ? 1.0 : 0.0) / (1 + odds(i));
    return logit.max(0) - logit * y.col(0).array() + (1 + odds).log();
  }
};

class Multinomial final : public Categorical {
 public:
  RowVector link(const RowVector& means) const override { return possible(means).log(); }

  Matrix means(const Matrix& logits) const override { return probabilities(logits, Output::kLogits); }

  Vector losses(const Matrix& logits, const MatrixView& y, Eigen::Ref<Matrix> means) const override {
    const Eigen::ArrayXd largest = logits.rowwise().maxCoeff();
    Eigen::ArrayXd odds = Eigen::ArrayXd::Zero(logits.rows());
    Eigen::ArrayXd losses = largest;
    for (Index c = 0; c < y.cols(); ++c) {
      means.col(c) = (logits.col(c).array() - largest).max(-700).exp();
      odds += means.col(c).array();
      losses -= logits.col(c).array() * y.col(c).array();
    }
    for (auto column : means.colwise()) column.array() /= odds;
    return losses + odds.log();
  }
};

class ProportionalHazards final : public Family {
 public:
  explicit ProportionalHazards(const Target& target) : sets_(target) {}

  RowVector link(const RowVector& /*means*/) const override { return RowVector::Zero(1); }
  Matrix means(const Matrix& risks) const override { return PartialLikelihood(sets_, risks).expected(); }
  Vector losses(const Matrix& risks, const MatrixView& /*y*/, Eigen::Ref<Matrix> means) const override {
    const PartialLikelihood likelihood(sets_, risks);
    means = likelihood.expected();
    return likelihood.losses();
  }
  Matrix variances(const Matrix& means) const override { return means; }
  bool couples_rows() const override { return true; }
  Matrix coupling(const Matrix& risks, const MatrixView& x) const override {
    return PartialLikelihood(sets_, risks).risk_set_means(x);
  }

 private:
  RiskSets sets_;
};

}  // namespace

std::unique_ptr<const Family> family_of(const Target& target) {
  if (target.survival()) return std::make_unique<ProportionalHazards>(target);
  if (target.outputs() == 2) return std::make_unique<Binomial>();
  return std::make_unique<Multinomial>();
}

}  // namespace pare::glm
