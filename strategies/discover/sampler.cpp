#include "strategies/discover/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "framework/core/parallel.hpp"
#include "framework/linalg/cholesky.hpp"
#include "framework/linalg/products.hpp"
#include "strategies/discover/ridge_tableau.hpp"

namespace pare::strategies {
namespace {

/// By the cube of Wilson and Hilferty (1931).
double draw_chi_square(double freedom, Random& random) {
  const double variance = 2 / (9 * freedom);
  return freedom * std::pow(std::max(0.05, 1 - variance + std::sqrt(variance) * random.normal()), 3);
}

Matrix draw_normals(Index rows, const RowVector& deviations, Random& random) {
  Matrix values(rows, deviations.size());
  for (double& value : values.reshaped()) value = random.normal();
  return values * deviations.asDiagonal();
}

constexpr int kEmpty = RidgeTableau::kNone;

/// Of what a slot holds.
struct Odds {
  Eigen::ArrayXd of_terms;
  double of_none = 0;
  double total = of_none + of_terms.sum();

  int draw(Random& random) const {
    double rest = random.uniform() * total - of_none;
    int term = kEmpty;
    while (rest >= 0 && term + 1 < of_terms.size()) rest -= of_terms(++term);
    return rest < 0 ? term : kEmpty;
  }
};

/// The model has slots, each of which is empty or holds a term. A step draws one slot's content given the
/// others, with the coefficients integrated out, so it can put a correlated rival in a term's place.
class Chain {
 public:
  Chain(const AdditiveModel& model, const Terms& terms, int features, Random random)
      : model_(&model),
        terms_(&terms),
        priors_(terms.priors),

        features_(features),
        slots_(std::min({size_of(terms.owners), model.freedom() / 2, kMostSlots})),
        random_(random),
        values_(model.response().expected()),
        tableau_(terms.columns) {
    measure_response();
  }

  /// Lets only terms with a prior above 0 into the model from now on.
  void take_priors(Eigen::ArrayXd priors) { priors_ = std::move(priors); }

  /// Adds each term's chance to be in the model to `chances`.

  void sweep(Eigen::ArrayXd& chances) {
    // A new ridge costs a whole fit, so once the chain has settled it is drawn only now and then.
    ++sweeps_;
    const bool penalises = sweeps_ <= 4 || sweeps_ % 8 == 0;
    draw_parameters(penalises);
    if (penalises) tableau_.penalise(ridge_);
    tableau_.respond(cross_);
    std::vector<int> slots = tableau_.active();
    slots.resize(slots_, kEmpty);
    random_.shuffle(slots);
    Odds of_empty;  // which hold until the model changes
    int uses = 0;
    const auto settle = [&] {
      if (uses > 0) chances += of_empty.of_terms * (std::exchange(uses, 0) / of_empty.total);
    };
    for (const int held : slots) {
      int drawn = kEmpty;
      if (held == kEmpty) {
        if (uses++ == 0) of_empty = odds_without(kEmpty);
        drawn = of_empty.draw(random_);
      } else {
        const Odds odds = odds_without(held);
        chances += odds.of_terms / odds.total;
        drawn = odds.draw(random_);
      }
      if (drawn == held) continue;
      settle();
      if (held != kEmpty) tableau_.drop(held);
      if (drawn != kEmpty) tableau_.add(drawn);
    }
    settle();
  }

  /// The features that have a term in the model, but for one term that is left out.
  Subset present(int left_out = kEmpty) const {
    std::vector<int> terms = tableau_.active();
    std::erase(terms, left_out);
    Subset owners = top(pick(terms_->owners, terms), size_of(terms));
    owners.erase(std::ranges::unique(owners).begin(), owners.end());
    return owners;
  }

  Matrix residuals() const {
    const Indices active = tableau_.active();
    return model_->adjusted(values_) -
           product(Matrix(terms_->columns(Eigen::all, active)), factor().solve(cross_(active, Eigen::all)));
  }

  double log_deviation() const { return deviations_.array().log().sum(); }

 private:
  static constexpr int kMostSlots = 500;
  // Above 1, since the shapes that a feature does not have dilute its evidence. Set by simulation.
  static constexpr double kLeaning = 1.15;
  // Prior odds: the most that a feature has, and those of a feature's further term.
  static constexpr double kMostEntering = 1.0 / 3;
  static constexpr double kFurtherTerm = 0.2;
  // The ridge is 1 / z^2 for the z-score of a typical effect. Much weaker ones could not be told from noise.
  static constexpr double kUsualRidge = 1.0 / 25;
  static constexpr double kLeastRidge = 1e-6;

  /// For the slot that now has `held`.
  Odds odds_without(int held) const {
    const auto [pivots, slopes] = tableau_.without(held);
    // Single precision suffices once the largest logarithm is taken off, and is four times as quick.
    const Eigen::ArrayXd inverses = pivots.inverse();
    Eigen::ArrayXd logs = Eigen::ArrayXd::Zero(pivots.size());
    for (Index t = 0; t < slopes.cols(); ++t)
      logs += slopes.col(t).array().square() * inverses * (0.5 / std::pow(deviations_(t), 2));
    std::vector<int> others = tableau_.active();
    std::erase(others, held);
    logs(Indices(others)).setZero();
    const double largest = logs.maxCoeff();
    Eigen::ArrayXf likelihoods = (logs - largest).max(-60).cast<float>();
    likelihoods = likelihoods.exp();
    Eigen::ArrayXf shrinkage = (ridge_ * inverses).cast<float>();
    shrinkage = shrinkage.sqrt();
    Eigen::ArrayXd odds = likelihoods.cast<double>() * priors_;
    for (Index t = 0; t < slopes.cols(); ++t) odds *= shrinkage.cast<double>();
    odds(Indices(others)).setZero();

    const Subset owners = present(held);
    const double entering = std::min(kLeaning * (size_of(owners) + 1.0) / features_, kMostEntering);
    for (const int feature : owners) {
      const auto own = std::ranges::equal_range(terms_->owners, feature);
      odds.segment(own.begin() - terms_->owners.begin(), size_of(own)) *= kFurtherTerm / entering;
    }
    return {std::move(odds), std::exp(-largest) * (slots_ - size_of(others)) / entering};
  }

  /// Given the terms: the noise, the coefficients, their variance, and then the unseen responses.
  void draw_parameters(bool with_ridge) {
    const Indices active = tableau_.active();
    const Cholesky factor = this->factor();
    const Matrix cross = cross_(active, Eigen::all);
    deviations_ = squares_ - cross.cwiseProduct(factor.solve(cross)).colwise().sum();
    for (double& deviation : deviations_)
      deviation = std::sqrt(std::max(deviation, 1e-12) / draw_chi_square(model_->freedom(), random_));
    const Matrix coefficients =
        factor.solve(cross + cross_product(factor.root(), draw_normals(factor.rank(), deviations_, random_)));
    const double sizes = (coefficients * deviations_.cwiseInverse().asDiagonal()).squaredNorm();
    if (with_ridge)
      ridge_ = std::clamp(draw_chi_square(2.0 + static_cast<double>(coefficients.size()), random_) /
                              (2 / kUsualRidge + sizes),
                          kLeastRidge, kUsualRidge);
    if (model_->response().exact()) return;
    const Matrix& covariates = model_->covariates();
    const Matrix means = product(covariates, cross_product(covariates, values_) +
                                                 draw_normals(covariates.cols(), deviations_, random_)) +
                         product(Matrix(terms_->columns(Eigen::all, active)), coefficients);
    values_ = model_->response().draw(means, deviations_, random_);
    measure_response();
  }

  Cholesky factor() const {
    Matrix penalised = tableau_.gram();
    penalised.diagonal().array() += ridge_;
    return Cholesky(penalised);
  }

  void measure_response() {
    const Matrix rest = model_->adjusted(values_);
    cross_ = cross_product(terms_->columns, rest);
    squares_ = rest.colwise().squaredNorm();
  }

  const AdditiveModel* model_;
  const Terms* terms_;
  Eigen::ArrayXd priors_;

  int features_;
  int slots_;
  Random random_;
  Matrix values_;  ///< of the responses
  Matrix cross_;   ///< their products with the terms
  RowVector squares_;
  RowVector deviations_;  ///< of the noise
  double ridge_ = kUsualRidge;
  RidgeTableau tableau_;
  int sweeps_ = 0;
};

/// Those of the terms of every other feature, with the rest at 0.
Eigen::ArrayXd halved_priors(const Terms& terms, const Rows& order, int half) {
  return Eigen::ArrayXd::NullaryExpr(terms.priors.size(), [&](Index term) {
    return order[terms.owners[term]] % 2 == half ? terms.priors(term) : 0;
  });
}

/// What one chain saw: means over its sweeps for each feature, and its last residuals.
struct Draws {
  Vector shares;
  Vector promise;
  double misfit = 0;
  Matrix residuals;
};

/// For its first sweeps, the chain has `first_priors`.
Draws run(Chain chain, const Terms& terms, Eigen::ArrayXd first_priors, int sweeps) {
  const int settling = sweeps / 5;
  const Vector zeros = Vector::Zero(terms.owners.back() + 1);
  Draws draws{zeros, zeros};
  Eigen::ArrayXd chances = Eigen::ArrayXd::Zero(terms.priors.size());
  chain.take_priors(std::move(first_priors));
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    stop_if_requested();
    if (sweep == settling / 2) chain.take_priors(terms.priors);
    chain.sweep(chances);
    if (sweep < settling) continue;
    for (const int owner : chain.present()) ++draws.shares(owner);
    draws.misfit += chain.log_deviation() / (sweeps - settling);
  }
  draws.shares /= sweeps - settling;
  for (int term = 0; term < chances.size(); ++term)
    draws.promise(terms.owners[term]) += chances(term) / sweeps;
  draws.residuals = chain.residuals();
  return draws;
}

/// With a column for each chain.
Matrix side_by_side(const std::vector<Draws>& chains, Vector Draws::* part) {
  return Matrix::NullaryExpr((chains.front().*part).size(), size_of(chains),
                             [&](Index feature, Index c) { return (chains[c].*part)(feature); });
}

/// Whether the mean share has a small standard error for every feature that could be selected.
bool precise(const Matrix& shares) {
  constexpr double kMostError = 0.065;  // which 64 chains always reach
  const Vector means = shares.rowwise().mean();
  const auto chains = static_cast<double>(shares.cols());
  const Vector errors =
      (shares.colwise() - means).rowwise().norm() / std::sqrt(chains * std::max(1.0, chains - 1));
  return (means.array() < 0.5 || errors.array() <= kMostError).all();
}

}  // namespace

Inclusion sample_inclusion(const AdditiveModel& model, const Terms& terms, const Sampling& sampling,
                           Random random) {
  std::vector<Draws> chains;
  while (chains.empty() || !precise(side_by_side(chains, &Draws::shares))) {
    const int done = size_of(chains);
    chains.resize(std::max(sampling.chains, 2 * done));
    parallel_for(size_of(chains) - done, [&](int i) {
      // Where features separate the classes, a chain seldom leaves its first model. Chains that all began
      // with the strongest feature would seem to agree, so the two of a pair begin with opposite halves of
      // them.
      const int c = done + i;
      const Rows order = random.fork("halves").fork(c / 2).permutation(terms.owners.back() + 1);
      chains[c] =
          run({model, terms, sampling.features, random.fork(c)}, terms,
              sampling.chains == 1 ? terms.priors : halved_priors(terms, order, c % 2), sampling.sweeps);
    });
  }
  const auto mean_of = [&](Vector Draws::* part) {
    const Vector means = side_by_side(chains, part).rowwise().mean();
    return Weights(means.begin(), means.end());
  };
  const Draws& first = chains.front();
  return {mean_of(&Draws::shares),
          mean_of(&Draws::promise),
          first.misfit - model.log_jacobian(),
          {first.residuals.data(), first.residuals.data() + first.residuals.size()}};
}

}  // namespace pare::strategies
