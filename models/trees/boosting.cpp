#include "models/trees/boosting.hpp"

#include <algorithm>
#include <cmath>

#include "framework/core/scope.hpp"
#include "models/trees/tree_shap.hpp"

namespace pare::trees {
namespace {

constexpr int kUsualRounds = 100;
constexpr int kMostRounds = 100'000;

Ensemble ensemble_of(std::vector<BoostedTree> trees, const BinnedColumns& bins) {
  return {{std::move_iterator(trees.begin()), std::move_iterator(trees.end())}, bins.kinds};
}

/// In single precision and in order, as in training.
void add_leaves(const Ensemble& rounds, const Matrix& x, Eigen::MatrixXf& margins) {
  rounds.descend(x, [&, count = static_cast<int>(margins.cols())](int tree, Index row, const double* output) {
    margins(row, tree % count) += static_cast<float>(*output);
  });
}

class BoostedFit : public Fitted {
 public:
  /// A feature's weight stands at its first column.
  BoostedFit(Ensemble ensemble, Link link, Vector weights)
      : ensemble_(std::move(ensemble)), link_(std::move(link)), weights_(std::move(weights)) {}

  Matrix predict(const Matrix& x) const override {
    Eigen::MatrixXf margins = link_.starts.replicate(x.rows(), 1);
    add_leaves(ensemble_, x, margins);
    return link_.predictions(margins);
  }

  Weights weights(const Layout& layout) const override { return layout.sums(weights_); }

  State save() const override {
    State state = ensemble_.save();
    link_.save(state);
    return state;
  }

 private:
  Ensemble ensemble_;
  Link link_;
  Vector weights_;
};

}  // namespace

Boosting::Boosting(Parameters& p)
    : Model({.tasks = kAllTasks, .row_weights = true, .own_weights = true, .logits = true}),
      rounds_(p.whole_or_auto("trees", kUsualRounds, {.min = 1, .max = kMostRounds},
                              "rounds of boosting; auto stops once the search folds get worse")),
      settings_{.learning_rate = p.real("learning_rate", 0.1, kShare, "share of each tree that is added"),
                .max_depth = p.whole("max_depth", 4, {.min = 1, .max = 30}, "most splits above a leaf"),
                .min_child_weight =
                    p.real("min_child_weight", 1, {.min = 0}, "least sum of second derivatives in a leaf"),
                .ridge = p.real("reg_lambda", 1, {.min = 0}, "L2 penalty on the leaves"),
                .row_share = p.real("subsample", 1, kShare, "share of the rows that each tree is grown on"),
                .column_share =
                    p.real("colsample_bytree", 1, kShare, "share of the features that each tree may use")},
      bins_(p.whole_or_auto("bins", kAuto, {.min = 2, .max = BinnedColumns::kBins},
                            "equal-frequency bins for a number; auto is 32 below 250 rows, 64 below 1,000, "
                            "128 below 4,000, and otherwise 256")),
      importance_(
          p.choice("importance", {"gain", "shap", "mean_gain"},
                   "a feature's share of the gain of all splits, the mean size of its SHAP values over "
                   "the training rows, or its share of the mean gains of a split")) {}

std::vector<Setting> Boosting::settings(const Samples& /*samples*/) const {
  if (rounds_) return {Setting{}};
  std::vector<Setting> ladder;
  for (int step = 0; step < 15; ++step) {
    const double rounds =
        std::min<double>(kMostRounds, std::round(std::pow(M_SQRT2, step) / settings_.learning_rate));
    if (ladder.empty() || rounds > ladder.back().at("trees")) ladder.push_back({{"trees", rounds}});
  }
  return ladder;
}

int Boosting::rounds(const Setting& setting) const {
  const auto found = setting.find("trees");
  return found == setting.end() ? rounds_.value_or(kUsualRounds) : static_cast<int>(found->second);
}

std::shared_ptr<const Model> Boosting::rough() const {
  constexpr double kLongStep = 0.2;
  const double step = std::max(kLongStep, settings_.learning_rate);
  const double distance = (rounds_ ? *rounds_ * settings_.learning_rate : 10) / 2;
  Parameters::Arguments arguments{{"learning_rate", argument_of(step)},
                                  {"trees", std::to_string(std::max(1L, std::lround(distance / step)))}};
  for (const Parameter& parameter : parameters())
    arguments.emplace(parameter.key, argument_of(parameter.value));
  return Registry<Model>::make(name(), std::move(arguments));
}

BinnedColumns Boosting::bins_of(const Samples& samples) const {
  int bins = 32;
  for (int rows = 250; rows <= samples.rows() && bins < BinnedColumns::kBins; rows *= 4) bins *= 2;
  return {samples, {.bins = bins_.value_or(bins), .joins_gaps = true, .transposes = false}};
}

Weights Boosting::importances(std::span<const BoostedTree> trees, const Link& link,
                              const TrainingSet& training, const Layout& layout) const {
  if (importance_ == "shap") {
    Weights weights = mean_contributions(trees, link.margins(), training, layout);
    for (double& weight : weights) weight *= link.response.spread;
    return weights;
  }
  Vector gains = Vector::Zero(training.bins->codes.cols());
  Vector splits = gains;
  for (const BoostedTree& tree : trees) {
    for (int i = 0; i < size_of(tree.nodes); ++i) {
      if (tree.nodes[i].leaf()) continue;
      gains(tree.nodes[i].column) += tree.facts[i].gain;
      ++splits(tree.nodes[i].column);
    }
  }
  if (importance_ == "mean_gain") gains.array() /= splits.array().max(1);
  const Vector own = gains(training.columns);
  return layout.sums(own / std::max(own.sum(), 1e-300));
}

std::unique_ptr<Fitted> Boosting::fit(const Samples& samples, const Setting& setting) const {
  const BinnedColumns bins = bins_of(samples);
  const std::vector<int> columns = sequence(samples.columns());
  const Rows rows = sequence(samples.rows());
  const TrainingSet training{&bins, columns, &samples.target(), rows, samples.random()};
  Booster booster(training, settings_);
  std::vector<BoostedTree> trees;
  booster.grow_to(rounds(setting), &trees);
  if (std::ranges::all_of(trees, [](const Tree& tree) { return tree.nodes.front().leaf(); }))
    add_note("boosting found no split, and so predicts a constant; on few rows, lower min_child_weight");

  const Layout& layout = samples.layout();
  const Weights weights = importances(trees, booster.link(), training, layout);
  Vector of_columns = Vector::Zero(layout.columns());
  for (int j = 0; j < layout.features(); ++j) of_columns(layout.first(j)) = weights[j];
  return std::make_unique<BoostedFit>(ensemble_of(std::move(trees), bins), booster.link(),
                                      std::move(of_columns));
}

std::unique_ptr<Fitted> Boosting::restore(const State& state) const {
  return std::make_unique<BoostedFit>(Ensemble::restore(state), Link::restore(state), Vector());
}

void Boosting::predict_each(const Samples& train, Settings settings, const Matrix& x,
                            const PredictionSink& sink) const {
  const BinnedColumns bins = bins_of(train);
  Booster booster({&bins, sequence(train.columns()), &train.target(), sequence(train.rows()), train.random()},
                  settings_);
  Eigen::MatrixXf margins = booster.link().starts.replicate(x.rows(), 1);
  for (int i = 0; i < size_of(settings); ++i) {
    std::vector<BoostedTree> trees;
    booster.grow_to(rounds(settings[i]), &trees);
    add_leaves(ensemble_of(std::move(trees), bins), x, margins);
    sink(i, booster.link().predictions(margins));
  }
}

namespace {

const Registration<Model, Boosting> kBoosting(
    {.name = "boosting",
     .summary = "gradient-boosted trees; a feature's weight is its share of the gain, or its mean SHAP value",
     .source = "Chen and Guestrin (2016), XGBoost: a scalable tree boosting system"});

}  // namespace
}  // namespace pare::trees
