#include "experiments/config/resolved.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "experiments/config/data_keys.hpp"
#include "experiments/config/method_keys.hpp"
#include "experiments/config/split_keys.hpp"
#include "experiments/config/yaml.hpp"
#include "experiments/input/columns.hpp"
#include "framework/data/feature_groups.hpp"

namespace pare::config {
namespace {

template <class Number>
Node number_node(Number number) {
  return Node::of(fmt::to_string(number));
}

Node resolved_component(const Component& component) {
  if (component.parameters().empty()) return Node::of(component.name());
  Node node = Node::empty_map();
  node.put("name", Node::of(component.name()));
  for (const Parameter& parameter : component.parameters()) {
    const std::string text = text_of(parameter.value);
    const bool list = !component.foreign() && text.starts_with('[');
    node.put(parameter.key, list ? parse_yaml(text, "") : Node::of(text));
  }
  return node;
}

Node resolved_scale(Scale scale) { return Node::of(kScaleNames[static_cast<int>(scale)]); }

void put_model_and_metric(Node& owner, const DataPlan& set) {
  owner.put("model", resolved_component(*set.model));
  owner.put("metric", resolved_component(*set.metric));
}

Node resolved_data(Node node, const DataPlan& set) {
  const std::vector<Column>& targets = set.data.targets;
  node.put("path", Node::of(node.require("path").lasting_location()));
  if (node.find("join") != nullptr) node.put("join", lasting_join(node));
  node.put("name", Node::of(set.name));
  node.put("target",
           targets.size() == 1 ? Node::of(targets[0].name) : Node::list_of(input::names_of(targets)));
  if (set.data.task == Task::kSurvival) {
    Node& target = node.put("target", Node::empty_map());
    target.put("time", Node::of(targets[0].name));
    target.put("event", Node::of(targets[1].name));
    node.put("positive", Node::of(set.reading.event));
  }
  node.put("task", Node::of(name_of(set.data.task)));
  if (targets[0].levels.size() == 2) node.put("positive", Node::of(targets[0].levels[1]));
  return node;
}

/// Every key of a method on one data set, inherited ones too.
Node settings_of(const Method& method, const DataPlan& set) {
  Node node = Node::empty_map();
  node.put("strategy", resolved_component(*method.strategy));
  if (method.scorer) node.put("scorer", resolved_component(*method.scorer));
  Node& sizes = node.put("features", Node::empty_map());
  sizes.put("min", number_node(method.limits.may_be_empty ? 0 : method.limits.min));
  sizes.put("max", number_node(method.limits.max));
  node.put("size_rule", Node::of(kSizeRuleNames[static_cast<int>(method.limits.size_rule)]));
  node.put("keep", Node::list_of(pick(input::names_of(set.data.features),
                                      FeatureGroups(size_of(set.data.features), set.data.feature_groups)
                                          .features_of(method.limits.keep))));
  if (method.extractor) node.put("extract", resolved_component(*method.extractor));
  node.put("model", resolved_component(*method.model));
  node.put("scale", resolved_scale(method.scale));
  Node& steps = node.put("preprocess", {.kind = Node::Kind::kList});
  for (const auto& step : method.preprocessors) steps.children.push_back(resolved_component(*step));
  node.put("class_weight", Node::of(method.balances_classes ? "balanced" : "none"));
  node.put("size_penalty", number_node(method.limits.size_penalty));
  node.put("budget", budget_node(method.budget));
  return node;
}

/// What a method inherits stays with the experiment, and a default that differs between data sets stays
/// unsaid.
Node resolved_method(const Plan& plan, int index) {
  const MethodSpec& given = plan.study.methods[index];
  const DataPlan& first = plan.datasets.front();
  const Method& method = first.methods[index];
  const auto everywhere = [&](const auto& holds) {
    return std::ranges::all_of(plan.datasets,
                               [&](const DataPlan& set) { return holds(set.methods[index], set.shape); });
  };
  Node node = settings_of(method, first);

  const auto drop = [](Node& owner, const std::string& key) {
    std::erase_if(owner.children, [&](const Node& child) { return child.key == key; });
  };
  if (!everywhere([&](const Method& other, const Shape&) { return other.limits.max == method.limits.max; })) {
    drop(*std::ranges::find(node.children, "features", &Node::key), "max");
  }
  if (!given.model) drop(node, "model");
  if (!given.scale) drop(node, "scale");
  if (!given.budget) drop(node, "budget");
  if (method.budget.unlimited() && everywhere([](const Method& other, const Shape& shape) {
        return !other.budget_for(shape.features).unlimited();
      })) {
    node.put("budget", budget_node(method.budget_for(first.shape.features)));
  }
  node.put("runs", number_node(method.runs));
  return node;
}

/// What differs between the data sets, as their date columns may, stays as it was given.
Node resolved_cv(const Plan& plan, const Node& experiment) {
  Node cv = Node::empty_map();
  for (const auto& [key, level] :
       {std::pair("search", &DataPlan::search), std::pair("test", &DataPlan::test)}) {
    const Node first = split_node(plan.datasets.front().*level, experiment);
    const auto agrees = [&, level = level](const DataPlan& set) {
      return to_yaml(split_node(set.*level, experiment)) == to_yaml(first);
    };
    const Node* node =
        std::ranges::all_of(plan.datasets, agrees) ? &first : experiment.require("cv").find(key);
    if (node != nullptr) cv.put(key, *node);
  }
  return cv;
}

}  // namespace

Node budget_node(const Budget& budget) {
  Node node = Node::empty_map();
  if (budget.evaluations) node.put("evaluations", number_node(*budget.evaluations));
  if (budget.seconds) node.put("seconds", number_node(*budget.seconds));
  if (budget.patience) node.put("patience", number_node(*budget.patience));
  return node;
}

std::string text_of(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string resolved_experiment(const Plan& plan, const Node& experiment) {
  const DataPlan& first = plan.datasets.front();
  const std::span<const Node> given = experiment.require("data").items();
  const bool alike =
      std::ranges::all_of(plan.datasets,
                          [&](const DataPlan& set) { return set.metric->name() == first.metric->name(); }) &&
      std::ranges::none_of(given, [](const Node& item) {
        return item.find("model") != nullptr || item.find("metric") != nullptr;
      });
  Node data{.kind = Node::Kind::kList};
  for (int i = 0; i < size_of(given); ++i) {
    data.children.push_back(resolved_data(given[i], plan.datasets[i]));
    if (!alike) put_model_and_metric(data.children.back(), plan.datasets[i]);
  }

  Node root = Node::empty_map();
  root.put("name", Node::of(plan.study.name));
  root.put("data", given.size() == 1 ? data.children.front() : data);
  if (alike) put_model_and_metric(root, first);
  root.put("scale", resolved_scale(plan.study.scale));
  root.put("cv", resolved_cv(plan, experiment));
  root.put("budget", budget_node(plan.study.budget));
  root.put("seed", number_node(plan.study.seed));
  if (plan.study.permutations > 0) root.put("permutations", number_node(plan.study.permutations));
  if (!plan.study.control.empty()) root.put("control", Node::of(plan.study.control));
  if (const Node* tolerance = experiment.find("tolerance")) root.put("tolerance", *tolerance);
  Node& methods = root.put("methods", Node::empty_map());
  for (int i = 0; i < size_of(first.methods); ++i)
    methods.put(first.methods[i].label, resolved_method(plan, i));
  return to_yaml(root);
}

}  // namespace pare::config
