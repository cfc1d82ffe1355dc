#pragma once

#include "framework/search.hpp"
#include "framework/search/scorers.hpp"

namespace pare {

/// What a Search keeps, for the files of this folder.
struct SearchState {
  SearchState(const SearchSpace& space, const Scorers& roles, const SearchOptions& options);

  /// merit(0), merit(1), ... in parallel, each a fit of the scorer to about so many columns; NaN for those
  /// that time cut off.
  std::vector<double> within_time(int count, const Scorer& scorer, int columns,
                                  const std::function<double(int)>& merit) const;

  const SearchSpace* space;
  BoundScorers scorers;
  Archive archive;
  Random random;
  Monitor monitor;
  bool remembers;

  Weights reported;
  Findings findings;
  Ranking final_ranking;  ///< of which the selection is the start, if it is one
  Ranking offered;
  int offered_size = 0;
  bool scores_sizes = false;  ///< the archive's subsets then only stand for their sizes
};

SearchState& state_of(const Search& search);

}  // namespace pare
