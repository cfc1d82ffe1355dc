#pragma once

#include "experiments/input/origin.hpp"
#include "experiments/study/split_names.hpp"
#include "experiments/study/study.hpp"
#include "framework/search/job.hpp"

namespace pare {

/// One data set, with all that the study settles for it.
struct DataPlan {
  std::string name;
  bool one_of_several = false;
  Dataset data;
  input::Reading reading;
  input::Origin origin;
  std::shared_ptr<const Metric> metric;
  bool metric_by_default = false;
  std::shared_ptr<const Model> model;  ///< of the methods that have none of their own
  SplitSpec search;
  SplitSpec test;
  std::vector<Fold> test_splits;
  SplitNames split_names;
  std::vector<int> parts;  ///< see row_parts()
  Shape shape;
  std::vector<Method> methods;
  Random random{0};
  Random final_random{0};  ///< of the final searches

  /// What the test splits keep together; empty for single rows.
  const std::vector<int>& tested_groups() const {
    return test.rule.shuffles() && !data.copy_groups.empty() ? data.copy_groups : data.groups;
  }
  /// The job on a test split's training rows, or kFinal, still without its method.
  Job job(int split) const;
  /// The same on other rows.
  Job job_on(Rows train, int split) const;
  /// The test splits of these rows, or of the same ones with another target. Throws a KeyError.
  std::vector<Fold> test_splits_of(const Dataset& rows) const {
    return split(test.rule, SplitRows::of(rows, sequence(rows.rows())), random.fork("test splits"));
  }
  /// The error, ending in this data set's name if the study has several.
  KeyError named_in(const KeyError& error) const;
  /// Runs `work`, whose KeyErrors are relative to a key under `cv`.
  void locate_in_cv(const Study& study, const std::string& key, const std::function<void()>& work) const;
};

/// Gives the columns of the study's data set number `dataset` their roles, and settles its metric and split
/// rules. `several` says whether there are others. Throws a UserError.
DataPlan prepare(Data data, const Study& study, int dataset, bool several);

}  // namespace pare
