#include "models/glm/newton_model.hpp"

namespace pare::glm {
namespace {

class Logistic : public NewtonModel {
 public:
  explicit Logistic(Parameters& p)
      : NewtonModel(Task::kClassification, p.real("c", 1, kPositive, "inverse strength of the L2 penalty")) {}
};

const Registration<Model, Logistic> kLogistic(
    {.name = "logistic",
     .summary = "logistic regression with an L2 penalty; multinomial beyond two classes",
     .source = "le Cessie and van Houwelingen (1992), Ridge estimators in logistic regression"});

}  // namespace
}  // namespace pare::glm
