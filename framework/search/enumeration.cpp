#include "framework/search/enumeration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "framework/core/parallel.hpp"
#include "framework/search/search_state.hpp"

namespace pare {
namespace {

double count_between(int items, int least, int most) {
  double sum = 0;
  double ways = 1;
  for (int size = 0; size <= std::min(items, most); ++size) {
    sum += size >= least ? ways : 0;
    ways = ways * (items - size) / (size + 1);
  }
  return sum;
}

struct Visited {
  std::int64_t evaluations = 0;
  std::vector<Candidate> best;  ///< by the number of free features; empty where none was scored

  static auto members(auto& self) { return std::tie(self.evaluations, self.best); }
};

/// A depth-first walk over a part of the subsets. Large branches become walks of their own, whose findings
/// are merged in order.
class Walk {
 public:
  Walk(const Subset& free, const Limits& limits, const Monitor& monitor,
       const std::function<bool()>& out_of_time, double branch_size)
      : free_(&free),
        limits_(&limits),
        monitor_(&monitor),
        out_of_time_(&out_of_time),
        branch_size_(branch_size),
        least_(limits.min - size_of(limits.keep)),
        most_(limits.max - size_of(limits.keep)),
        found_{.best = std::vector<Candidate>(most_ + 1, {{}, kUnscored})} {}

  /// Walks the subsets that extend `chosen` by later positions.
  void extend(Walker& walker, std::vector<int>& chosen) {
    const int first = chosen.empty() ? 0 : chosen.back() + 1;
    const int end = size_of(*free_) - std::max(0, least_ - size_of(chosen) - 1);
    if (size_of(chosen) == most_) return;
    const int later = size_of(*free_) - first;
    if (later < 4 || std::ldexp(1, later) <= branch_size_ ||
        count_between(later, least_ - size_of(chosen), most_ - size_of(chosen)) <= branch_size_) {
      for (int position = first; position < end; ++position) step(walker, chosen, position);
      return;
    }
    std::vector<Walk> branches(end - first, Walk(*free_, *limits_, *monitor_, *out_of_time_, branch_size_));
    const auto walk_branch = [&](int i) {
      if ((*out_of_time_)()) return;
      Walk& branch = branches[i];
      branch.found_ =
          monitor_->logged(asked(SubsetKey::of(chosen).toggled(first + i), Question::kBranch), [&] {
            std::vector<int> own = chosen;
            branch.step(*walker.clone(size_of(chosen)), own, first + i);
            return branch.found_;
          });
      branch.report();
    };
    // A branch that time cuts off keeps what it has found.
    finishes_in_time([&] { parallel_for(size_of(branches), walk_branch); });
    for (Walk& branch : branches) {
      found_.evaluations += branch.found_.evaluations;
      reported_ += branch.found_.evaluations;
      for (int size = 0; size <= most_; ++size) offer(size, std::move(branch.found_.best[size]));
    }
  }

  void note(Indices chosen, double merit) {
    ++found_.evaluations;
    const Candidate& holder = found_.best[chosen.size()];
    // Subsets come in the order of their columns, so a later one must be better outright.
    if (holder.subset.empty() || beats(merit, holder.merit))
      offer(size_of(chosen), {united(limits_->keep, pick(*free_, chosen)), merit});
  }

  const Visited& finish() {
    report();
    return found_;
  }

 private:
  void step(Walker& walker, std::vector<int>& chosen, int position) {
    chosen.push_back(position);
    const bool scored = size_of(chosen) >= least_;
    const double merit = walker.descend(chosen, scored, most_ - size_of(chosen));
    if (scored) note(chosen, merit);
    extend(walker, chosen);
    chosen.pop_back();
  }

  void offer(int size, Candidate candidate) {
    if (!candidate.subset.empty() &&
        (found_.best[size].subset.empty() || better(candidate, found_.best[size])))
      found_.best[size] = std::move(candidate);
  }

  void report() { monitor_->tally(found_.evaluations - std::exchange(reported_, found_.evaluations)); }

  const Subset* free_;
  const Limits* limits_;
  const Monitor* monitor_;
  const std::function<bool()>* out_of_time_;
  double branch_size_;
  int least_;
  int most_;
  Visited found_;
  std::int64_t reported_ = 0;
};

}  // namespace

double count_subsets(const Limits& limits, int free) {
  return count_between(free, limits.min - size_of(limits.keep), limits.max - size_of(limits.keep));
}

void score_all(Search& search) {
  SearchState& state = state_of(search);
  const SubsetScorer& scorer = state.scorers.of_subsets();
  const Limits& limits = search.limits();
  const std::function<bool()> out_of_time = [&] { return state.archive.out_of_time(); };
  Walk walk(search.free(), limits, state.monitor, out_of_time,
            std::clamp(count_subsets(limits, size_of(search.free())) / 256, 8.0, 50'000.0));
  if (limits.allow(size_of(limits.keep))) walk.note({}, scorer.merit(limits.keep));
  std::vector<int> chosen;
  finishes_in_time([&] { walk.extend(*scorer.walker(limits.keep, search.free()), chosen); });

  auto [evaluations, best] = walk.finish();
  std::erase_if(best, [](const Candidate& candidate) { return candidate.subset.empty(); });
  state.archive.charge(evaluations - std::ssize(best));
  for (const Candidate& candidate : best) {
    const int size = size_of(candidate.subset);
    state.archive.count(search.penalised(candidate.merit, size), size, [&] { return candidate.subset; });
  }
}

}  // namespace pare
