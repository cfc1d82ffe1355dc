#include <algorithm>

#include "models/glm/newton_model.hpp"

namespace pare::glm {
namespace {

class Cox : public NewtonModel {
 public:
  explicit Cox(Parameters& p)
      : NewtonModel(Task::kSurvival, 1 / std::max(kLeastPenalty, p.real("alpha", 1, {.min = 0},
                                                                        "strength of the L2 penalty"))) {}

 private:
  /// Keeps a fit finite where columns are collinear, or order the events perfectly.
  static constexpr double kLeastPenalty = 1e-7;
};

const Registration<Model, Cox> kCox(
    {.name = "cox",
     .summary = "proportional hazards regression with an L2 penalty, and Efron's rule for tied times",
     .source = "Cox (1972), Regression models and life-tables"});

}  // namespace
}  // namespace pare::glm
