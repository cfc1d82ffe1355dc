#include <cmath>

#include "framework/linalg/sorting.hpp"
#include "models/filters/univariate.hpp"

namespace pare::filters {
namespace {

class Spearman : public LinearFilter {
 public:
  Weights filter(const Samples& samples) const override {
    Target ranked = samples.target();
    const Vector weights = ranked.training_weights();
    const auto ranks = [&](int j) { return mid_ranks(samples.column(j), weights); };
    for (int t = 0; !ranked.classification() && t < ranked.outputs(); ++t)
      ranked.values.col(t) = mid_ranks(ranked.values.col(t), weights);
    const ExplainedShare share(ranked, Residuals(samples, ranks));
    return weigh_by_columns(samples, [&](int j) { return std::sqrt(share(ranks(j))); });
  }
};

const Registration<Filter, Spearman> kSpearman(
    {.name = "spearman",
     .summary =
         "absolute rank correlation with the target; the correlation ratio of ranks beyond two classes",
     .source = "Spearman (1904), The proof and measurement of association between two things"});

}  // namespace
}  // namespace pare::filters
