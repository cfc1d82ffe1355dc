#pragma once

#include "models/glm/likelihood.hpp"

namespace pare::glm {

/// Minimises the loss plus |coefficients|^2 / 2c by Newton's method, from `start`. Intercepts are not
/// penalised.
Matrix newton_fit(const Likelihood& data, double c, Matrix start);

}  // namespace pare::glm
