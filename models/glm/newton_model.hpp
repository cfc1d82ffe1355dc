#pragma once

#include "framework/model.hpp"

namespace pare::glm {

/// A generalised linear model with the penalty |coefficients|^2 / 2c. In a search, a subset's fit starts from
/// its parent's.
class NewtonModel : public Model {
 public:
  NewtonModel(Task task, double c)
      : Model({.tasks = task, .row_weights = true, .own_weights = true, .logits = true}), c_(c) {}

  std::unique_ptr<Fitted> fit(const Samples& samples, const Setting& setting) const final;
  std::unique_ptr<Fitted> restore(const State& state) const final;
  std::unique_ptr<Validator> validator(const Problem& problem) const final;

 private:
  double c_;
};

}  // namespace pare::glm
