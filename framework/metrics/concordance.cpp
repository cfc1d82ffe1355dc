#include "framework/linalg/sorting.hpp"
#include "framework/metrics/formula.hpp"

namespace pare::metrics {
namespace {

/// Sums of the weights at the ranks below any one, as weights are added (Fenwick, 1994).
class RankSums {
 public:
  explicit RankSums(int ranks) : sums_(ranks + 1) {}

  void add(int rank, double weight) {
    for (auto i = static_cast<unsigned>(rank + 1); i < sums_.size(); i += i & -i) sums_[i] += weight;
  }
  double below(int rank) const {
    double sum = 0;
    for (auto i = static_cast<unsigned>(rank); i > 0; i &= i - 1) sum += sums_[i];
    return sum;
  }

 private:
  std::vector<double> sums_;
};

/// An event is compared with each row that outlasts it, which one that is censored at its time does.
double concordance(const Target& truth, const Matrix& predictions, Output /*output*/) {
  const int rows = truth.rows();
  const std::vector<int> by_risk = rising_order(predictions.col(0));
  std::vector<int> ranks(rows);
  for (int i = 1; i < rows; ++i)
    ranks[by_risk[i]] = predictions(by_risk[i]) == predictions(by_risk[i - 1]) ? ranks[by_risk[i - 1]] : i;

  const std::vector<int> latest_first = rising_order(-truth.times);
  RankSums outlasting(rows);
  double concordant = 0;
  double comparable = 0;
  for (int first = 0, end = 0; first < rows; first = end) {
    while (end < rows && truth.times(latest_first[end]) == truth.times(latest_first[first])) ++end;
    const auto for_those = [&](double event, const auto& body) {
      for (const int row : Indices(latest_first).subspan(first, end - first)) {
        if (truth.events(row) == event) body(ranks[row], truth.weight(row));
      }
    };
    const auto add = [&](int rank, double weight) { outlasting.add(rank, weight); };
    for_those(0, add);
    for_those(1, [&](int rank, double weight) {
      concordant += weight * (outlasting.below(rank) + outlasting.below(rank + 1)) / 2;
      comparable += weight * outlasting.below(rows);
    });
    for_those(1, add);
  }
  return comparable > 0 ? concordant / comparable : kUndefined;
}

constexpr MetricTraits kOfRisks{.tasks = Task::kSurvival, .reads = MetricTraits::Reads::kRanks};

const Registration<Metric, Formula<concordance, kOfRisks>> kConcordance(
    {.name = "concordance",
     .summary = "Harrell's C: the share of comparable pairs in which the earlier event has the higher risk",
     .source = "Harrell, Califf, Pryor, Lee and Rosati (1982), Evaluating the yield of medical tests"});

}  // namespace
}  // namespace pare::metrics
