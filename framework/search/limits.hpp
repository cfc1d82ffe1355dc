#pragma once

#include <cstdint>
#include <optional>

#include "framework/core/subset.hpp"

namespace pare {

/// When a search must end. Any limit that is set ends it.
struct Budget {
  /// What an open-ended search gets if no limit is set.
  static constexpr std::int64_t kDefaultEvaluations = 5000;

  std::optional<std::int64_t> evaluations;
  std::optional<double> seconds;
  std::optional<std::int64_t> patience;  ///< evaluations without a better subset

  bool unlimited() const { return !evaluations && !seconds && !patience; }
};

enum class SizeRule : std::uint8_t { kBest, kOneStandardError };

/// What a selection must satisfy.
struct Limits {
  int min = 1;
  int max = 0;
  Subset keep;  ///< in every subset, and counted in its size
  SizeRule size_rule = SizeRule::kBest;
  /// A search maximises (1 - penalty) merit - penalty (share of the features). Below 1.
  double size_penalty = 0;
  /// Whether a selection may also have no feature at all. Subsets that are scored still have `min`.
  bool may_be_empty = false;

  double with_penalty(double merit, int size, int features) const {
    return (1 - size_penalty) * merit - size_penalty * size / features;
  }
  double without_penalty(double fitness, int size, int features) const {
    return (fitness + size_penalty * size / features) / (1 - size_penalty);
  }

  /// The fewest features in a selection.
  int fewest() const { return may_be_empty ? size_of(keep) : min; }
  bool fixed() const { return min == max; }
  bool allow(int size) const { return min <= size && size <= max; }
};

}  // namespace pare
