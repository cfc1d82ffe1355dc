#include "experiments/config/method_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace pare::config {

namespace {

/// `name`, `{name: ..., parameter: ...}`, or the component itself.
template <class Chosen>
Chosen read_component(const Node& node) {
  using Object = std::conditional_t<std::is_same_v<Chosen, AnyScorer>, Choice<Model>, Chosen>;
  if (const auto* object = std::any_cast<Object>(&node.object)) return Chosen(*object);
  if (!node.is_map() && node.scalar.empty()) node.expected("a name, or a map of a name and parameters");
  const std::string& name = node.is_map() ? node.require("name").text() : node.text();
  Parameters::Arguments arguments;
  for (const Node& child : node.children) {
    if (child.key == "name" || (child.key == "class_weight" && node.key == "model")) continue;
    const std::string items = fmt::to_string(fmt::join(child.texts(), ", "));
    arguments[child.key] = child.children.size() > 1 ? "[" + items + "]" : items;
  }
  return node.locate([&] { return Chosen(name, std::move(arguments)); });
}

/// What `read` makes of a key's value; nothing without the key.
template <class Read>
auto read_key(const Node& owner, const std::string& key, const Read& read) {
  const Node* node = owner.find(key);
  return node == nullptr ? std::nullopt : std::optional(read(*node));
}

template <class Chosen>
Chosen component_at(const Node& owner, const std::string& key) {
  return read_key(owner, key, read_component<Chosen>).value_or(Chosen());
}

Sizes read_sizes(const Node& node) {
  if (node.kind == Node::Kind::kScalar) return {.exactly = node.count()};
  if (!node.is_map()) node.expected("a number, or a map such as {min: 2, max: 30}");
  node.allow({"min", "max"});
  Sizes sizes;
  if (const Node* min = node.find("min")) sizes.min = min->count({.min = 0});
  if (const Node* max = node.find("max")) sizes.max = max->count();
  return sizes;
}

Scale read_scale(const Node& node) { return node.enumerator<Scale>(kScaleNames); }

int read_runs(const Node& node) { return node.count(kRunCounts); }

Budget read_budget(const Node& node) {
  node.allow({"evaluations", "seconds", "patience"});
  Budget budget;
  if (const Node* evaluations = node.find("evaluations")) budget.evaluations = evaluations->whole(kCounts);
  if (const Node* seconds = node.find("seconds")) budget.seconds = seconds->real(kPositive);
  if (const Node* patience = node.find("patience")) budget.patience = patience->whole(kCounts);
  return budget;
}

std::vector<Choice<Preprocessor>> read_steps(const Node& node) {
  std::vector<Choice<Preprocessor>> steps;
  if (!node.is("none"))
    std::ranges::transform(node.items(), std::back_inserter(steps), read_component<Choice<Preprocessor>>);
  return steps;
}

/// From the first of these that has it. It may also stand among a model's parameters, where scikit-learn has
/// it.
bool read_class_weight(std::initializer_list<const Node*> owners) {
  for (const Node* owner : owners) {
    const Node* node = owner == nullptr ? nullptr : owner->find("class_weight");
    if (node != nullptr) return node->choice({"none", "balanced"}) == "balanced";
  }
  return false;
}

/// Tells where a strategy's parameter belongs, if one stands beside the strategy's name.
void reject_stray_parameters(const Node& method) {
  const Node* strategy = method.is_map() ? method.find("strategy") : nullptr;
  if (strategy == nullptr || !Registry<Strategy>::entries().contains(strategy->scalar)) return;
  const auto plain = Registry<Strategy>::make(strategy->scalar);
  for (const Parameter& parameter : plain->parameters()) {
    const Node* stray = method.find(parameter.key);
    if (stray != nullptr && !std::ranges::contains(method_keys(), parameter.key))
      stray->fail(fmt::format("is a parameter of the strategy; write strategy: {{name: {}, {}: ...}}",
                              plain->name(), parameter.key));
  }
}

}  // namespace

const std::vector<std::string>& method_keys() {
  static const std::vector<std::string> kKeys{
      "strategy",   "scorer", "features",     "size_rule", "size_penalty", "keep", "extract",
      "preprocess", "model",  "class_weight", "scale",     "budget",       "runs", "sweep"};
  return kKeys;
}

MethodSpec read_method(const Node& method, const Node& experiment) {
  reject_stray_parameters(method);
  method.allow(method_keys());
  const Node* own_model = method.find("model");
  MethodSpec spec{
      .label = method.key,
      .strategy = component_at<Choice<Strategy>>(method, "strategy"),
      .scorer = component_at<AnyScorer>(method, "scorer"),
      .features = read_key(method, "features", read_sizes).value_or(Sizes()),
      .extract = component_at<Choice<Extractor>>(method, "extract"),
      .model = read_model(method),
      .preprocess = read_key(method, "preprocess", read_steps),
      .balance_classes = read_class_weight(
          {own_model, &method, own_model != nullptr ? nullptr : experiment.find("model"), &experiment}),
      .scale = read_key(method, "scale", read_scale),
      .budget = read_key(method, "budget", read_budget),
      .runs = read_key(method, "runs", read_runs)};
  if (const Node* rule = method.find("size_rule"))
    spec.size_rule = rule->enumerator<SizeRule>(kSizeRuleNames);
  if (const Node* penalty = method.find("size_penalty")) spec.size_penalty = penalty->real(kSizePenalties);
  if (const Node* keep = method.find("keep")) spec.keep = keep->texts();
  return spec;
}

void read_inherited_keys(const Node& experiment, Study& study) {
  study.model = read_model(experiment);
  study.preprocess = read_key(experiment, "preprocess", read_steps).value_or(study.preprocess);
  study.balance_classes = read_class_weight({experiment.find("model"), &experiment});
  study.scale = read_key(experiment, "scale", read_scale).value_or(study.scale);
  study.budget = read_key(experiment, "budget", read_budget).value_or(study.budget);
  study.runs = read_key(experiment, "runs", read_runs).value_or(study.runs);
}

Choice<Model> read_model(const Node& owner) { return component_at<Choice<Model>>(owner, "model"); }

Choice<Metric> read_metric(const Node& owner) { return component_at<Choice<Metric>>(owner, "metric"); }

}  // namespace pare::config
