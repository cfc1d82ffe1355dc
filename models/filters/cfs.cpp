#include <cmath>
#include <limits>
#include <utility>

#include "framework/memory.hpp"
#include "framework/parallel.hpp"
#include "framework/problem.hpp"
#include "framework/products.hpp"
#include "models/kernels/univariate.hpp"

namespace pare {
namespace {

/// The merit of k features is the sum of their correlations with the target, over the root of the sum of
/// their k x k absolute correlations with each other. A feature of several columns is represented by its most
/// relevant.
class CorrelationJudge : public Judge {
 public:
  explicit CorrelationJudge(const Samples& samples)
      : units_(large_matrix(samples.rows(), samples.features())), relevance_(samples.features()) {
    const ExplainedShare share(samples.target());
    parallel_for(samples.features(), [&](int feature) {
      relevance_(feature) = -1;
      for (const int j : samples.layout().columns_of({&feature, 1})) {
        Vector values = samples.column(j);
        const double correlation = std::sqrt(share(values));
        if (correlation <= relevance_(feature)) continue;
        const double origin = values(0);
        values.array() -= origin;
        units_.col(feature) = (values.array() - values.mean()).matrix().normalized();
        relevance_(feature) = correlation;
      }
    });
    constexpr int kMostTabulated = 4000;
    if (samples.features() > std::min(samples.rows(), kMostTabulated)) return;
    table_ = gram(std::exchange(units_, {}));
  }

  double merit(const Subset& subset) const override {
    return ratio(relevance_(Indices(subset)).sum(), overlaps(subset, subset).sum());
  }

  std::vector<double> move_merits(const Subset& parent, Indices features) const override {
    const double relevance = relevance_(Indices(parent)).sum();
    const Vector among_members = overlaps(parent, parent);
    const double redundancy = among_members.sum();
    const bool dropping = contains(parent, features.front());
    const Vector shared = dropping ? among_members(places_in(parent, features)) : overlaps(parent, features);
    const double sign = dropping ? -1 : 1;
    std::vector<double> merits(features.size());
    for (int i = 0; i < size_of(features); ++i) {
      const int j = features[i];
      const double own = table_.size() > 0 ? table_(j, j) : units_.col(j).squaredNorm();
      merits[i] = ratio(relevance + sign * relevance_(j), redundancy + 2 * sign * shared(i) + own);
    }
    return merits;
  }

  int moves_at_once(int /*size*/) const override { return std::numeric_limits<int>::max(); }

 private:
  /// For each of `features`, the sum of its absolute correlations with `members`.
  Vector overlaps(Indices members, Indices features) const {
    constexpr int kTile = 256;
    Vector sums = Vector::Zero(size_of(features));
    parallel_blocks(size_of(features), kTile, [&](Index first, Index count) {
      const Indices some = features.subspan(first, count);
      if (table_.size() > 0) {
        sums.segment(first, count) = table_(members, some).cwiseAbs().colwise().sum();
        return;
      }
      const Matrix own = units_(Eigen::all, some);
      for (int from = 0; from < size_of(members); from += kTile) {
        const Matrix others =
            units_(Eigen::all, members.subspan(from, std::min(kTile, size_of(members) - from)));
        sums.segment(first, count) += cross_product(others, own).cwiseAbs().colwise().sum();
      }
    });
    return sums;
  }

  static double ratio(double relevance, double redundancy) {
    return relevance / std::sqrt(std::max(1.0, redundancy));
  }

  Matrix units_;  ///< of length 1
  Matrix table_;  ///< their correlations, which replace them if those take less room
  Vector relevance_;
};

class Cfs : public Filter {
 public:
  bool judges_subsets() const override { return true; }
  std::unique_ptr<Judge> prepare(const Problem& problem) const override {
    return std::make_unique<CorrelationJudge>(problem.samples());
  }

  /// The merit of a feature by itself.
  Weights filter(const Samples& samples) const override {
    return Registry<Filter>::make("pearson")->filter(samples);
  }
};

const Registration<Filter, Cfs> kCfs(
    {.name = "cfs",
     .summary = "scores whole subsets: features should correlate with the target, and not with each other",
     .source =
         "Hall (2000), Correlation-based feature selection for discrete and numeric class machine learning"});

}  // namespace
}  // namespace pare
