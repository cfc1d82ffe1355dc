#include "experiments/study/split_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/input/formats.hpp"
#include "experiments/study/defaults.hpp"
#include "experiments/study/records.hpp"
#include "framework/core/parallel.hpp"
#include "framework/core/wording.hpp"

namespace pare {

namespace {

/// Whether a metric has a value depends on the truth alone, so perfect predictions show it.
bool defined_on(const DataPlan& set, Indices rows) {
  const Target truth = Target::of(set.data, rows);
  return !std::isnan(set.metric->score(truth, truth.values, Output::kValues));
}

/// Throws a KeyError unless the folds, which divide `rows`, give a score.
void require_score(const DataPlan& set, const SplitRule& rule, const std::vector<Fold>& folds,
                   const Rows& rows) {
  const auto scored = [&](const Fold& fold) { return defined_on(set, pick(rows, fold.validation)); };
  if (rule.pooled() ? defined_on(set, rows) : std::ranges::any_of(folds, scored)) return;
  throw KeyError(
      "", fmt::format("must have a fold on which {} is defined, but {}", set.metric->name(),
                      set.metric->foreign() ? "it gives NaN on each, even for perfect predictions"
                      : set.data.task == Task::kSurvival ? "none has an event that another row outlasts"
                                                         : "the target is the same throughout each"));
}

void check_variation(const DataPlan& set) {
  const Rows rows = set.job(kFinal).train;
  // Survival needs no censored row.
  for (const Column& target :
       std::span(set.data.targets).first(set.data.task == Task::kSurvival ? 1 : set.data.targets.size())) {
    const double first = target.values[rows.front()];
    if (std::ranges::any_of(rows, [&](int row) { return target.values[row] != first; })) continue;
    throw KeyError(
        "target",
        target.categorical()
            ? fmt::format("must have two or more classes to learn from, but {}has only the class {}",
                          set.test.names_rows() ? "outside the test rows " : "",
                          target.levels[static_cast<int>(first)])
            : fmt::format("must vary, but {} is always {}", target.name, first));
  }
  if (set.shape.varying == 0) throw KeyError("", "must have a feature that is not constant");
}

/// Divides every job's rows as the job will, and notes the most and the fewest that any fit sees.
void check_search_folds(DataPlan& set) {
  std::vector<int> most(1 + set.test_splits.size());
  std::vector<int> fewest(most.size());
  parallel_checks(size_of(most), [&](int i) {
    const int split = kFinal + i;
    const Job job = set.job(split);
    most[i] = size_of(job.train);
    try {
      const std::vector<Fold> folds = job.search_folds();
      require_score(set, set.search.rule, folds, job.shuffled_rows());
      fewest[i] = std::ranges::min_element(folds, {}, &Fold::train_size)->train_size();
    } catch (const KeyError& error) {
      if (split == kFinal) throw;
      throw KeyError(error.key(),
                     fmt::format("{}, in the training rows of test split {}", error.rule(), split + 1));
    }
  });
  set.shape.rows = std::ranges::max(most);
  set.shape.fewest_rows = std::ranges::min(fewest);
}

/// Gives a search that follows a test in time the most steps that leave its earliest fit something to learn
/// from.
void settle_search_steps(DataPlan& set) {
  constexpr int kFewestRows = 10;
  const auto suffices = [&] {
    try {
      const Fold first = set.job(0).search_folds().front();
      return first.train_size() >= std::max(kFewestRows, size_of(first.validation) / 2);
    } catch (const KeyError&) {
      return false;
    }
  };
  while (set.search.rule.folds > 1 && !suffices()) --set.search.rule.folds;
}

int unscored_splits(const DataPlan& set) {
  return set.test.rule.pooled()
             ? 0
             : static_cast<int>(std::ranges::count_if(
                   set.test_splits, [&](const Fold& fold) { return !defined_on(set, fold.validation); }));
}

/// Whether the metric is defined on most test splits, and on some fold of every search.
bool metric_serves(DataPlan& set) {
  try {
    check_search_folds(set);
  } catch (const KeyError&) {
    return false;
  }
  return 2 * unscored_splits(set) <= size_of(set.test_splits);
}

void note_rare_classes(const DataPlan& set, std::vector<std::string>& notes) {
  if (set.data.task != Task::kClassification) return;
  const auto folds_of = [](const SplitSpec& spec) {
    return !spec.none && spec.rule.kind == SplitRule::Kind::kFolds ? spec.rule.folds : 0;
  };
  const int folds = std::max(folds_of(set.search), folds_of(set.test));
  const Column& target = set.data.targets.front();
  std::vector<int> sizes(target.levels.size());
  for (const double label : target.values) ++sizes[static_cast<int>(label)];
  const auto rare = std::ranges::count_if(sizes, [&](int size) { return size < folds; });
  if (rare == 0) return;
  const auto rarest = std::ranges::min_element(sizes);
  notes.push_back(
      fmt::format("{}: class {} has fewer rows ({}) than there are folds ({}), so some folds lack it{}",
                  set.name, target.levels[rarest - sizes.begin()], *rarest, folds,
                  rare > 1 ? fmt::format("; {} classes are that rare", rare) : ""));
}

void note_few_events(const DataPlan& set, std::vector<std::string>& notes) {
  constexpr int kFewEvents = 20;
  if (set.data.task != Task::kSurvival) return;
  const auto events = std::ranges::count(set.data.targets.back().values, 1);
  if (events >= kFewEvents) return;
  notes.push_back(fmt::format("{}: with only {}, no list, score or interval can be trusted", set.name,
                              counted(events, "event")));
}

void note_unscored_splits(const DataPlan& set, std::vector<std::string>& notes) {
  const int unscored = unscored_splits(set);
  if (unscored == 0) return;
  notes.push_back(fmt::format("{}: {} is undefined on {} of the {} test splits, which the mean leaves out",
                              set.name, set.metric->name(), unscored, set.test_splits.size()));
}

}  // namespace

void settle_splits(DataPlan& set, const Study& study, int dataset, std::vector<std::string>& notes) {
  const Rows rows = sequence(set.data.rows());

  set.shape.pooled = set.search.rule.pooled();
  input::require_room(set.name + ", with its categories encoded,", set.shape.rows, set.shape.columns);
  if (!set.test.none) {
    set.locate_in_cv(study, "test", [&] { set.test_splits = set.test_splits_of(set.data); });
  }
  study.locate({.dataset = dataset}, [&] { check_variation(set); });
  if (set.search.follows_test) settle_search_steps(set);
  if (const auto fallback = fallback_metric(set.data.task); fallback && set.metric_by_default) {
    if (metric_serves(set)) return;
    notes.push_back(fmt::format("{}: too many folds hold one class alone for {}, so the metric is {}",
                                set.name, set.metric->name(), fallback->name()));
    set.metric = fallback;
  }
  if (!set.test.none)
    set.locate_in_cv(study, "test", [&] { require_score(set, set.test.rule, set.test_splits, rows); });
  set.locate_in_cv(study, "search", [&] { check_search_folds(set); });
}

void note_thin_splits(const DataPlan& set, std::vector<std::string>& notes) {
  note_rare_classes(set, notes);
  note_few_events(set, notes);
  note_unscored_splits(set, notes);
}

}  // namespace pare
