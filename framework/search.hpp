#pragma once

#include <memory>
#include <span>

#include "framework/core/random.hpp"
#include "framework/scorer.hpp"
#include "framework/search/archive.hpp"
#include "framework/search/findings.hpp"
#include "framework/search/journal.hpp"
#include "framework/search/problem.hpp"

namespace pare {

struct Scorers;
struct SearchState;

/// What a search chooses among.
class SearchSpace {
 public:
  SearchSpace(Problem problem, const Limits& limits);

  /// The training rows, read-only.
  const Problem& problem() const { return problem_; }
  int features() const { return problem_.samples().features(); }
  /// The method's limits, narrowed to the sizes that the candidate features can make.
  const Limits& limits() const { return limits_; }
  /// The features to choose among: neither kept nor constant, unless the minimum size needs constant ones.
  const Subset& free() const { return free_; }
  /// The free features and the kept ones.
  Subset candidates() const { return united(free_, limits_.keep); }
  /// What a search maximises.
  double penalised(double merit, int size) const { return limits_.with_penalty(merit, size, features()); }

 private:
  Problem problem_;
  Subset free_;
  Limits limits_;
};

struct SearchOptions {
  Budget budget;
  Random random;
  Monitor monitor;
  bool remembers = true;  ///< whether it keeps the merit of every subset
};

/// All that most strategies ask. It scores in parallel, never scores a subset twice, and keeps the budget
/// exactly. search/sizes.hpp, enumeration.hpp and nested.hpp have what only a few need.
class Search : public SearchSpace {
 public:
  Search(Problem problem, const Limits& limits, const Scorers& scorers, const SearchOptions& options);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search();

  Random& random();
  /// What has been scored, and how much of the budget is left.
  const Archive& archive() const;
  /// Whether the budget is spent.
  bool done() const { return archive().room() == 0; }

  /// Merits, in order; kUnscored for those past the budget.
  std::vector<double> score(std::span<const Subset> subsets);
  double score(const Subset& subset) { return score(std::span(&subset, 1)).front(); }
  /// The merits of `parent` with each of `features` toggled. They are all in it, or all outside it.
  std::vector<double> score_moves(const Subset& parent, Indices features);
  /// The best subset scored so far, under the size rule. If none has an allowed size, it throws OutOfTime or
  /// a UserError.
  Subset best();

  /// What weighs the features. Weighing is not an evaluation, and threads may ask for it at once.
  const Scorer& scorer() const;
  /// Its weight for every feature of some version of the problem.
  Weights weigh(const Problem& rows, Importance importance = Importance::kUsual) const;
  /// Weighs subsets on the training rows of a fold, or of kAllRows.
  Weigher weigher(int fold = kAllRows);

  /// Weights of every feature, and the evidence of any tests, for the results.
  void report(Weights weights, Findings findings = {});
  /// The strategy's latest ranking, and how much of it to take should time run out before a size is chosen.
  /// One thread calls it.
  void offer(Ranking ranking, int size);

  /// Long work of a strategy's own, which a resumed search need not repeat. It must draw no random numbers
  /// from random(), and its number must be unique in the search. Threads may ask at once.
  template <class Compute>
  auto step(int number, const Compute& compute) const {
    return monitor().logged(asked({}, Question::kStep, number), compute);
  }

 private:
  friend SearchState& state_of(const Search& search);

  const Monitor& monitor() const;

  std::unique_ptr<SearchState> state_;
};

}  // namespace pare
