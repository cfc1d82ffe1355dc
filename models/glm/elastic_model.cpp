#include "models/glm/elastic_model.hpp"

#include <cmath>
#include <utility>

#include "framework/linalg/products.hpp"

namespace pare::glm {
namespace {

/// Past this share of the deviance a fit only chases noise, and slowly.
constexpr double kSaturated = 0.999;

/// The partial likelihood hardly ever saturates, but so many coefficients only chase noise.
Index most_coefficients(const Likelihood& data) {
  constexpr Index kFew = 50;
  if (!data.family->couples_rows()) return std::numeric_limits<Index>::max();
  return size_of(data.kept) + std::max(kFew, static_cast<Index>(data.y.sum() / 2));
}

std::vector<double> falling_alphas(double largest, double smallest_share, int count) {
  std::vector<double> alphas(count);
  for (int i = 0; i < count; ++i) alphas[i] = largest * std::pow(smallest_share, i / (count - 1.0));
  return alphas;
}

}  // namespace

ElasticModel::ElasticModel(Parameters& parameters, double l1_ratio)
    : linear::MomentModel({.tasks = kAllTasks, .adjusts_for_kept = true, .has_path = true, .logits = true}),
      alpha_(parameters.real_or_auto(
          "alpha", kAuto, kPositive,
          "weight of the penalty beside the mean loss; auto tries 100 values, from the one "
          "that leaves no feature down to a thousandth of it")),
      l1_ratio_(l1_ratio) {
  // Its penalty weighs more on a level than on a number, which has the larger spread.
  traits_.favours_many_levels = false;
}

std::vector<Setting> ElasticModel::settings(const Samples& samples) const {
  if (alpha_) return {Setting{}};
  std::vector<Setting> grid;
  for (const double alpha : falling_alphas(largest_alpha(samples, l1_ratio_), 1e-3, 100))
    grid.push_back({{"alpha", alpha}});
  return grid;
}

std::vector<linear::LinearMap> ElasticModel::follow(const Walk& walk, double steepest, bool can_saturate,
                                                    Settings settings) const {
  constexpr double kApproach = 0.7;
  const auto alpha_of = [&](const Setting& setting) { return alpha_ ? *alpha_ : setting.at("alpha"); };
  std::vector<double> alphas;
  double leading = kApproach * steepest / std::max(l1_ratio_, 1e-3);
  while (leading > alpha_of(settings.front()) && alphas.size() < 40)
    alphas.push_back(std::exchange(leading, leading * kApproach));
  int to_skip = size_of(alphas);
  for (const Setting& setting : settings) alphas.push_back(alpha_of(setting));
  std::vector<linear::LinearMap> maps;
  walk(alphas, [&](linear::LinearMap map, double explained) {
    if (to_skip-- > 0) return true;
    maps.push_back(std::move(map));
    return !(can_saturate && explained > kSaturated);
  });
  maps.resize(settings.size(), linear::LinearMap(maps.back()));
  return maps;
}

std::vector<linear::LinearMap> ElasticModel::solve(const linear::Moments& moments, Settings settings) const {
  return follow(
      [&](auto alphas, const auto& visit) { least_squares_path(moments, alphas, l1_ratio_, visit); },
      moments.cross.cwiseAbs().maxCoeff() / moments.rows, moments.scatter.wide(), settings);
}

std::vector<linear::LinearMap> ElasticModel::solve(const Likelihood& data, Settings settings) const {
  const Matrix slopes =
      data.x.transposed_times(data.residuals(data.family->means(data.x.times(data.null_fit())))) /
      data.total_weight();
  return follow(
      [&](auto alphas, const auto& visit) {
        likelihood_path(data, alphas, l1_ratio_, [&](linear::LinearMap map, double explained) {
          const bool crowded = (map.coefficients.array() != 0).count() > most_coefficients(data);
          return visit(std::move(map), crowded ? 1 : explained);
        });
      },
      slopes.cwiseAbs().maxCoeff(), true, settings);
}

std::unique_ptr<Fitted> ElasticModel::fit(const Samples& samples, const Setting& setting) const {
  if (needs_only_moments(samples.target().task)) return linear::MomentModel::fit(samples, setting);
  const Likelihood data(samples);
  return std::make_unique<linear::LinearFit>(std::move(solve(data, {&setting, 1}).front()), data.x.centre());
}

void ElasticModel::predict_each(const Samples& train, Settings settings, const Matrix& x,
                                const PredictionSink& sink) const {
  if (needs_only_moments(train.target().task)) {
    linear::MomentModel::predict_each(train, settings, x, sink);
    return;
  }
  const Likelihood data(train);
  linear::predict_with_each(solve(data, settings), data.x.centre(), x, sink);
}

Path ElasticModel::path(const Samples& samples, int features) const {
  // Steps of 3%, so that few features enter in the same one.
  const std::vector<double> alphas = falling_alphas(largest_alpha(samples, l1_ratio_), 1e-5, 400);
  const bool by_likelihood = !needs_only_moments(samples.target().task);
  Path path;
  Subset entered;
  const auto visit = [&](const linear::LinearMap& map, double explained) {
    const Weights weights = samples.layout().norms(map.coefficients);
    Subset active = sequence(samples.features());
    std::erase_if(active, [&](int j) { return weights[j] == 0; });
    entered = united(entered, active);
    entered = united(entered, samples.layout().kept_features());
    path.push_back({alphas[path.size()], active, pick(weights, active)});
    // Once the classes are separated or the events ordered, the coefficients only grow without bound.
    return size_of(entered) < features && !(by_likelihood && explained > kSaturated);
  };
  if (by_likelihood) {
    likelihood_path(Likelihood(samples), alphas, l1_ratio_, visit);
  } else {
    least_squares_path(linear::Moments::of(samples), alphas, l1_ratio_, visit);
  }
  return path;
}

}  // namespace pare::glm
