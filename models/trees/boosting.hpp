#pragma once

#include <optional>

#include "framework/model.hpp"
#include "models/trees/booster.hpp"

namespace pare::trees {

/// Gradient-boosted trees. Its settings are numbers of rounds, rising.
class Boosting : public Model {
 public:
  explicit Boosting(Parameters& parameters);

  std::vector<Setting> settings(const Samples& samples) const override;
  std::unique_ptr<Fitted> fit(const Samples& samples, const Setting& setting) const override;
  std::unique_ptr<Fitted> restore(const State& state) const override;
  void predict_each(const Samples& train, Settings settings, const Matrix& x,
                    const PredictionSink& sink) const override;
  std::unique_ptr<Validator> validator(const Problem& problem) const override;

  /// Longer steps, which go half as far.
  std::shared_ptr<const Model> rough() const override;

  const BoostingSettings& tree_settings() const { return settings_; }
  bool tunes_rounds() const { return !rounds_; }
  int rounds(const Setting& setting) const;
  BinnedColumns bins_of(const Samples& samples) const;
  /// Of the features of `layout`, which describes the training columns.
  Weights importances(std::span<const BoostedTree> trees, const Link& link, const TrainingSet& training,
                      const Layout& layout) const;

 private:
  std::optional<int> rounds_;
  BoostingSettings settings_;
  std::optional<int> bins_;
  std::string importance_;
};

}  // namespace pare::trees
