#pragma once

#include <vector>

#include "framework/search.hpp"

namespace pare {

/// The kept features, then the other `features` by falling weight. weights[i] belongs to features[i].
Ranking ranked(const Subset& features, const Weights& weights, const Subset& keep);
/// The search's candidates in that order, given a weight for every feature of the table.
Ranking ranked(const Search& search, const Weights& weights);
/// The last `count` of ranked(), which are not kept ones, without ranking the rest.
Ranking lightest(const Subset& features, Weights weights, const Subset& keep, int count);

/// A weight for every feature that is the larger the earlier it enters the path. Of those that enter in one
/// step, the heavier went first.
Weights earliness(const Path& path, int features);

/// The start of a ranking in which a strategy's own rule accepts so many free features, brought within the
/// limits. Under the one-standard-error rule, the search folds may shorten it.
Subset settle_size(Search& search, const Ranking& ranking, int accepted);

/// The sizes worth comparing along a ranking: each one up to 100, then steps of 5%.
std::vector<int> size_ladder(int min, int max);

}  // namespace pare
