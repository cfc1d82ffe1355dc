#pragma once

#include <compare>
#include <functional>
#include <string>
#include <vector>

#include "experiments/input/roles.hpp"
#include "experiments/study/curves.hpp"
#include "experiments/study/protocol.hpp"
#include "experiments/study/recipe.hpp"
#include "framework/data/splits.hpp"
#include "framework/data/table.hpp"
#include "framework/metric.hpp"
#include "framework/search/method.hpp"
#include "framework/search/selection.hpp"

// Plain values, without feature cells. Every output is made from a StudyRecord and its JobRecords
// alone.

namespace pare {

/// In place of a test split's number: the search whose selection the user takes away.
inline constexpr int kFinal = -1;
/// In place of it too: all test splits at once, on the shuffle of the target that the job's `run` numbers.
inline constexpr int kShuffled = std::numeric_limits<int>::max();

/// The version of results.json and of the stored files.
inline constexpr int kResultsFormat = 2;

struct MethodSummary {
  std::string label;
  std::string recipe;     ///< "rank by anova_f, then pca, then knn"
  bool baseline = false;  ///< it uses every feature as it is
  std::string extractor;  ///< empty without one
  std::string model;
  bool balances_classes = false;
  bool preprocesses = false;
  int runs = 1;
  double size_penalty = 0;
  int candidates = 0;  ///< the features that its searches chose among, a group counting as one
  std::string key;     ///< a digest of all that determines its results on the data set
  MethodProtocol protocol;
};

/// What the trace, sizes and front of a search are measured in: the metric, or a filter's own merit.
struct Measure {
  std::string name;
  bool larger_is_better = true;
};

/// A difference in score that is too small to matter. It is the metric's usual one if both are 0.
struct Tolerance {
  double amount = 0;
  double share = 0;  ///< of the score

  /// With the usual one filled in: 0.01 for a score that ends at 1, and 2% of an error.
  Tolerance for_metric(const Metric& metric) const;
  double at(double score) const { return amount + share * std::abs(score); }
};

struct DataSummary {
  std::string name;
  Task task = Task::kRegression;
  input::Reading reading;
  Recipe metric_recipe;
  std::shared_ptr<const Metric> metric;  ///< made from that, and not stored
  std::vector<std::string> features;
  std::vector<Column> targets;
  std::vector<int> groups;
  std::vector<int> times;  ///< each row's place in time, if the test goes by a column of times
  std::vector<double> row_weights;
  Tolerance tolerance;
  std::string search_rule;  ///< in words
  std::string test_rule;
  bool pooled = false;  ///< the test score is computed once, on the predictions of all splits
  int repeats = 0;      ///< of the test splits, if they are shuffled ones, or overlap as those do
  std::vector<Fold> test_splits;
  bool holds_back = false;  ///< whether the final searches too go without the test rows
  std::vector<int> parts;   ///< see row_parts()
  std::vector<MethodSummary> methods;
  std::string split_column;  ///< these two as in SplitNames
  std::vector<std::string> split_names;
  DataProtocol protocol;
  int permutations = 0;

  int rows() const { return size_of(targets.front().values); }
  /// What the result files call a row: its position among the rows of the file, from 1.
  int row_number(int row) const { return reading.row_numbers[row] + 1; }
  std::vector<std::string> outputs() const { return output_names(task, targets); }
  /// Those of the final searches.
  Rows trained_rows() const { return holds_back ? test_splits.front().train() : sequence(rows()); }
  std::vector<std::string> labels() const;  ///< of the methods
  const MethodSummary& method(const std::string& label) const;
  Measure measure_of(const Selection& selection) const;
};

/// Positions in a study.
struct JobId {
  int dataset = 0;
  int method = 0;
  int split = kFinal;
  int run = 0;

  auto operator<=>(const JobId&) const = default;
};

/// What was run.
struct StudyRecord {
  int format = 1;  ///< of the files that are stored with it. The first did not have this field.
  std::string name;
  std::string version;     ///< of the program
  std::string experiment;  ///< resolved, as YAML; empty for a study that was written in code
  std::string control;     ///< the method that the others are tested against; empty for all pairs
  std::vector<std::string> notes;
  std::vector<DataSummary> datasets;
  std::string seed;  ///< empty if it is not known

  /// One method's jobs: the final ones, then split by split, each with all of its runs, and then the
  /// shuffles.
  std::vector<JobId> jobs_of(int dataset, int method) const;
  std::vector<JobId> jobs() const;
};

/// Up to 1,000 rows in the first two components; the second is zero if there is only one.
struct Scatterplot {
  Rows rows;
  Matrix points;
};

/// How one of a selection's nested subsets did on the test rows.
struct SizeTrial {
  int size = 0;
  double score = 0;
  Matrix predictions;                 ///< for survival; and in place of the scores if the splits are pooled
  std::vector<double> without_parts;  ///< the score with each of DataSummary::parts left out
  Subset features;                    ///< unless they are very many
  std::vector<ClassCurves> curves;    ///< for classes, unless it has the predictions
};

/// A final search's fit to one of its nested subsets, whose pipeline is stored.
struct ShorterFit {
  int size = 0;
  Description description;           ///< its coefficients alone
  std::vector<std::string> columns;  ///< the names of their rows
};

/// A feature that is closely correlated with a selected one.
struct StandIn {
  int selected = 0;
  int other = 0;
  double correlation = 0;
};

/// What one job found.
struct JobRecord {
  JobId id;
  std::string failure;  ///< why it has no result, if it has none
  Selection selection;
  Matrix predictions;                  ///< of the split's test rows, in their order; empty for kFinal
  std::function<Matrix()> reload;      ///< in their place, if they were left in the store to save memory
  std::vector<SizeTrial> size_trials;  ///< ascending
  Output output = Output::kValues;
  double seconds = 0;
  double shuffled_score = 0;  ///< the held-out one, which is all that a job of kShuffled has

  // Of a final job alone:
  std::vector<ShorterFit> shorter_fits;
  std::vector<StandIn> stand_ins;  ///< by falling correlation
  Description description;
  std::vector<std::string> columns;  ///< the names of the description's rows
  Weights selected_weights;  ///< the scorer's or else the model's, of the selected features; may be empty
  Subset correlated;         ///< up to 30 of the selected features, the heaviest if there are more
  Matrix correlations;       ///< between those
  Path path;                 ///< the start of the scorer's regularisation path, if it has one

  // Of a job with an extractor, on the first test split; of the final job if there are no splits:
  Scatterplot trained_on;
  Scatterplot held_out;

  /// Null if it has none of that size.
  const SizeTrial* trial_at(int size) const;
  Matrix predicted() const { return reload ? reload() : predictions; }
};

}  // namespace pare
