#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "experiments/study/friedman.hpp"
#include "experiments/study/records.hpp"

namespace pare {

/// How the independent runs of a method differ.
struct RunSpread {
  double mean = kNoFigure;
  double deviation = kNoFigure;
  double best = kNoFigure;
  double worst = kNoFigure;
};

/// The held-out score had every search kept so many features.
struct SizeScore {
  int size = 0;
  double mean = kNoFigure;
};

/// One method's records on one data set, and what they add up to.
struct MethodOutcome {
  std::string name;
  bool baseline = false;                 ///< it uses every feature as it is
  std::vector<const JobRecord*> splits;  ///< the searches that were tested
  std::vector<double> record_scores;     ///< the held-out score of each of those
  std::vector<const JobRecord*> finals;  ///< one for each run
  const JobRecord* final = nullptr;      ///< the one of those with the best search score
  std::vector<double> test_scores;       ///< of each test split, as a mean over runs
  std::vector<double> run_scores;  ///< of each run, as a mean over test splits; without any, its search score
  double test_mean = kNoFigure;
  RunSpread runs;
  double test_deviation = kNoFigure;            ///< the sample deviation over the splits
  std::map<std::string, double> other_metrics;  ///< held-out means
  std::vector<SizeScore> held_out_by_size;      ///< at the sizes that every split reached
  /// These two are means over the test splits, or the final search's if there are none.
  double search_score = kNoFigure;
  double features = 0;
  double optimism = kNoFigure;          ///< how much better the search score is than the held-out one
  std::vector<double> shuffled_scores;  ///< the held-out score on each shuffle of the target
  double p_chance = kNoFigure;          ///< (1 + those that are at least as good) / (1 + their number)
  double stability = kNoFigure;         ///< over the test splits, as a mean over runs
  std::vector<double> frequency;  ///< the share of the tested searches that chose each feature; empty if none
  /// These two are totals over all of its searches.
  std::int64_t evaluations = 0;
  double seconds = 0;
  /// What its searches noted, and why a score is infinite, as sentences without their full stop.
  std::vector<std::string> notes;

  const JobRecord& tested(int split, int run) const { return *splits[split * finals.size() + run]; }
  /// The records of the test splits, then the final ones.
  std::vector<const JobRecord*> searches() const;
};

/// The held-out score of method a less that of b.
struct Comparison {
  int a = 0;  ///< positions in DataOutcome::methods
  int b = 0;
  Estimate difference;
  double p_holm = kNoFigure;
};

/// The shortest list that scores within the tolerance of the best.
struct Recommendation {
  int method = 0;         ///< a position in DataOutcome::methods
  int size = 0;           ///< of the nested subset of its final search; 0 for its own selection
  Subset features;        ///< empty if several methods ran and none beats the baseline
  std::string extractor;  ///< empty without one
  std::string model;
  Setting setting;
  SettingWords setting_words;

  int lists = 0;                  ///< among which it was picked
  double own_score = kNoFigure;   ///< on held-out rows
  double best_score = kNoFigure;  ///< the held-out score of the best of those
  int best_length = 0;
  double score = kNoFigure;  ///< to expect on new rows, allowing for the picking
  double low = kNoFigure;    ///< these two bound it with 95% confidence, if the rows show any spread
  double high = kNoFigure;

  RowVector constant;  ///< what is predicted without features
  double baseline = kNoFigure;
  bool beats_baseline = false;
  Estimate gain_over_none;  ///< these two are in merit, larger being better
  Estimate gain_over_all;
  int all_features = -1;  ///< the best method that uses every feature, or -1

  /// For each of the features, the share of the tested searches that had it in their list of that size; empty
  /// if unknown.
  std::vector<double> recurrence;
  std::vector<StandIn> stand_ins;  ///< from outside the list

  /// The recurrence of a feature that is chosen nearly every time.
  static constexpr double kRecurring = 0.8;

  /// Whether another sample would mostly give the same list.
  bool stable() const { return !(mean_and_deviation(recurrence).first < kRecurring); }
};

struct DataOutcome {
  std::shared_ptr<const DataSummary> data;  ///< which also keeps the records alive
  /// Those that are finished, in the experiment's order.
  std::vector<MethodOutcome> methods;
  /// For each other method: its name, and why it has no result.
  std::vector<std::pair<std::string, std::string>> unfinished;
  /// Every pair, or every pair with the control, over the splits; over the rows where the splits allow no
  /// test.
  std::vector<Comparison> comparisons;
  std::optional<Recommendation> recommendation;  ///< if some method has a finite held-out score

  bool tested() const { return !data->test_splits.empty(); }
  bool compared_over_rows() const { return data->pooled || data->test_splits.size() == 1; }
  /// Test rows over training rows.
  double overlap() const;
  /// Positions in `methods` by held-out score, or by search score if nothing was held out. Fewer features
  /// break a tie.
  std::vector<int> standing() const;
  /// The start of the standing: the best method and those that tie with it.
  std::vector<int> leaders() const;
  const MethodOutcome& best() const { return methods[standing().front()]; }
};

/// The methods that are finished on every data set, across them.
struct Overall {
  struct Pair {
    int a = 0;  ///< positions in `methods`
    int b = 0;
    int wins = 0;  ///< of a
    int ties = 0;
    int losses = 0;
    double p = kNoFigure;  ///< Wilcoxon's
    double p_holm = kNoFigure;
  };

  std::vector<std::string> methods;
  std::vector<double> mean_ranks;
  int datasets = 0;
  Friedman friedman;
  std::vector<Pair> pairs;

  /// The positions of those that share the best mean rank.
  std::vector<int> leaders() const;
};

/// The coefficients of a recommendation that has features.
ShorterFit recommended_fit(const DataOutcome& outcome);

/// Of a method's final searches, the one with the best search score.
const JobRecord* best_run(const Metric& metric, std::span<const JobRecord* const> finals);

/// Some of the study's jobs may have no record, or a failure.
DataOutcome summarise_dataset(const std::shared_ptr<const StudyRecord>& study, int dataset,
                              const std::map<JobId, const JobRecord*>& record_of);

/// Nothing unless two or more methods were tested on two or more data sets.
std::optional<Overall> compare_across(const StudyRecord& study, const std::vector<DataOutcome>& outcomes);

}  // namespace pare
