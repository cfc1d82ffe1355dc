#include <gmock/gmock.h>

#include <cmath>

#include "framework/preprocessor.hpp"

namespace pare::test {
namespace {

Matrix logged(const std::string& name, const Parameters::Arguments& arguments, const Matrix& training,
              Matrix rows) {
  const auto step = Registry<Preprocessor>::make(name, arguments);
  step->transform(rows, step->fit(training));
  return rows;
}

TEST(Logarithms, ClrIsEachPartOverTheGeometricMeanWhateverTheTotal) {
  const Matrix parts{{1, 2, 32}, {0.01, 0.02, 0.32}};
  const Matrix ratios{{0.25, 0.5, 8}, {0.25, 0.5, 8}};
  EXPECT_TRUE(logged("clr", {}, parts, parts).array().exp().isApprox(ratios.array()));
}

TEST(Logarithms, AZeroBecomesHalfTheSmallestValueOfTraining) {
  EXPECT_TRUE(logged("log", {}, Matrix{{0, 8}, {6, 9}}, Matrix{{0, 1}}).isApprox(Matrix{{std::log(3), 0}}));
}

TEST(Logarithms, APseudocountIsAddedToEveryValue) {
  const Matrix x{{0, 3, -0.5}};
  EXPECT_TRUE(
      logged("log", {{"pseudocount", "1"}}, x, x).array().exp().isApprox(Matrix{{1, 4, 0.5}}.array()));
}

TEST(Logarithms, WhatHasNoLogarithmIsRefused) {
  const Matrix training{{1, 2}};
  EXPECT_THROW(logged("clr", {}, training, Matrix{{1, -2}}), UserError);
  EXPECT_THROW(logged("log", {{"pseudocount", "0"}}, training, Matrix{{1, 0}}), UserError);
  const Dataset data{.features = {{"a", {1, 2}, {}}, {"b", {3, -4}, {}}}, .spectrum = {0, 1}};
  const auto check = [&] { Registry<Preprocessor>::make("log")->check({.columns = 2, .data = &data}); };
  EXPECT_THAT(check, testing::ThrowsMessage<KeyError>(testing::HasSubstr("-4, which column b has")));
}

}  // namespace
}  // namespace pare::test
