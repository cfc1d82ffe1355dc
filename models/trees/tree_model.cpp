#include "models/trees/tree_model.hpp"

#include "framework/core/parallel.hpp"
#include "framework/search/validator.hpp"

namespace pare::trees {
namespace {

class TreeValidator : public Validator {
 public:
  TreeValidator(const TreeModel& model, const Problem& problem)
      : Validator(model, problem), trees_(&model), bins_(problem.samples(), {}) {}

  Weigher weigher(int fold) const override {
    return [this, rows = fold == kAllRows ? sequence(samples().rows())
                                          : problem().fold(fold).train()](const Subset& subset) {
      return trees_->importances(training(samples().layout().columns_of(subset), rows),
                                 samples().layout().take(subset));
    };
  }

 protected:
  double fold_bytes(int columns) const override {
    return 8.0 * problem().truth(0).rows() * columns + 50.0 * samples().rows();
  }

  void score_fold(const Subset& subset, int fold, Settings /*settings*/,
                  ScoresBySetting all_scores) const override {
    const std::vector<int> columns = samples().layout().columns_of(subset);
    const auto fitted = trees_->grow(training(columns, problem().fold(fold).train()));
    all_scores.front().record(fold,
                              fitted->predict(samples().block(problem().fold(fold).validation, columns)));
  }

 private:
  TrainingSet training(Indices columns, Indices rows) const {
    return {&bins_, columns, &samples().target(), rows, samples().random()};
  }

  const TreeModel* trees_;
  BinnedColumns bins_;
};

}  // namespace

Matrix TreeFit::predict(const Matrix& x) const {
  Matrix sums = Matrix::Zero(outputs_, x.rows());
  ensemble_.descend(x, [&](int /*tree*/, Index row, const double* outputs) {
    for (int t = 0; t < outputs_; ++t) sums(t, row) += outputs[t];
  });
  return sums.transpose() / size_of(ensemble_.trees);
}

Weights TreeFit::weights(const Layout& layout) const { return layout.sums(gains_); }

State TreeFit::save() const {
  State state = ensemble_.save();
  state["outputs"] = Matrix::Constant(1, 1, outputs_);
  return state;
}

TreeModel::TreeModel(Parameters& p)
    : Model({.tasks = kAllTasks, .row_weights = true, .favours_many_levels = true}),
      settings_{
          .entropy =
              p.choice(
                  "criterion", {"gini", "entropy"},
                  "Gini impurity, or information gain as in ID3; a numeric target always uses variance") ==
              "entropy",
          .max_depth =
              p.whole_or_auto("max_depth", kAuto, {.min = 1}, "most splits above a leaf; auto sets no limit")
                  .value_or(0),
          .min_leaf = p.whole("min_leaf", 1, {.min = 1}, "fewest training rows in a leaf")} {}

TreeSettings TreeModel::tree_settings(const Target& target) const {
  TreeSettings settings = settings_;
  settings.entropy = settings.entropy && target.classification();
  return settings;
}

std::unique_ptr<Fitted> TreeModel::fit(const Samples& samples, const Setting& /*setting*/) const {
  const BinnedColumns bins(samples, {});
  return grow(
      {&bins, sequence(samples.columns()), &samples.target(), sequence(samples.rows()), samples.random()});
}

std::unique_ptr<Fitted> TreeModel::restore(const State& state) const {
  return std::make_unique<TreeFit>(Ensemble::restore(state), static_cast<int>(state.at("outputs")(0)),
                                   Vector());
}

Weights TreeModel::weigh(const Problem& problem) const {
  return validator(problem)->weigher(kAllRows)(sequence(problem.samples().features()));
}

std::unique_ptr<Validator> TreeModel::validator(const Problem& problem) const {
  return std::make_unique<TreeValidator>(*this, problem);
}

}  // namespace pare::trees
