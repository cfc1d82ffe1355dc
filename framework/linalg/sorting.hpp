#pragma once

#include <vector>

#include "framework/core/subset.hpp"
#include "framework/linalg/matrix.hpp"

namespace pare {

// Sorts that take about linear time where values are evenly spread, and n log n at worst.

Vector sorted(const Vector& values);
/// Positions by rising value; equal values come in no particular order.
std::vector<int> rising_order(const Vector& values);

/// Equal values share the mean of their ranks. A row takes as many places as it weighs; `weights` may be
/// empty. Without them, the least of different values has the rank 1/2.
Vector mid_ranks(const Vector& values, const Vector& weights = {});

/// Positions by falling weight. Weights that differ only by rounding keep their order.
Ranking by_falling(const Weights& weights);

}  // namespace pare
