#pragma once

#include "framework/core/random.hpp"
#include "framework/data/target.hpp"

namespace pare::strategies {

/// The standard normal value below which lies that share.
double normal_quantile(double share);

/// A target as bounds on unseen normal responses, which makes every task a linear regression (Albert and
/// Chib, 1993).
struct Response {
  /// A number or a time becomes the normal quantile of its rank. If it is tied or censored, it spans all the
  /// ranks that it may have. Each class but the last has a response that is positive in that class, negative
  /// in later ones, and free in earlier ones.
  static Response of(const Target& target);
  static Response exactly(const Matrix& values) { return {values, values}; }

  /// The mean log slope of expected() by those values, one column for each response: what a likelihood of the
  /// responses must gain per row to become one of the values.
  double log_slope(const Matrix& values) const;
  bool exact() const { return lower == upper; }
  /// The means of standard normal values within the bounds.
  Matrix expected() const;
  /// Normal values within the bounds, with these means and a deviation for each response.
  Matrix draw(const Matrix& means, const RowVector& deviations, Random& random) const;

  Matrix lower;
  Matrix upper;
};

}  // namespace pare::strategies
