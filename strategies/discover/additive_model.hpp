#pragma once

#include "framework/search/problem.hpp"
#include "strategies/discover/response.hpp"
#include "strategies/discover/shapes.hpp"

namespace pare::strategies {

/// A problem as a regression on terms with independent errors, from which the kept features have been taken
/// out.
///
/// Rows of a group are not independent. If the target differs mostly between the groups, each group's mean
/// becomes a row. Otherwise rows are compared within their groups only.
class AdditiveModel {
 public:
  /// On which scale the effects of the features add up. Only a numeric target has one of its own.
  enum class Scale : std::uint8_t { kRanks, kOwn };

  AdditiveModel(const Problem& problem, Scale scale);

  const Response& response() const { return response_; }
  /// Those of length 1, or zero if nothing is left of them.
  Terms terms_of(Indices features) const;
  /// Orthonormal columns for the intercept and the kept features.
  const Matrix& covariates() const { return covariates_; }
  /// What those leave of some columns.
  Matrix adjusted(Matrix columns) const;
  /// Makes the likelihoods of the two scales comparable.
  double log_jacobian() const { return log_jacobian_; }
  /// The rows less what has been taken out.
  int freedom() const { return freedom_; }
  /// An order of the rows that is as likely as theirs if no feature matters.
  Rows shuffled_rows(Random random) const;

 private:
  enum class Compared : std::uint8_t { kRows, kGroups, kWithinGroups };

  Matrix contrasts(Matrix columns) const;

  Shapes shapes_;
  std::vector<Rows> groups_;
  Compared compared_ = Compared::kRows;
  Response response_;
  Matrix covariates_;
  int freedom_ = 0;
  double log_jacobian_ = 0;
};

}  // namespace pare::strategies
