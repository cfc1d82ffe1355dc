#include "models/kernels/tree_model.hpp"

namespace pare {
namespace {

class DecisionTree : public TreeModel {
 public:
  using TreeModel::TreeModel;

  std::unique_ptr<TreeFit> grow(const Ground& ground) const override {
    GrownTree grown = grow_tree(*ground.bins, ground.columns, *ground.target, ground.row_weights(),
                                tree_settings(*ground.target), ground.random);
    return std::make_unique<TreeFit>(std::vector{std::move(grown.tree)}, ground.target->outputs(),
                                     grown.gains);
  }
};

const Registration<Model, DecisionTree> kDecisionTree(
    {.name = "tree",
     .summary = "a decision tree; a feature's weight is its share of the fall in impurity",
     .source = "Breiman, Friedman, Olshen and Stone (1984), Classification and regression trees"});

}  // namespace
}  // namespace pare
