#include "models/auto/calibration.hpp"

#include <boost/math/tools/minima.hpp>
#include <cmath>

#include "framework/data/risk_sets.hpp"
#include "framework/linalg/cholesky.hpp"
#include "framework/linalg/products.hpp"
#include "framework/metrics/predictions.hpp"

namespace pare::automatic {
namespace {

/// The penalised cross-entropy of standardised scores. Its parameters are the offsets, and last the slope.
class ScalingLoss {
 public:
  ScalingLoss(Matrix scores, const Target& truth, double errors)
      : scores_(std::move(scores)), weights_(truth.training_weights_or_ones()), classes_(truth.outputs()) {
    weights_ /= weights_.mean();
    const double doubt = errors / (truth.rows() + 2 * errors);
    labels_ = truth.values.array() * (1 - doubt) + doubt / static_cast<double>(classes_);
    const Vector counts = cross_product(truth.values, weights_).array() + 1;
    start_.setZero(classes_ + 1);
    start_.head(classes_) = counts.array().log() - counts.array().log().mean();
    penalties_.setConstant(classes_ + 1, 0.2);
    penalties_(classes_) = 0.05;
  }

  /// The best without the scores, towards which the penalty draws.
  const Vector& start() const { return start_; }

  double operator()(const Vector& at) const {
    return (at - start_).cwiseAbs2().dot(penalties_) / 2 -
           (labels_.array() * shares(at).array().max(1e-300).log()).rowwise().sum().matrix().dot(weights_);
  }

  Vector newton_step(const Vector& at) const {
    const Matrix p = shares(at);
    const Matrix deviations = scores_.colwise() - p.cwiseProduct(scores_).rowwise().sum();
    const Matrix residuals = weights_.asDiagonal() * (p - labels_);
    const Matrix weighted = weights_.asDiagonal() * p;
    Vector gradient(classes_ + 1);
    gradient << residuals.colwise().sum().transpose(), residuals.cwiseProduct(scores_).sum();
    Matrix hessian(classes_ + 1, classes_ + 1);
    hessian.topLeftCorner(classes_, classes_) = -cross_product(weighted, p);
    hessian.diagonal().head(classes_) += weighted.colwise().sum();
    hessian.bottomRows(1) << weighted.cwiseProduct(deviations).colwise().sum(),
        weighted.cwiseProduct(deviations.cwiseAbs2()).sum();
    hessian.col(classes_).head(classes_) = hessian.row(classes_).head(classes_);
    hessian.diagonal() += penalties_;
    gradient += penalties_.cwiseProduct(at - start_);
    return -Cholesky(hessian).solve(gradient);
  }

 private:
  Matrix shares(const Vector& at) const {
    return probabilities(Calibration{at(classes_), at.head(classes_)}.logits(scores_), Output::kLogits);
  }

  Matrix scores_;
  Vector weights_;
  Index classes_;
  Matrix labels_;
  Vector start_;
  Vector penalties_;
};

constexpr double kLeastSlope = 1e-3;  // of standardised scores

/// The coefficient of a Cox model on the risks, with a unit penalty that keeps it finite.
double slope_of_risks(const Vector& risks, const Target& truth) {
  constexpr double kMostSlope = 20;
  const double spread = (risks.array() - risks.mean()).matrix().stableNorm() / std::sqrt(risks.size());
  if (!std::isnormal(spread)) return 1;
  const RiskSets sets(truth);
  const Vector weights = truth.training_weights_or_ones();
  const auto loss = [&](double slope) {
    return PartialLikelihood(sets, risks * (slope / spread)).losses().dot(weights) / weights.mean() +
           slope * slope / 2;
  };
  return boost::math::tools::brent_find_minima(loss, kLeastSlope, kMostSlope, 20).first / spread;
}

}  // namespace

Calibration Calibration::fit(const Matrix& scores, const Target& truth, double errors) {
  constexpr int kMostSteps = 30;
  if (truth.survival()) return {slope_of_risks(scores, truth), RowVector::Zero(1)};

  const Index classes = scores.cols();
  Matrix standard = scores.colwise() - scores.rowwise().mean();
  const RowVector centre = standard.colwise().mean();
  standard.rowwise() -= centre;
  double spread = standard.stableNorm() / std::sqrt(standard.size());
  if (!std::isfinite(spread)) return {1, RowVector::Zero(classes)};
  if (spread < 1e-12) spread = 1;

  const ScalingLoss loss(standard / spread, truth, errors);
  Vector at = loss.start();
  double value = loss(at);
  for (int i = 0; i < kMostSteps; ++i) {
    Vector step = loss.newton_step(at);
    double next = loss(at + step);
    while (next > value && step.norm() > 1e-9) next = loss(at + (step /= 2));
    at += step;
    if (!(std::exchange(value, next) - next > 1e-7 * truth.rows())) break;
  }
  if (!(at(classes) > kLeastSlope)) (at = loss.start())(classes) = kLeastSlope;
  const double slope = at(classes) / spread;
  return {slope, at.head(classes).transpose() - slope * centre};
}

}  // namespace pare::automatic
