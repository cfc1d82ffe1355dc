#pragma once

#include <functional>
#include <span>

#include "models/glm/likelihood.hpp"
#include "models/linear/moments.hpp"

namespace pare::glm {

// Both paths minimise the mean loss plus alpha (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2) for falling
// alphas, each from the solution before it and on the columns that the strong rule of Tibshirani et al.
// (2012) lets in. Every solution is checked against all columns. The kept features are not penalised.

/// Receives each solution, and the share of the deviance that it explains. Returning false ends the path.
using PathVisitor = std::function<bool(linear::LinearMap, double explained)>;

/// The least alpha at which every penalised coefficient is zero.
double largest_alpha(const Samples& samples, double l1_ratio);

/// Half the squared error of one target.
void least_squares_path(const linear::Moments& moments, std::span<const double> alphas, double l1_ratio,
                        const PathVisitor& visit);

/// The logistic or the Cox loss.
void likelihood_path(const Likelihood& data, std::span<const double> alphas, double l1_ratio,
                     const PathVisitor& visit);

}  // namespace pare::glm
