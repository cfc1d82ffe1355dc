#include "models/glm/elastic_model.hpp"

namespace pare::glm {
namespace {

class Lasso : public ElasticModel {
 public:
  explicit Lasso(Parameters& parameters) : ElasticModel(parameters, 1) {}
};

const Registration<Model, Lasso> kLasso(
    {.name = "lasso",
     .summary = "least squares, logistic or Cox regression with an L1 penalty that sets weights to zero",
     .source = "Tibshirani (1996), Regression shrinkage and selection via the lasso"});

}  // namespace
}  // namespace pare::glm
