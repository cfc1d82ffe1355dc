#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "framework/core/registry.hpp"
#include "framework/core/subset.hpp"
#include "framework/linalg/sorting.hpp"
#include "framework/search/subset_scorer.hpp"

namespace pare {

class Problem;
class Samples;

/// Gives a weight for each feature of a subset, in the subset's order. One thread calls it, with subsets that
/// mostly shrink, so it may keep what it learnt from the last one.
using Weigher = std::function<Weights(const Subset&)>;

/// A regularisation path, from the strongest penalty down.
struct PathStep {
  double penalty = 0;
  Subset active;
  Weights weights;  ///< of the active features
};
using Path = std::vector<PathStep>;

/// What a strategy's paper weighs by, where a scorer has more than one measure.
enum class Importance : std::uint8_t {
  kUsual,
  kCoefficients,  ///< of one untuned fit
  kZScores,       ///< an ensemble's mean importance over its standard error, which may be negative
};

/// What a filter or a model declares of itself.
struct ScorerTraits {
  Tasks tasks = kClassesAndNumbers;
  bool several_targets = false;  ///< true of every filter
  /// It uses Target::training_weights(). A model that does not is refused row weights.
  bool row_weights = false;
  /// It weighs features by what they add to the layout's kept ones. If not, it gets a target from which their
  /// part is taken out.
  bool adjusts_for_kept = false;
  /// Chance alone gives a feature more weight the more levels it has. That weight is then taken off.
  bool favours_many_levels = false;
  bool weighs_jointly = false;  ///< a feature's weight depends on the others; true of every model
  bool scores_subsets = false;  ///< true of every model
  bool has_path = false;

  // Of a model alone:
  bool own_weights = false;  ///< its fits have weights; if not, features are weighed by permutation
  bool logits = false;       ///< for classes it predicts logits
  /// It learns from Samples::originals(), and a pipeline gives its fits predict_originals().
  bool takes_originals = false;
  bool walks_by_updates = false;  ///< its validator walks through about a million subsets a second

  bool operator==(const ScorerTraits&) const = default;
};

/// Weighs features: a filter or a model.
class Scorer : public Component {
 public:
  explicit Scorer(const ScorerTraits& traits) : Component(traits.tasks), traits_(traits) {}

  const ScorerTraits& traits() const { return traits_; }

  /// About the memory of one fit to so many of the columns.
  double fit_bytes(const Samples& samples, int columns) const;

  virtual Weights weigh(const Problem& problem) const = 0;
  virtual Weights weigh_by(Importance /*importance*/, const Problem& problem) const { return weigh(problem); }
  /// Under has_path: the path until `features` have entered it.
  virtual Path path(const Samples& /*samples*/, int /*features*/) const { return {}; }

 protected:
  ScorerTraits traits_;  ///< for a family's constructor to add what all of its members can do
};

/// Weighs features without fitting a model.
class Filter : public Scorer {
 public:
  /// One for numbers also serves survival, through Target::values.
  explicit Filter(ScorerTraits traits = {}) : Scorer(completed(traits)) {}

  virtual Weights filter(const Samples& samples) const = 0;
  /// Under scores_subsets.
  virtual std::unique_ptr<SubsetScorer> subset_scorer(const Problem& /*problem*/) const { return nullptr; }

  /// A group of features has the weight of its heaviest member. A filter that does not honour row weights
  /// gets a few samples of the rows, drawn by their weights.
  Weights weigh(const Samples& samples) const;
  Weights weigh(const Problem& problem) const final;

 private:
  static ScorerTraits completed(ScorerTraits traits) {
    if (traits.tasks.contains(Task::kRegression)) traits.tasks = traits.tasks.with(Task::kSurvival);
    traits.several_targets = true;
    return traits;
  }
};

}  // namespace pare
