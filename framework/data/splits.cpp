#include "framework/data/splits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "framework/core/error.hpp"
#include "framework/data/splitter.hpp"

namespace pare {
namespace {

/// What moves between folds as one: a group, or else a row. Units are numbered in the table's order.
class Units {
 public:
  Units(const SplitRows& population, const std::vector<int>& groups)
      : population_(&population), grouped_(!groups.empty()) {
    Rows position_of_row(population.rows.empty() ? 0 : std::ranges::max(population.rows) + 1, -1);
    for (int i = 0; i < rows(); ++i) position_of_row[population.rows[i]] = i;
    std::ranges::copy_if(position_of_row, std::back_inserter(members_), [](int i) { return i >= 0; });
    starts_ = sequence(rows() + 1);
    if (!grouped()) return;
    std::unordered_map<int, int> unit_of_group;
    std::vector<int> unit_of(rows());
    for (const int i : members_)
      unit_of[i] = unit_of_group.try_emplace(groups[i], size_of(unit_of_group)).first->second;
    std::ranges::stable_sort(members_, {}, [&](int i) { return unit_of[i]; });
    std::erase_if(starts_, [&](int at) {
      return at > 0 && at < rows() && unit_of[members_[at]] == unit_of[members_[at - 1]];
    });
  }

  bool grouped() const { return grouped_; }
  int count() const { return size_of(starts_) - 1; }
  int rows() const { return size_of(population_->rows); }
  Indices members(int unit) const {
    return Indices(members_).subspan(starts_[unit], starts_[unit + 1] - starts_[unit]);
  }
  int first_member(int unit) const { return members_[grouped() ? starts_[unit] : unit]; }
  int label(int position) const { return population_->labels.empty() ? 0 : population_->labels[position]; }
  int classes() const { return population_->labels.empty() ? 1 : std::ranges::max(population_->labels) + 1; }
  std::string described() const {
    return fmt::format("{} {}", count(),
                       population_->groups.empty() ? (grouped() ? "different rows" : "rows") : "groups");
  }

  Rows members_of(Indices units) const {
    Rows positions;
    for (const int unit : units) std::ranges::copy(members(unit), std::back_inserter(positions));
    return top(positions, size_of(positions));
  }

  /// Shuffled, then sorted by class, so that any evenly spaced pick is stratified.
  std::vector<int> shuffled_by_class(Random& random) const {
    std::vector<int> label_of(count());
    std::vector<int> next(classes() + 1);
    for (int unit = 0; unit < count(); ++unit) ++next[(label_of[unit] = label(first_member(unit))) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<int> order(count());
    for (const int unit : random.permutation(count())) order[next[label_of[unit]]++] = unit;
    return order;
  }

 private:
  const SplitRows* population_;
  bool grouped_;
  Rows members_;  ///< unit by unit
  std::vector<int> starts_;
};

/// Gives each group to the fold that holds the least of its classes, and then the fewest rows. Groups far
/// above the usual size go first, since they are the hardest to balance. Returns the fold of each row.
std::vector<int> balance_groups(const Units& units, std::vector<int> order, int folds) {
  const auto oversize = [&](int unit) {
    return size_of(units.members(unit)) / (2 * units.rows() / units.count());
  };
  std::ranges::stable_sort(order, std::greater{}, oversize);
  std::vector<double> class_size(units.classes());
  for (int i = 0; i < units.rows(); ++i) ++class_size[units.label(i)];
  std::vector<std::vector<double>> share(folds, std::vector<double>(units.classes()));
  std::vector<int> sizes(folds);
  std::vector<int> fold_of(units.rows());
  for (const int unit : order) {
    const auto burden = [&](int fold) {
      double alike = 0;
      for (const int i : units.members(unit)) alike += share[fold][units.label(i)];
      return std::pair(alike, sizes[fold]);
    };
    int chosen = 0;
    for (int fold = 1; fold < folds; ++fold) chosen = burden(fold) < burden(chosen) ? fold : chosen;
    for (const int i : units.members(unit)) {
      share[chosen][units.label(i)] += 1 / class_size[units.label(i)];
      fold_of[i] = chosen;
      ++sizes[chosen];
    }
  }
  return fold_of;
}

/// Single rows are in balance if they are dealt in turn.
std::vector<Fold> deal(const Units& units, int folds, Random& random) {
  const std::vector<int> order = units.shuffled_by_class(random);
  std::vector<int> fold_of =
      units.grouped() ? balance_groups(units, order, folds) : std::vector<int>(units.rows());
  for (int i = 0; !units.grouped() && i < units.rows(); ++i)
    fold_of[units.first_member(order[i])] = i % folds;
  std::vector<Fold> dealt(folds, Fold{.rows = units.rows()});
  for (int i = 0; i < units.rows(); ++i) dealt[fold_of[i]].validation.push_back(i);
  return dealt;
}

Fold hold_out(const SplitRule& rule, const Units& units, Random& random) {
  const double share = rule.holdout_rows > 0 ? 1.0 * rule.holdout_rows / units.rows() : rule.holdout;
  const int count = static_cast<int>(std::ceil(share * units.count() - 1e-9));
  if (count >= units.count()) {
    throw KeyError(rule.holdout_rows > 0 ? "holdout_rows" : "holdout",
                   fmt::format("must leave some of the {} to train on, got {}", units.described(),
                               rule.holdout_rows > 0 ? rule.holdout_rows : rule.holdout));
  }
  const std::vector<int> order = units.shuffled_by_class(random);
  std::vector<int> held(count);
  for (int i = 0; i < count; ++i) held[i] = order[static_cast<int>((i + 0.5) * units.count() / count)];
  return {.rows = units.rows(), .validation = units.members_of(held)};
}

/// When a unit begins and ends.
struct TimeSpan {
  int first;
  int last;
  int unit;

  auto operator<=>(const TimeSpan&) const = default;
};

/// In rising order.
std::vector<TimeSpan> time_spans(const SplitRule& rule, const SplitRows& population, const Units& units) {
  std::vector<TimeSpan> spans(units.count());
  for (int unit = 0; unit < units.count(); ++unit) {
    const auto [first, last] = std::ranges::minmax(
        units.members(unit) | std::views::transform([&](int i) { return rule.time_of(population.rows[i]); }));
    spans[unit] = {first, last, unit};
  }
  if (!std::ranges::is_sorted(spans)) std::ranges::sort(spans);
  return spans;
}

/// The last `folds` of folds + 1 equal periods are each predicted from all that came before, less the gap. A
/// period is a number of steps, and a step is a time, or several if a group spans them.
std::vector<Fold> chain_forward(const SplitRule& rule, const SplitRows& population, const Units& units) {
  std::vector<int> starts;  // the first time of each step
  int reached = -1;
  for (const TimeSpan& span : time_spans(rule, population, units)) {
    if (span.first > reached) starts.push_back(span.first);
    reached = std::max(reached, span.last);
  }
  const int steps = size_of(starts);
  starts.push_back(reached + 1);
  const int period = steps / (rule.folds + 1);
  if (period == 0) {
    throw KeyError("time", fmt::format("must be below the {} there are, got {}",
                                       rule.time_of_row.empty() && steps == units.count()
                                           ? units.described()
                                           : fmt::format("{} steps in time", steps),
                                       rule.folds));
  }
  std::vector<Fold> chain;
  for (int step = steps - rule.folds * period; step < steps; step += period) {
    if (const int room = starts[step] - starts[0]; rule.gap >= room)
      throw KeyError(
          "gap", fmt::format("must be below the {} times before the first period, got {}", room, rule.gap));
    Fold& fold = chain.emplace_back(Fold{.rows = units.rows()});
    for (int i = 0; i < units.rows(); ++i) {
      const int time = rule.time_of(population.rows[i]);
      if (time < starts[step] - rule.gap) continue;
      (time >= starts[step] && time < starts[step + period] ? fold.validation : fold.unused).push_back(i);
    }
  }
  return chain;
}

std::vector<Fold> follow_column(const SplitRule& rule, const SplitRows& population, const Units& units) {
  std::map<int, std::vector<int>> units_of_fold;
  for (int unit = 0; unit < units.count(); ++unit) {
    const int first = population.rows[units.members(unit).front()];
    for (const int row : pick(population.rows, units.members(unit))) {
      if (rule.fold_of_row[row] == rule.fold_of_row[first]) continue;
      throw KeyError(
          "", fmt::format("must keep each group on one side, but parts rows {} and {}", first + 1, row + 1));
    }
    units_of_fold[rule.fold_of_row[first]].push_back(unit);
  }
  if (units_of_fold.size() < 2) {
    throw KeyError("", fmt::format("must divide the rows, but puts all {} on one side", units.described()));
  }
  std::vector<Fold> folds;
  for (const auto& [fold, members] : units_of_fold) {
    if (fold >= 0) folds.push_back({.rows = units.rows(), .validation = units.members_of(members)});
  }
  return folds;
}

}  // namespace

Rows Fold::train() const { return without(sequence(rows), united(validation, unused)); }

SplitRows SplitRows::of(const Dataset& data, Rows rows) {
  SplitRows population{.rows = std::move(rows)};
  if (data.task != Task::kRegression) {
    for (const int row : population.rows)
      population.labels.push_back(static_cast<int>(data.targets.back().values[row]));
  }
  if (!data.groups.empty()) population.groups = pick(data.groups, population.rows);
  if (!data.copy_groups.empty()) population.copy_groups = pick(data.copy_groups, population.rows);
  return population;
}

SplitRows SplitRows::take(Indices positions) const {
  const auto part = [&](const std::vector<int>& values) {
    return values.empty() ? values : pick(values, positions);
  };
  return {part(rows), part(labels), part(groups), part(copy_groups)};
}

int SplitRows::shuffled_units() const {
  const std::vector<int>& all = shuffled_groups();
  return all.empty() ? size_of(rows) : size_of(std::unordered_set(all.begin(), all.end()));
}

std::optional<std::pair<int, int>> interleaved_rows(const SplitRule& rule, const SplitRows& population) {
  const Units units(population, population.groups);
  const std::vector<TimeSpan> spans = time_spans(rule, population, units);
  const auto earlier = std::ranges::adjacent_find(
      spans, [](const TimeSpan& a, const TimeSpan& b) { return b.first < a.last; });
  if (earlier == spans.end()) return std::nullopt;
  return std::pair(population.rows[units.first_member(earlier[0].unit)],
                   population.rows[units.first_member(earlier[1].unit)]);
}

std::vector<Fold> split(const SplitRule& rule, const SplitRows& population, Random random) {
  const Units units(population, rule.shuffles() ? population.shuffled_groups() : population.groups);
  if (units.count() < 2) throw KeyError("", fmt::format("cannot divide {}", units.described()));
  std::vector<Fold> folds;
  switch (rule.kind) {
    case SplitRule::Kind::kTime:
      return chain_forward(rule, population, units);
    case SplitRule::Kind::kColumn:
      return follow_column(rule, population, units);
    case SplitRule::Kind::kSplitter:
      return follow_splitter(rule.splitter, population);
    case SplitRule::Kind::kLeaveOneOut:
      for (const int unit : sequence(units.count()))
        folds.push_back({units.rows(), units.members_of({&unit, 1}), {}});
      break;
    case SplitRule::Kind::kHoldout:
      for (int repeat = 0; repeat < rule.repeats; ++repeat) folds.push_back(hold_out(rule, units, random));
      break;
    case SplitRule::Kind::kFolds:
      if (rule.folds > units.count()) {
        throw KeyError(
            "folds", fmt::format("must be at most the {} there are, got {}", units.described(), rule.folds));
      }
      for (int repeat = 0; repeat < rule.repeats; ++repeat) {
        std::ranges::move(deal(units, rule.folds, random), std::back_inserter(folds));
      }
      break;
  }
  return folds;
}

}  // namespace pare
