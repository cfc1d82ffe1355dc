#include "models/linear/normal_equations.hpp"

namespace pare::linear {
namespace {

class LeastSquares : public EquationModel {
 public:
  LeastSquares() : EquationModel({.tasks = kAllTasks, .several_targets = true, .walks_by_updates = true}) {}

  Equations equations(const ColumnMoments& margins, const Setting& /*setting*/) const override {
    return ridge_equations(margins, 0);
  }
};

const Registration<Model, LeastSquares> kLeastSquares(
    {.name = "linear",
     .summary = "least squares, of least norm where singular; classes are regressed as indicators"});

}  // namespace
}  // namespace pare::linear
