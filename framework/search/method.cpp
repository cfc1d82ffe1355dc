#include "framework/search/method.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "framework/core/parallel.hpp"
#include "framework/core/wording.hpp"
#include "framework/search/validator.hpp"

namespace pare {
namespace {

bool serves(const Scorer& scorer, Needs needs) {
  if (needs == Needs::kMerits) return scorer.traits().scores_subsets;
  if (needs == Needs::kMeritsAndWeights)
    return scorer.traits().scores_subsets && scorer.traits().weighs_jointly;
  if (needs == Needs::kJointWeights) return scorer.traits().weighs_jointly;
  return needs == Needs::kWeights;
}

void check_pairing(const Strategy& strategy, const Scorer& scorer) {
  if (serves(scorer, strategy.needs())) return;
  if (strategy.needs() == Needs::kNothing || strategy.needs() == Needs::kRows) {
    const std::vector<std::string> users =
        Registry<Strategy>::names_where([&](const Strategy& other) { return serves(scorer, other.needs()); });
    throw KeyError("scorer", fmt::format("is of no use to the strategy {}; {} works with {}", strategy.name(),
                                         scorer.name(), fmt::join(users, ", ")));
  }
  std::vector<std::string> fitting = AnyScorer::names();
  std::erase_if(fitting, [&](const auto& name) { return !serves(*AnyScorer(name), strategy.needs()); });
  throw KeyError("scorer",
                 fmt::format("must {} to guide {}, got {}; use one of {}, or give {} the strategy rank",
                             strategy.needs() == Needs::kJointWeights || scorer.traits().scores_subsets
                                 ? "weigh features together"
                                 : "score whole subsets",
                             strategy.name(), scorer.name(), fmt::join(fitting, ", "), scorer.name()));
}

void require_task(const Component& component, Task task) {
  if (component.tasks().contains(task)) return;
  const std::optional<Task> own = component.tasks().only();
  throw KeyError("", fmt::format("must suit {}, got {}{}", name_of(task), component.name(),
                                 own ? fmt::format(", which is for {}{}", name_of(*own),
                                                   own == Task::kSurvival
                                                       ? ", with data.target: {time: COLUMN, event: COLUMN}"
                                                       : "")
                                     : ""));
}

void check_component(const std::string& key, const Component& component, const Shape& shape) {
  try {
    require_task(component, shape.task);
    component.check(shape);
  } catch (const KeyError& error) {
    throw error.under(key);
  }
}

void check_scorer(const std::string& key, const Scorer& scorer, const Shape& shape) {
  if (shape.task == Task::kSurvival && !scorer.tasks().contains(shape.task)) {
    const auto able =
        Registry<Model>::names_where([&](const Model& model) { return model.tasks().contains(shape.task); });
    throw KeyError(
        key, fmt::format("must suit survival, got {}; these do: {}", scorer.name(), fmt::join(able, ", ")));
  }
  if (scorer.tasks().contains(shape.task) && shape.task == Task::kRegression && shape.outputs > 1 &&
      !scorer.traits().several_targets) {
    const auto able =
        Registry<Model>::names_where([](const Model& model) { return model.traits().several_targets; });
    throw KeyError(key, fmt::format("must take {} targets at once, got {}; these do: {}", shape.outputs,
                                    scorer.name(), fmt::join(able, ", ")));
  }
  check_component(key, scorer, shape);
}

void check_row_weights(const std::string& key, const Model* model, const std::string& which) {
  if (model == nullptr || model->traits().row_weights) return;
  const auto able =
      Registry<Model>::names_where([](const Model& other) { return other.traits().row_weights; });
  throw KeyError(
      key, fmt::format("must honour {}, got {}; these do: {}", which, model->name(), fmt::join(able, ", ")));
}

void check_limits(const Limits& limits, int features) {
  if (std::max(limits.min, limits.max) > features) {
    throw KeyError("features", fmt::format("must be at most the {} features there are, got {}", features,
                                           std::max(limits.min, limits.max)));
  }
  if (limits.min > limits.max) {
    throw KeyError("features",
                   fmt::format("must have min at most max, got {} and {}", limits.min, limits.max));
  }
  if (size_of(limits.keep) > limits.max) {
    throw KeyError("keep", fmt::format("must name at most the {} allowed, got {}",
                                       counted(limits.max, "feature"), limits.keep.size()));
  }
}

}  // namespace

void Method::check(const Shape& shape) const {
  check_limits(limits, shape.features);
  Shape selected = shape;
  if (shape.columns == shape.features) selected.columns = std::min(shape.columns, limits.max);
  check_scorer("model", *model, selected);
  if (extractor) check_component("extract", *extractor, selected);
  check_component("strategy", *strategy, shape);
  strategy->check_limits(limits, shape, *scorers().subsets);
  if (scorer) {
    check_pairing(*strategy, *scorer);
    check_scorer("scorer", *scorer, shape);
  }
  if (balances_classes && shape.task != Task::kClassification)
    throw KeyError("class_weight", fmt::format("needs classes, but the task is {}", name_of(shape.task)));
  if (balances_classes || shape.weighted) {
    const std::string which = shape.weighted ? "data.weights" : "class_weight";
    check_row_weights("model", model.get(), which);
    check_row_weights("scorer", scorer.model().get(), which);
  }
  for (const auto& step : preprocessors) {
    Shape spectrum = shape;
    spectrum.columns = shape.data == nullptr ? shape.columns : size_of(shape.data->spectrum);
    check_component("preprocess", *step, spectrum);
  }
  const double needed = strategy->effort(limits, shape.varying).to_allowed_size;
  if (budget.evaluations && static_cast<double>(*budget.evaluations) < needed) {
    throw KeyError("budget.evaluations",
                   fmt::format("must be at least {:.0f} for {} to reach a result of an allowed size, got {}",
                               needed, strategy->name(), *budget.evaluations));
  }
}

Scorers Method::scorers() const {
  Scorers all{scorer_or_model(), scorer, whole_model()};
  if (!scorer) all.subsets = all.sizes;
  if (scorer.model() && extractor) all.subsets = extractor->followed_by(scorer.model());
  return all;
}

Method Method::settled(
    const std::function<std::vector<PreferredModel>(const Model&, const Extractor*)>& preferred) const {
  const auto settle = [&](const std::shared_ptr<const Model>& given, const Extractor* before) {
    std::vector<PreferredModel> models = preferred(*given, before);
    if (models.empty()) return given;
    if (strategy->needs() == Needs::kNothing) return models.back().model;
    while (models.size() > 1 && models.back().features > limits.max) models.pop_back();
    return std::ranges::max(models, {}, &PreferredModel::merit).model;
  };
  Method own = *this;
  own.model = settle(model, extractor.get());
  if (scorer.model()) own.scorer = settle(scorer.model(), nullptr);
  return own;
}

double Method::scratch_bytes(int rows) const {
  return std::max(whole_model()->scratch_bytes(rows), scorer_or_model()->scratch_bytes(rows));
}

Budget Method::budget_for(int features) const {
  const bool needs_one = budget.unlimited() && strategy->effort(limits, features).open_ended;
  return needs_one ? Budget{.evaluations = Budget::kDefaultEvaluations} : budget;
}

double Method::planned_evaluations(const Shape& shape) const {
  const Effort effort = strategy->effort(limits, shape.varying);
  const double wanted = effort.open_ended ? std::numeric_limits<double>::infinity() : effort.evaluations;
  const auto allowed = budget_for(shape.varying).evaluations;
  return allowed ? std::min(wanted, static_cast<double>(*allowed)) : wanted;
}

}  // namespace pare
