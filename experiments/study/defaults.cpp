#include "experiments/study/defaults.hpp"

#include <algorithm>

namespace pare {

namespace {

struct TaskDefaults {
  const char* model;
  const char* metric;
  const char* fallback_metric;
};

TaskDefaults defaults_of(Task task) {
  switch (task) {
    case Task::kClassification:
      return {"knn", "roc_auc", "balanced_accuracy"};
    case Task::kRegression:
      return {"ridge", "rmse", nullptr};
    case Task::kSurvival:
      return {"cox", "concordance", nullptr};
  }
  throw UserError("the task is not a known one");
}

/// The cheapest first, so that a run that is stopped has an answer. To spare a model that may be slow, the
/// searches that score many subsets do so with a linear one, and the others score few sizes, unless the study
/// has a budget.
std::vector<MethodSpec> default_methods(const Shape& shape, bool spares_model, bool has_budget) {
  const bool classes = shape.task == Task::kClassification;
  const double cells = 1.0 * shape.rows * shape.columns;
  const double fits = classes && shape.outputs > 2 ? shape.outputs : 1;
  const bool huge = cells * fits > 2e7;
  const Sizes most{.max = std::min(shape.features, huge ? 20 : 100)};
  const AnyScorer linear = spares_model ? AnyScorer(classes ? "ridge" : "linear") : AnyScorer();
  const auto at_most = [&](int evaluations) {
    return spares_model && !has_budget ? std::optional(Budget{.evaluations = evaluations}) : std::nullopt;
  };
  std::vector<MethodSpec> methods{{.label = "all-features", .strategy = "all"}};
  if (!huge)
    methods.push_back({.label = "filter",
                       .strategy = "rank",
                       .scorer = shape.task == Task::kSurvival ? "cox_score" : "anova_f",
                       .features = most,
                       .budget = at_most(6)});
  // The lasso and boosting take one response, and the lasso's path costs many passes over the table for each
  // class.
  if (shape.task == Task::kRegression ? shape.outputs == 1 && !huge : cells * fits * fits <= 4e6)
    methods.push_back({.label = "lasso", .strategy = "embedded", .scorer = "lasso", .features = most});
  if ((classes || shape.outputs == 1) && (shape.rows + 1000.0) * shape.columns * fits <= 1.2e7)
    methods.push_back({.label = "boosting", .strategy = "embedded", .scorer = "boosting", .features = most});
  if (!huge)
    methods.push_back({.label = "forward",
                       .strategy = "forward",
                       .scorer = linear,
                       .features = {.max = std::min(shape.features, cells > 1e6 ? 15 : 30)}});
  if (cells <= 1e5 && shape.rows <= 1000)
    methods.push_back({.label = "genetic",
                       .strategy = "ga",
                       .scorer = linear,
                       .features = spares_model ? most : Sizes(),
                       .budget = Budget{.evaluations = 1000}});
  methods.push_back({.label = "auto", .strategy = "auto", .features = most, .budget = at_most(24)});
  return methods;
}

}  // namespace

Choice<Metric> default_metric(Task task) { return defaults_of(task).metric; }

Choice<Metric> fallback_metric(Task task) {
  const char* name = defaults_of(task).fallback_metric;
  return name == nullptr ? Choice<Metric>() : name;
}

Choice<Model> default_model(Task task) { return defaults_of(task).model; }

void add_default_comparison(Study& study, DataPlan& set) {
  const Shape& shape = set.shape;
  const double cells = 1.0 * shape.rows * shape.columns;
  study.methods =
      default_methods(shape, !set.model || set.model->name() == "auto", !study.budget.unlimited());
  if (!set.model) {
    set.model = study.model = "auto";
    if (set.metric_by_default && shape.task == Task::kClassification && shape.outputs > 2) {
      set.metric = study.metric = "log_loss";
      set.metric_by_default = false;
    }
  }

  const int units = SplitRows::of(set.data, sequence(shape.rows)).shuffled_units();
  const int folds = std::clamp(units, 2, 5);
  const double work = cells * (shape.outputs > 2 ? shape.outputs : 1);
  const int repeats = shape.rows <= 300 && work <= 3e5 ? 3 : shape.rows <= 1000 && work <= 5e5 ? 2 : 1;
  // One holdout of many rows is precise enough.
  const bool plenty = units >= 50'000;
  if (!study.search && !set.search.follows_test)
    study.search = set.search =
        plenty ? SplitSpec::holdout(0.2) : SplitSpec::folds(std::clamp(units * (folds - 1) / folds, 2, 5));
  if (!study.test && !set.test.table)
    study.test = set.test = plenty ? SplitSpec::holdout(0.2) : SplitSpec::folds(folds, repeats);
}

}  // namespace pare
