#include "models/trees/booster.hpp"

#include <algorithm>
#include <cmath>

namespace pare::trees {
namespace {

/// The one that starts from the best constant.
Link link_for(const Matrix& targets, const Vector& weights, Task task) {
  if (task == Task::kSurvival) return {Eigen::RowVectorXf::Zero(1)};
  constexpr double kRarest = 1e-6;
  const RowVector means = weights.transpose().lazyProduct(targets) / weights.sum();
  if (task == Task::kClassification) {
    const Eigen::RowVectorXf logs = means.array().max(kRarest).log().cast<float>();
    if (logs.size() != 2) return {logs};
    return {Eigen::RowVectorXf::Constant(1, logs(1) - logs(0)), {}, true};
  }
  const double spread = (targets.array() - means(0)).matrix().stableNorm() / std::sqrt(targets.size());
  return {Eigen::RowVectorXf::Zero(1), {means(0), spread > 0 ? spread : 1}};
}

}  // namespace

Link Link::restore(const State& state) {
  const Matrix& response = state.at("response");
  return {state.at("starts").cast<float>(), {response(0), response(1)}, state.at("two_classes")(0) != 0};
}

void Link::save(State& state) const {
  state["starts"] = starts.cast<double>();
  state["response"] = Matrix{{response.centre, response.spread}};
  state["two_classes"] = Matrix::Constant(1, 1, two_classes ? 1 : 0);
}

Matrix Link::predictions(const Eigen::MatrixXf& margins) const {
  Matrix all = Matrix::Zero(margins.rows(), two_classes ? 2 : margins.cols());
  all.rightCols(margins.cols()) = margins.cast<double>().array() * response.spread + response.centre;
  return all;
}

Booster::Booster(const TrainingSet& training, const BoostingSettings& settings)
    : bins_(training.bins),
      settings_(settings),
      rows_(training.rows.begin(), training.rows.end()),
      columns_(pick(training.columns, bins_->variables_among(training.columns))),
      random_(training.random.fork("boosting")),
      task_(training.target->task) {
  const Target& target = *training.target;
  const Matrix targets =
      target.survival() ? Matrix(target.events(training.rows)) : target.values(training.rows, Eigen::all);
  const Vector weights = training.weights();
  link_ = link_for(targets, weights, task_);
  settings_.ridge /= weights.mean();
  settings_.min_child_weight /= weights.mean();

  const Index rows = bins_->codes.rows();
  weights_.setZero(rows);
  weights_(training.rows) = (weights / weights.mean()).cast<float>();
  targets_.setZero(rows, link_.margins());
  targets_(training.rows, Eigen::all) =
      ((targets.rightCols(link_.margins()).array() - link_.response.centre) / link_.response.spread)
          .cast<float>();
  margins_ = link_.starts.replicate(rows, 1);
  std::erase_if(rows_, [&](int row) { return weights_(row) == 0; });
  if (target.survival()) risk_sets_.emplace(target.take(rows_));
}

void Booster::grow_to(int rounds, std::vector<BoostedTree>* trees) {
  Gradients gradients(margins_.rows());
  BoostedTreeGrower grower(*bins_, settings_, gradients);
  const bool draws = settings_.row_share < 1 || settings_.column_share < 1;
  if (!draws) draw(grower, random_);
  for (; rounds_ < rounds; ++rounds_) {
    if (link_.margins() > 1) update_shares();
    update_expected_events();
    for (int k = 0; k < link_.margins(); ++k) {
      if (draws) draw(grower, random_.fork(rounds_).fork(k));
      gradients.quantise(settings_.ridge,
                         [&](Index first, const Gradients::Block& firsts, const Gradients::Block& seconds) {
                           derive(k, first, firsts, seconds);
                         });
      const BoostedTree& tree = grower.grow(size_of(rows_), &margins_(0, k));
      if (trees != nullptr) trees->push_back(tree);
    }
  }
}

void Booster::replay(std::span<const BoostedTree> trees) {
  const Gradients none(0);
  BoostedTreeGrower grower(*bins_, settings_, none);
  for (int t = 0; t < size_of(trees); ++t) grower.replay(trees[t], &margins_(0, t % link_.margins()));
  rounds_ += size_of(trees) / link_.margins();
}

/// The rows and variables of a tree.
void Booster::draw(BoostedTreeGrower& grower, Random random) const {
  std::vector<std::uint64_t> words(margins_.rows() / kWordRows);
  for (const unsigned row : rows_) {
    const bool drawn = settings_.row_share == 1 || random.chance(settings_.row_share);
    words[row / kWordRows] |= static_cast<std::uint64_t>(drawn) << (row % kWordRows);
  }
  grower.train_on(std::move(words));
  const int count = std::max(1, static_cast<int>(settings_.column_share * size_of(columns_)));
  grower.offer(count == size_of(columns_) ? columns_
                                          : pick(columns_, random.sample(size_of(columns_), count)));
}

/// Of half the squared error, or of the log loss. For many classes the hessian is doubled, as in XGBoost,
/// which makes its diagonal a bound. For the Cox loss, the events to expect are such a bound.
void Booster::derive(int margin, Index first, Gradients::Block gradients, Gradients::Block hessians) const {
  const Index count = gradients.size();
  const auto weights = weights_.segment(first, count);
  const auto targets = targets_.col(margin).segment(first, count);
  const auto margins = margins_.col(margin).segment(first, count);
  if (task_ == Task::kRegression) {
    gradients = weights * (margins - targets);
    hessians = weights;
    return;
  }
  if (task_ == Task::kSurvival) {
    hessians = weights * shares_.col(0).segment(first, count);
    gradients = hessians - weights * targets;
    return;
  }
  Gradients::Block shares = gradients;
  if (link_.margins() > 1) {
    shares = shares_.col(margin).segment(first, count);
  } else {
    shares = (1 + (-margins).exp()).inverse();
  }
  hessians = (link_.margins() > 1 ? 2.0F : 1.0F) * weights * shares * (1 - shares);
  gradients = weights * (shares - targets);
}

void Booster::update_expected_events() {
  if (!risk_sets_) return;
  shares_.setZero(margins_.rows(), 1);
  shares_.col(0)(Indices(rows_)) =
      PartialLikelihood(*risk_sets_, margins_.col(0)(Indices(rows_)).cast<double>()).expected().cast<float>();
}

void Booster::update_shares() {
  constexpr Index kRowsInABlock = 1024;
  shares_.resizeLike(margins_);
  parallel_blocks(margins_.rows(), kRowsInABlock * grain_size(kRowsInABlock * margins_.cols()),
                  [&](Index first, Index count) {
                    const auto margins = margins_.middleRows(first, count);
                    auto shares = shares_.middleRows(first, count);
                    Eigen::ArrayXf highest = margins.col(0);
                    for (const auto column : margins.colwise()) highest = highest.max(column);
                    Eigen::ArrayXf sums = Eigen::ArrayXf::Zero(count);
                    for (Index k = 0; k < margins.cols(); ++k)
                      sums += shares.col(k) = (margins.col(k) - highest).exp();
                    for (auto column : shares.colwise()) column /= sums;
                  });
}

}  // namespace pare::trees
