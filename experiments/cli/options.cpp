#include "experiments/cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/config/data_files.hpp"
#include "experiments/config/data_keys.hpp"
#include "experiments/config/default_experiment.hpp"
#include "experiments/config/yaml.hpp"
#include "experiments/input/paths.hpp"

namespace pare::cli {
namespace {

/// The assignments that `wanted` accepts. Without an experiment file, a key of `data` may leave that word
/// out.
void apply_sets(config::Node& experiment, const Invocation& invocation, bool bare_data_keys,
                const std::function<bool(const std::string&)>& wanted) {
  for (const std::string& assignment : invocation.values("set")) {
    const std::string first = assignment.substr(0, assignment.find_first_of(".="));
    const bool bare = bare_data_keys && std::ranges::contains(config::table_keys(), first);
    if (wanted(assignment)) config::override_key(experiment, bare ? "data." + assignment : assignment);
  }
}

/// The options that stand for keys of `data`.
void apply_layout(config::Node& experiment, const Invocation& invocation) {
  if (invocation.has("transpose")) config::override_key(experiment, "data.transpose=true");
  if (const auto sheet = invocation.value("join"))
    config::override_key(experiment, "data.join.path", config::Node::of(*sheet));
}

bool any_key(const std::string& /*assignment*/) { return true; }

config::Experiment experiment_on_table(const Invocation& invocation, bool spelled_out) {
  const std::vector<std::string> targets = invocation.values("target");
  config::Node experiment = config::Node::empty_map();
  config::override_key(experiment, "data.path", config::Node::of(invocation.operands.front()));
  config::override_key(
      experiment, "data.target",
      targets.size() == 1 ? config::Node::of(targets.front()) : config::Node::list_of(targets));
  if (const auto event = invocation.value("event")) {
    if (targets.size() > 1) throw UserError("--event goes with one --target, the time");
    config::Node survival = config::Node::empty_map();
    survival.put("time", config::Node::of(targets.front()));
    survival.put("event", config::Node::of(*event));
    config::override_key(experiment, "data.target", survival);
  }
  apply_layout(experiment, invocation);
  // Changes to methods, and to the model's parameters, apply to the default ones, which need the data first.
  const auto late = [](const std::string& assignment) {
    return assignment.starts_with("methods") ||
           (assignment.starts_with("model.") && !assignment.starts_with("model.name="));
  };
  apply_sets(experiment, invocation, true, std::not_fn(late));
  const auto amend = [&](config::Node& keys) { apply_sets(keys, invocation, true, late); };
  const bool amended = spelled_out || std::ranges::any_of(invocation.values("set"), late);
  return config::default_experiment(std::move(experiment),
                                    amended ? amend : std::function<void(config::Node&)>());
}

config::Node given_experiment(const Invocation& invocation) {
  const std::filesystem::path path = invocation.operands.front();
  if (invocation.has("event")) throw UserError("--event goes with a table and --target, its time");
  if (input::names_a_table(path))
    throw UserError(fmt::format("{} is a table, so --target must name the column to predict", path.string()));
  config::Node experiment = config::load_yaml(path);
  if (input::is_stream(path) && !experiment.is_map())
    throw UserError(
        "the pipe gave no experiment; if it gave a table, --target must name the column to predict");
  apply_layout(experiment, invocation);
  apply_sets(experiment, invocation, false, any_key);
  return experiment;
}

}  // namespace

config::Experiment experiment_of(const Invocation& invocation, bool spelled_out) {
  return invocation.has("target") ? experiment_on_table(invocation, spelled_out)
                                  : config::read_experiment(given_experiment(invocation));
}

input::ReadOptions read_options_of(const Invocation& invocation) {
  config::Node root = config::Node::empty_map();
  config::override_key(root, "data", config::Node::empty_map());
  apply_layout(root, invocation);
  apply_sets(root, invocation, true, any_key);
  root.allow({"data"});
  const config::Node& data = root.require("data");
  data.allow(config::reading_keys());
  input::ReadOptions options = config::read_options(data);
  options.join = config::read_join(data);
  return options;
}

}  // namespace pare::cli
