#pragma once

#include <memory>
#include <span>
#include <vector>

#include "framework/data/encoder.hpp"
#include "framework/model.hpp"

namespace pare {

/// Transforms each row of a spectrum, before any selection.
class Preprocessor : public Component {
 public:
  explicit Preprocessor(Tasks tasks = kAllTasks) : Component(tasks) {}

  /// What it must learn from the training rows, if anything.
  virtual State fit(const Matrix& /*x*/) const { return {}; }
  virtual void transform(Matrix& x, const State& state) const = 0;
};

/// Preprocessors that have been fitted, one after another. Missing cells first take the training median.
struct Preprocessing {
  std::vector<std::shared_ptr<const Preprocessor>> steps;
  std::vector<State> states;
  Encoder inputs;  ///< the columns of the spectrum

  /// Fits on those rows of the features `spectrum`.
  static Preprocessing fit(std::vector<std::shared_ptr<const Preprocessor>> steps,
                           std::span<const Column> features, Indices spectrum, Indices rows);

  /// The columns `wanted` of a table, for those rows alone. The spectrum is read from the columns `spectrum`,
  /// and those of them that are wanted come out transformed.
  std::vector<Column> apply(std::span<const Column> table, Indices wanted, Indices spectrum,
                            Indices rows) const;
};

}  // namespace pare
