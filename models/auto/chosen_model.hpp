#pragma once

#include "framework/model.hpp"

namespace pare::automatic {

/// A model of the registry, by what makes it again.
struct Contender {
  std::string name;
  Parameters::Arguments arguments;
};

/// That model with calibrated logits for classes, and risks for survival. Its stored fits say which model
/// they are.
std::shared_ptr<const Model> chosen_model(Contender contender, Task task);
std::unique_ptr<Fitted> restore_chosen(const State& state);

/// For a caller that has no folds: up to five shuffled ones, under the log loss or the squared error.
Problem problem_on(const Samples& samples);

}  // namespace pare::automatic
