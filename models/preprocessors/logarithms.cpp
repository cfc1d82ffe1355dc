#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/preprocessor.hpp"

namespace pare::preprocessors {
namespace {

class Logarithm : public Preprocessor {
 public:
  explicit Logarithm(Parameters& p)
      : pseudocount_(p.real_or_auto("pseudocount", kAuto, {.min = 0},
                                    "added to every value; auto adds nothing, and replaces each zero by half "
                                    "the smallest positive value of the training rows")) {}

  void check(const Shape& shape) const override {
    if (shape.columns < 1) throw KeyError("", name() + " needs a column of numbers");
    if (shape.data == nullptr) return;
    for (const int j : shape.data->spectrum) {
      const Column& column = shape.data->features[j];
      const double* cell = std::ranges::find_if(column.values, [&](double value) { return refuses(value); });
      if (cell == column.values.end()) continue;
      throw KeyError("", fmt::format("{}, which column {} has; unless the values are logarithms already, "
                                     "leave the column out of data.spectrum, or "
                                     "give a pseudocount above {}",
                                     refusal(*cell), column.name, std::abs(*cell)));
    }
  }

  State fit(const Matrix& x) const override {
    if (pseudocount_) return {};
    const double least = (x.array() > 0).select(x.array(), HUGE_VAL).minCoeff();
    return {{"zero", Matrix::Constant(1, 1, std::isinf(least) ? 1 : least / 2)}};
  }

  void transform(Matrix& x, const State& state) const override {
    const double zero = pseudocount_ ? *pseudocount_ : state.at("zero")(0);
    for (double& value : x.reshaped()) {
      if (refuses(value)) throw UserError("preprocess " + refusal(value));
      value = std::log(value == 0 ? zero : value + pseudocount_.value_or(0));
    }
  }

 private:
  bool refuses(double value) const { return pseudocount_ ? value + *pseudocount_ <= 0 : value < 0; }
  std::string refusal(double value) const {
    return fmt::format("{} cannot take the logarithm of {}", name(), value);
  }

  std::optional<double> pseudocount_;
};

class CentredLogRatio : public Logarithm {
 public:
  using Logarithm::Logarithm;

  void check(const Shape& shape) const override {
    if (shape.columns < 2) throw KeyError("", "clr needs a composition of two or more columns");
    Logarithm::check(shape);
  }

  void transform(Matrix& x, const State& state) const override {
    Logarithm::transform(x, state);
    x.colwise() -= Vector(x.rowwise().mean());
  }
};

const Registration<Preprocessor, Logarithm> kLogarithm(
    {.name = "log", .summary = "the natural logarithm of each value, for counts and intensities"});

const Registration<Preprocessor, CentredLogRatio> kCentredLogRatio(
    {.name = "clr",
     .summary = "centred log-ratio: the logarithm of each part over the geometric mean of its row",
     .source = "Aitchison (1982), The statistical analysis of compositional data"});

}  // namespace
}  // namespace pare::preprocessors
