#include "models/glm/newton_model.hpp"

#include <algorithm>

#include "framework/core/parallel.hpp"
#include "models/glm/likelihood.hpp"
#include "models/glm/newton.hpp"

namespace pare::glm {
namespace {

/// The solution for some columns, from which that of similar columns is a few Newton steps away.
struct WarmStart {
  std::vector<int> columns;
  Matrix coefficients;

  Matrix for_columns(const std::vector<int>& others, const Likelihood& data) const {
    Matrix start = data.null_fit();
    if (coefficients.size() == 0) return start;
    start.bottomRows(1) = coefficients.bottomRows(1);
    for (int j = 0; j < size_of(others); ++j) {
      const auto place = std::ranges::lower_bound(columns, others[j]);
      if (place != columns.end() && *place == others[j])
        start.row(j) = coefficients.row(place - columns.begin());
    }
    return start;
  }
};

class WarmValidator : public Validator {
 public:
  WarmValidator(const Model& model, const Problem& problem, double c) : Validator(model, problem), c_(c) {}

  int moves_at_once(int size) const override {
    return moves_within_seconds(50.0 * samples().rows() * problem().folds() * (size + 20.0));
  }
  int weighings_in_a_row() const override { return kWarmWeighings; }

  std::vector<double> move_merits(const Subset& parent, Indices features) const override {
    std::vector<FoldScores> all_scores = blank_scores(size_of(features));
    const double bytes = fold_bytes(size_of(parent) + 1);
    parallel_within_memory(problem().folds(), 4 * bytes, [&](int fold) {
      const Samples train = problem().training(fold);
      WarmStart of_parent;
      refit(train, parent, of_parent);
      parallel_within_memory(size_of(features), bytes, [&](int i) {
        WarmStart start = of_parent;
        const linear::LinearFit fit = refit(train, toggled(parent, features[i]), start);
        all_scores[i].record(fold,
                             fit.predict(samples().block(problem().fold(fold).validation, start.columns)));
      });
    });
    return merits_of(all_scores);
  }

  Weigher weigher(int fold) const override {
    return [this, train = problem().training(fold), last = WarmStart{}](const Subset& subset) mutable {
      return refit(train, subset, last).weights(train.layout().take(subset));
    };
  }

 private:
  /// Fits `subset` from `start`, which then holds the new solution.
  linear::LinearFit refit(const Samples& train, const Subset& subset, WarmStart& start) const {
    const Likelihood data(train.take_features(subset));
    std::vector<int> columns = train.layout().columns_of(subset);
    start.coefficients = newton_fit(data, c_, start.for_columns(columns, data));
    start.columns = std::move(columns);
    return {data.map(start.coefficients), data.x.centre()};
  }

  double c_;
};

}  // namespace

std::unique_ptr<Fitted> NewtonModel::fit(const Samples& samples, const Setting& /*setting*/) const {
  const Likelihood data(samples);
  return std::make_unique<linear::LinearFit>(data.map(newton_fit(data, c_, data.null_fit())),
                                             data.x.centre());
}

std::unique_ptr<Fitted> NewtonModel::restore(const State& state) const {
  return std::make_unique<linear::LinearFit>(state);
}

std::unique_ptr<Validator> NewtonModel::validator(const Problem& problem) const {
  return std::make_unique<WarmValidator>(*this, problem, c_);
}

}  // namespace pare::glm
