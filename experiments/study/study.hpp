#pragma once

#include <optional>

#include "experiments/input/roles.hpp"
#include "experiments/study/records.hpp"
#include "experiments/study/split_spec.hpp"
#include "framework/metric.hpp"
#include "framework/search/method.hpp"

namespace pare {

using input::Roles;
using input::Table;

/// One data set: a table, and what its columns are for.
struct Data {
  std::string name = "data";
  Table table;
  Roles roles;
  /// Rows with the same columns that are held out as the one test.
  std::optional<Table> test;
  /// In place of the study's.
  Choice<Metric> metric;
  Choice<Model> model;
};

inline constexpr Range kRunCounts{.min = 1, .max = 10'000};
inline constexpr Range kPermutationCounts{.min = 0, .max = 100'000};
inline constexpr Range kSizePenalties{.min = 0, .max = 1, .below_max = true};

/// How many features a selection may have: {3}, or {.min = 2, .max = 30}.
struct Sizes {
  int exactly = 0;         ///< 0 to go by the other two
  std::optional<int> min;  ///< 1 by default, or 0 for a strategy that tests features
  int max = 0;             ///< 0 for no limit
};

/// One row of a comparison. The fields mean what the keys of the same names do in an experiment.
struct MethodSpec {
  std::string label;
  Choice<Strategy> strategy;  ///< `all` if empty
  AnyScorer scorer;
  Sizes features;
  SizeRule size_rule = SizeRule::kBest;
  double size_penalty = 0;
  std::vector<std::string> keep;
  Choice<Extractor> extract;

  // These are the study's unless they are given.
  Choice<Model> model;
  std::optional<std::vector<Choice<Preprocessor>>> preprocess;
  std::optional<bool> balance_classes;
  std::optional<Scale> scale;
  std::optional<Budget> budget;
  std::optional<int> runs;
};

struct Plan;

/// The part of a study that a KeyError is relative to: a method on a data set, a data set, or else the whole.
struct StudyPart {
  int dataset = -1;
  int method = -1;
  std::string label;  ///< of the method
};

/// The text that a study was read from, if it was not written in code.
class StudySource {
 public:
  StudySource() = default;
  StudySource(const StudySource&) = delete;
  StudySource& operator=(const StudySource&) = delete;
  virtual ~StudySource() = default;

  /// The error, with where its key is written.
  virtual UserError located(const KeyError& error, const StudyPart& part) const = 0;
  /// The text with every default filled in, to be kept with the results.
  virtual std::string resolved(const Plan& plan) const = 0;
};

/// What to compare, and how.
struct Study {
  std::string name = "study";
  /// Without any, the methods are the default ones, and they, the model and the folds are sized to the data.
  std::vector<MethodSpec> methods;
  Choice<Model> model;
  Choice<Metric> metric;
  std::optional<SplitSpec> search;
  std::optional<SplitSpec> test;
  std::vector<Choice<Preprocessor>> preprocess;
  bool balance_classes = false;
  Scale scale = Scale::kStandard;
  Budget budget;
  int runs = 1;
  std::uint64_t seed = 0;
  std::string control;  ///< the method that the others are tested against; empty for all pairs
  Tolerance tolerance;
  int permutations = 0;  ///< how often each method's whole test is repeated on a shuffled target
  /// The stream of the final searches, in place of one that is forked from the seed.
  std::optional<Random> final_random;
  /// The final searches give their selections alone, and no fit for a report or for new rows.
  bool selects_only = false;
  std::shared_ptr<const StudySource> source;

  /// Throws a UserError for what no data allows.
  void check() const;
  /// Throws the error as a UserError that says where in the study it is.
  [[noreturn]] void refuse(const KeyError& error, const StudyPart& part = {}) const;
  /// Runs `work`, whose KeyErrors are relative to that part.
  template <class Work>
  decltype(auto) locate(const StudyPart& part, const Work& work) const {
    try {
      return work();
    } catch (const KeyError& error) {
      refuse(error, part);
    }
  }
};

}  // namespace pare
