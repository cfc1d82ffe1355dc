#pragma once

#include <optional>

#include "models/glm/elastic_path.hpp"

namespace pare::glm {

/// Least squares, logistic or Cox regression under a penalty with an L1 part. It declares `alpha`.
class ElasticModel : public linear::MomentModel {
 public:
  ElasticModel(Parameters& parameters, double l1_ratio);

  Path path(const Samples& samples, int features) const override;

  std::vector<Setting> settings(const Samples& samples) const override;
  std::vector<linear::LinearMap> solve(const linear::Moments& moments, Settings settings) const override;
  std::unique_ptr<Fitted> fit(const Samples& samples, const Setting& setting) const override;
  void predict_each(const Samples& train, Settings settings, const Matrix& x,
                    const PredictionSink& sink) const override;
  bool needs_only_moments(Task task) const override { return task == Task::kRegression; }

 private:
  using Walk = std::function<void(std::span<const double> alphas, const PathVisitor&)>;

  /// The solutions for the settings, on a path that starts from `steepest`, the largest gradient at zero.
  /// Where the data can be fitted perfectly, the first solution that nearly does so stands for all later
  /// ones.
  std::vector<linear::LinearMap> follow(const Walk& walk, double steepest, bool can_saturate,
                                        Settings settings) const;
  std::vector<linear::LinearMap> solve(const Likelihood& data, Settings settings) const;

  std::optional<double> alpha_;
  double l1_ratio_;
};

}  // namespace pare::glm
