#pragma once

#include "framework/core/random.hpp"
#include "framework/data/target.hpp"

namespace pare {

/// The rows of each group, in the order of the groups' first rows. Without `groups`, each row is one.
std::vector<Rows> rows_by_group(Indices groups, int rows);

/// Whether each group has one value of the target.
bool constant_within(const std::vector<Rows>& groups, const Target& target);

/// For each row, the row whose target it gets in one shuffle. Rows are shuffled within their groups, and
/// groups of one size trade places.
Rows shuffled_within(const std::vector<Rows>& groups, Random random);

/// The same for a target that is constant within groups, any two of which may then trade.
Rows shuffled_between(const std::vector<Rows>& groups, Random random);

}  // namespace pare
