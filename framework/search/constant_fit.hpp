#pragma once

#include "framework/model.hpp"

namespace pare {

/// The fit to no features, which predicts the same for every row.
class ConstantFit : public Fitted {
 public:
  /// From the mean or the shares of the classes.
  ConstantFit(const RowVector& values, Output output)
      : constant_(output == Output::kLogits ? RowVector(values.array().max(1e-15).log()) : values),
        output_(output) {}
  explicit ConstantFit(const State& state)
      : constant_(state.at("constant")),
        output_(state.at("logits")(0) != 0 ? Output::kLogits : Output::kValues) {}

  Output output() const { return output_; }

  Matrix predict(const Matrix& x) const override { return constant_.replicate(x.rows(), 1); }
  State save() const override {
    return {{"constant", constant_}, {"logits", Matrix::Constant(1, 1, output_ == Output::kLogits ? 1 : 0)}};
  }

 private:
  RowVector constant_;
  Output output_;
};

}  // namespace pare
