#include <iostream>

#include "experiments/cli/options.hpp"
#include "experiments/config/data_keys.hpp"
#include "experiments/config/default_experiment.hpp"
#include "experiments/config/yaml.hpp"
#include "experiments/input/paths.hpp"
#include "experiments/study/plan.hpp"

namespace pare::cli {
namespace {

void print_default_experiment(const Invocation& invocation) {
  if (!invocation.has("target")) throw UserError("pare init needs --target COLUMN, the column to predict");
  auto [keys, study, data] = experiment_of(invocation, true);
  config::override_key(keys, "data.path",
                       config::Node::of(input::lasting_path(invocation.operands.front()).string()));
  if (const config::Node& given = keys.require("data"); given.find("join") != nullptr)
    config::override_key(keys, "data.join", config::lasting_join(given));
  std::cout << config::commented_yaml(std::move(keys), make_plan(std::move(data), study));
}

}  // namespace

Command init_command() {
  return {"init",
          {"DATA"},
          "print the default experiment for a table, as commented YAML",
          {target_option(), event_option(), transpose_option(), join_option(), set_option()},
          print_default_experiment};
}

}  // namespace pare::cli
