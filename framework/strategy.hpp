#pragma once

#include <cstdint>

#include "framework/core/registry.hpp"
#include "framework/search.hpp"
#include "framework/search/limits.hpp"

namespace pare {

/// What a strategy asks of its scorer.
enum class Needs : std::uint8_t {
  kNothing,
  kRows,    ///< no scorer either, but it selects from the training rows by its own means
  kMerits,  ///< scores of whole subsets
  kMeritsAndWeights,
  kWeights,       ///< a weight for each feature
  kJointWeights,  ///< weights that depend on the other features, as a model's do
};

/// About how many evaluations a search takes if no budget ends it.
struct Effort {
  bool open_ended = false;
  double evaluations = 0;
  double to_allowed_size = 0;  ///< the fewest before it can have a result
  double weighings = 0;        ///< its fits for weights, counted as fits to all rows and features
  bool from_all = false;       ///< whether its evaluations work down from all features, one at a time
};

/// What a strategy declares of itself.
struct StrategyTraits {
  Needs needs = Needs::kMerits;
  Tasks tasks = kAllTasks;
  bool never_repeats = false;  ///< it proposes no subset twice, and so need not pay for remembering them
  bool reports_front = false;  ///< the results list the subsets that no other beats in both score and size
  bool nests = false;  ///< its best subset of each size is what it would keep, were that size asked for
  bool tests = false;  ///< it accepts each feature by a test, and so by default may accept none
};

/// A way to propose subsets: a plain loop over a Search.
class Strategy : public Component {
 public:
  explicit Strategy(const StrategyTraits& traits = {}) : Component(traits.tasks), traits_(traits) {}

  const StrategyTraits& traits() const { return traits_; }
  Needs needs() const { return traits_.needs; }
  /// Throws a KeyError, relative to the method, for limits that it cannot work with.
  virtual void check_limits(const Limits& /*limits*/, const Shape& /*shape*/,
                            const Scorer& /*scorer*/) const {}
  /// `features` is the number that are not constant.
  virtual Effort effort(const Limits& /*limits*/, int /*features*/) const { return {.open_ended = true}; }
  /// Returns a subset within the search's limits.
  virtual Subset run(Search& search) const = 0;

 protected:
  StrategyTraits traits_;
};

}  // namespace pare
