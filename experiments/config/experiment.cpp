#include "experiments/config/experiment.hpp"

#include <fmt/format.h>

#include "experiments/config/data_files.hpp"
#include "experiments/config/method_keys.hpp"
#include "experiments/config/resolved.hpp"
#include "experiments/config/split_keys.hpp"
#include "experiments/config/sweep.hpp"

namespace pare::config {

namespace {

class KeyTree final : public StudySource {
 public:
  explicit KeyTree(Node keys) : keys_(std::move(keys)) {}

  UserError located(const KeyError& error, const StudyPart& part) const override {
    // A test table is written as its file.
    if (const Node* file = test_file_of(keys_); file != nullptr && error.key() == "cv.test")
      return file->located(KeyError("", error.rule()));
    const Node& data = part.dataset < 0 ? keys_ : keys_.require("data").items()[part.dataset];
    if (part.method < 0) return data.located(error);
    const Node* methods = keys_.find("methods");
    const Node own =
        methods != nullptr ? methods->children[part.method] : Node{.path = "methods." + part.label};
    // The key may be one that the method inherits.
    const std::string key = error.key().substr(0, error.key().find('.'));
    for (const Node* owner : {&data, &keys_}) {
      if (own.find(key) == nullptr && owner->find(key) != nullptr)
        return owner->located(KeyError(error.key(), fmt::format("{} (method {})", error.rule(), part.label)));
    }
    return own.located(error);
  }

  std::string resolved(const Plan& plan) const override { return resolved_experiment(plan, keys_); }

 private:
  Node keys_;
};

/// It names the default results folder, so it cannot be a path.
std::string read_experiment_name(const Node& experiment) {
  const Node* given = experiment.find("name");
  const std::string name =
      given != nullptr ? given->text() : std::filesystem::path(experiment.file).stem().string();
  const bool usable =
      !name.empty() && name != "." && name != ".." && name.find_first_of({'/', '\0'}) == std::string::npos;
  if (!usable && given != nullptr) given->expected("a name for a folder, without slashes");
  return usable ? name : "experiment";
}

Tolerance read_tolerance(const Node& node) {
  std::string text = node.text();
  const bool share = text.ends_with('%');
  text.erase(text.find_last_not_of("% ") + 1);
  try {
    const double number = parse_real("", text, kPositive);
    return share ? Tolerance{.share = number / 100} : Tolerance{.amount = number};
  } catch (const KeyError&) {
    node.expected("a number above 0, or a share such as 2%");
  }
}

}  // namespace

Study read_study(Node& keys) {
  keys.allow({"data", "methods", "name", "model", "metric", "scale", "cv", "budget", "seed", "runs",
              "control", "tolerance", "preprocess", "class_weight", "permutations"});
  expand_sweeps(keys);
  Study study{.name = read_experiment_name(keys),
              .metric = read_metric(keys),
              .search = read_split(keys, "search"),
              .test = read_split(keys, "test"),
              .source = std::make_shared<KeyTree>(keys)};
  read_inherited_keys(keys, study);
  if (const Node* seed = keys.find("seed")) study.seed = seed->whole({.min = 0});
  if (const Node* shuffles = keys.find("permutations"))
    study.permutations = shuffles->count(kPermutationCounts);
  if (const Node* control = keys.find("control")) study.control = control->text();
  if (const Node* tolerance = keys.find("tolerance")) study.tolerance = read_tolerance(*tolerance);
  if (const Node* methods = keys.find("methods")) {
    if (!methods->is_map() || methods->children.empty())
      methods->expected("a map of labels to methods, such as {swarm: {strategy: pso}}");
    for (const Node& method : methods->children) study.methods.push_back(read_method(method, keys));
  }
  study.check();
  return study;
}

Experiment read_experiment(Node keys) {
  Study study = read_study(keys);
  keys.require("methods");
  std::vector<Data> data = read_data(keys, study);
  return {std::move(keys), std::move(study), std::move(data)};
}

}  // namespace pare::config
