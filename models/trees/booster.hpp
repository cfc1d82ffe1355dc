#pragma once

#include <vector>

#include "framework/data/risk_sets.hpp"
#include "models/trees/boosted_tree.hpp"
#include "models/trees/training_set.hpp"

namespace pare::trees {

/// How the sums of the trees, the margins, become predictions. A response is boosted in standard units, two
/// classes by the logit of the second, more by a logit and a tree for each, and survival by the log hazard
/// ratio.
struct Link {
  Eigen::RowVectorXf starts;  ///< of each margin
  Scaling response;
  bool two_classes = false;

  static Link restore(const State& state);
  void save(State& state) const;

  int margins() const { return static_cast<int>(starts.size()); }
  Matrix predictions(const Eigen::MatrixXf& margins) const;
};

/// Gradient boosting by Newton steps (Friedman, 2001; Chen and Guestrin, 2016), under way. It keeps the
/// margins of all rows of the bins, so the rows that it does not train on need no prediction afterwards.
class Booster {
 public:
  Booster(const TrainingSet& training, const BoostingSettings& settings);

  /// Goes on until it has had so many rounds, and appends their trees to `trees` unless that is null.
  void grow_to(int rounds, std::vector<BoostedTree>* trees = nullptr);
  /// Takes these whole rounds as its next, in place of growing them.
  void replay(std::span<const BoostedTree> trees);

  const Link& link() const { return link_; }
  Matrix predictions(Indices rows) const { return link_.predictions(margins_(rows, Eigen::all).matrix()); }

 private:
  void draw(BoostedTreeGrower& grower, Random random) const;
  void derive(int margin, Index first, Gradients::Block gradients, Gradients::Block hessians) const;
  void update_shares();
  void update_expected_events();

  const BinnedColumns* bins_;
  BoostingSettings settings_;  ///< for weights with mean 1
  Rows rows_;
  std::vector<int> columns_;  ///< of the variables
  Random random_;
  Task task_;
  Link link_;
  int rounds_ = 0;

  // A row for each row of the bins:
  Eigen::ArrayXf weights_;  ///< 0 unless it is trained on
  Eigen::ArrayXXf targets_;
  Eigen::ArrayXXf margins_;
  Eigen::ArrayXXf shares_;  ///< the probabilities of more than two classes, or the events to expect
  std::optional<RiskSets> risk_sets_;  ///< of `rows_`, for survival
};

}  // namespace pare::trees
