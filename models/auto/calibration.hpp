#pragma once

#include "framework/data/target.hpp"

namespace pare::automatic {

/// Turns a classifier's scores, of any kind, into logits: one slope, and an offset for each class. For two
/// classes that is a variant of Platt's (1999) scaling, and for more, temperature scaling with biases. For
/// survival, the slope alone turns risk scores into log hazard ratios.
struct Calibration {
  double slope = 1;  ///< above 0, so that the rows keep their order
  RowVector offsets;

  /// By the likelihood of rows that the scores were not fitted to. The labels are softened as if so many
  /// `errors` more had been made, so that classes which those rows separate do not become certain.
  static Calibration fit(const Matrix& scores, const Target& truth, double errors);

  Matrix logits(const Matrix& scores) const { return (slope * scores).rowwise() + offsets; }
};

}  // namespace pare::automatic
