// A few unlike models are cross-validated on all features, and on shortlists that a forest ranks within each
// fold. The shortlists give a chance to a model that only works after selection. Which models take part
// depends on the shape of the table alone.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/core/parallel.hpp"
#include "framework/extractor.hpp"
#include "framework/search/scorers.hpp"
#include "framework/search/validator.hpp"
#include "framework/search/weighing.hpp"
#include "models/auto/chosen_model.hpp"

namespace pare::automatic {
namespace {

constexpr int kMostRows = 8000;  // on which the models are compared

struct Entrant {
  Contender contender;
  double most_columns = HUGE_VAL;  ///< on which it is quick enough to try
  double margin = 0;               ///< of merit, by which it must beat the plainer ones
};

Contender boosting_for(const Samples& samples) {
  const int rows = samples.rows();
  // A leaf has about so many rows. For classes, a row's second derivative is at most a quarter.
  const double leaf = std::clamp(rows / 15.0, 1.0, 20.0) / (samples.target().task == Task::kRegression ? 1
                                                            : samples.target().survival()              ? 2
                                                                                                       : 20);
  // Many rows support longer steps and deeper trees. Few need the trees to differ.
  Contender boosting{"boosting",
                     {{"min_child_weight", fmt::format("{:.2g}", leaf)},
                      {"max_depth", rows < 5000 ? "4" : "5"},
                      {"learning_rate", rows < 500      ? "0.05"
                                        : rows < 5000   ? "0.08"
                                        : rows < 50'000 ? "0.15"
                                                        : "0.3"}}};
  if (rows < 5000) boosting.arguments.insert({{"subsample", "0.8"}, {"colsample_bytree", "0.6"}});
  return boosting;
}

/// The costs of regression are in the units of the target.
Contender svm_for(const Target& target) {
  if (target.classification()) return {"svm", {{"c", "2"}}};
  const double spread = std::sqrt(target.centred_squares()(0) / target.rows());
  const double unit = std::isnormal(spread) ? spread : 1;
  return {"svm", {{"c", fmt::format("{:.3g}", 2 * unit)}, {"epsilon", fmt::format("{:.3g}", unit / 5)}}};
}

/// The plainest first.
std::vector<Entrant> entrants_for(const Samples& samples) {
  const Target& target = samples.target();
  const double rows = std::min(samples.rows(), kMostRows);
  const double fits = target.outputs() > 2 ? target.outputs() : 1;
  std::vector<Entrant> entrants{{{"ridge", {{"alpha", "auto"}}}, rows <= 300 ? 1e9 / (rows * rows) : 400},
                                {{"pls", {{"components", "auto"}}}}};
  if (target.classification())
    entrants.insert(entrants.begin(), {{"logistic", {{"c", "[0.05, 1]"}}}, std::sqrt(2e7 / rows) / fits});
  if (target.survival()) {
    // The concordance cannot tell when a penalty only distorts the hazard ratios of a few columns.
    const bool narrow = samples.columns() <= target.events.sum() / 2;
    entrants = {{{"cox", {{"alpha", narrow ? "[1, 10]" : "[1, 30, 1000]"}}}}};
  } else if (target.responses() == 1 && samples.rows() <= 1500) {
    entrants.push_back({svm_for(target)});
  } else if (samples.rows() <= 10'000 && samples.rows() >= 30) {
    entrants.push_back({{"knn", {{"k", "15"}}}, 1e10 / (rows * rows)});
  }
  // Trees give no hazard ratios, so they must be clearly better than Cox regression.
  if (target.responses() == 1 && samples.rows() >= 30)
    entrants.push_back({boosting_for(samples), 2e6 / ((rows + 1000) * fits), target.survival() ? 0.02 : 0});
  return entrants;
}

/// For each fold, the kept features and then the others by a forest's impurity on its training rows.
std::vector<Ranking> shortlists(const Problem& problem) {
  const Samples& samples = problem.samples();
  const AnyScorer scorer =
      samples.target().responses() > 1
          ? AnyScorer("anova_f")
          : AnyScorer("forest",
                      {{"importance", "impurity"},
                       {"trees", std::to_string(std::clamp(60'000 / samples.rows(), 20, 100))},
                       {"min_leaf", std::to_string(1 + samples.rows() / 300)},
                       {"max_features", std::to_string(std::lround(std::sqrt(samples.columns())))}});
  std::vector<Ranking> rankings(problem.folds());
  parallel_within_memory(problem.folds(), samples.fit_bytes(samples.columns()), [&](int fold) {
    rankings[fold] = by_falling(corrected_weights(*scorer, problem.within(fold)));
    std::ranges::stable_partition(rankings[fold],
                                  [&](int feature) { return samples.layout().kept(feature); });
  });
  return rankings;
}

/// When each fold uses the start of its own ranking. Nothing if that has too many columns.
std::optional<double> merit_at(int size, const Model& model, const Problem& problem,
                               std::span<const Ranking> rankings, double most_columns) {
  std::vector<Subset> subsets;
  Subset used;
  for (const Ranking& ranking : rankings) used = united(used, subsets.emplace_back(top(ranking, size)));
  if (size_of(problem.samples().layout().columns_of(subsets.front())) > most_columns) return std::nullopt;
  for (Subset& subset : subsets) subset = places_in(used, subset);
  const std::unique_ptr<Validator> validator = model.validator(problem.take_features(used));
  return (size_of(used) == size ? validator->validate(subsets.front()) : validator->validate_each(subsets))
      .scores.merit();
}

class Automatic : public Model {
 public:
  Automatic() : Model({.tasks = kAllTasks, .several_targets = true, .row_weights = true, .logits = true}) {}

  std::vector<PreferredModel> preferred(const Problem& whole, const Extractor* extractor) const override {
    const Problem problem = whole.take_rows(sequence(std::min(whole.samples().rows(), kMostRows)));
    const Samples& samples = problem.samples();
    std::vector<PreferredModel> best;
    for (const int size : {5, 20, 80}) {
      if (3 * size <= 2 * samples.features() && extractor == nullptr) best.push_back({size});
    }
    const std::vector<Ranking> rankings =
        best.empty() ? std::vector(problem.folds(), sequence(samples.features())) : shortlists(problem);
    best.push_back({samples.features()});

    for (const auto& [contender, most_columns, margin] : entrants_for(whole.samples())) {
      const std::shared_ptr<const Model> model = chosen_model(contender, samples.target().task);
      const std::shared_ptr<const Model> tried = extractor != nullptr ? extractor->followed_by(model) : model;
      for (PreferredModel& at_size : best) {
        const std::optional<double> merit =
            merit_at(at_size.features, *tried, problem, rankings, most_columns);
        if (merit && (!at_size.model || beats(*merit - margin, at_size.merit)))
          at_size = {at_size.features, *merit, model};
      }
    }
    return best;
  }

  std::unique_ptr<Fitted> fit(const Samples& samples, const Setting& /*setting*/) const override {
    const Problem problem = problem_on(samples);
    const std::shared_ptr<const Model> model = preferred(problem, nullptr).back().model;
    return model->fit_within(problem, model->tune(problem), false);
  }

  std::unique_ptr<Fitted> restore(const State& state) const override { return restore_chosen(state); }
};

const Registration<Model, Automatic> kAutomatic(
    {.name = "auto",
     .summary = "pare's own: whichever of a few tuned models the training rows prefer, with calibrated "
                "probabilities"});

}  // namespace
}  // namespace pare::automatic
