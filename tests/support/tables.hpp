#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "framework/search/job.hpp"
#include "framework/search/problem.hpp"

namespace pare::test {

/// Runs `work` in a context with that many threads.
void with_threads(int threads, const std::function<void()>& work);

/// A metric that lasts.
const Metric& metric_named(std::string_view name);

/// What makes a generated table awkward.
enum class Flaw : std::uint8_t {
  kNone,
  kWide,       ///< more features than rows
  kTall,       ///< far more rows than features
  kCollinear,  ///< a constant column, a twin, a sum of two others, and one that is constant but for one row
  kTied,       ///< three levels in every column, and repeated rows
  kMixed,      ///< categories and missing cells
  kOutlier,    ///< one cell of 99999999
  kOffset,     ///< columns far from zero, and one that jumps by a billion in the last rows
  kNearTwins,  ///< two times in seconds, whose small difference matters
};

inline constexpr std::array kFlaws{Flaw::kNone,  Flaw::kWide,    Flaw::kTall,   Flaw::kCollinear, Flaw::kTied,
                                   Flaw::kMixed, Flaw::kOutlier, Flaw::kOffset, Flaw::kNearTwins};

/// In place of a number of classes.
inline constexpr int kSurvival = -1;

/// Gaussian features x0, x1, ...; the target follows the sum of those in `signal`. With classes, it is that
/// sum cut into so many parts. For survival the time falls as it rises, with ties, and a fifth are censored.
Dataset planted(int rows, int features, const Subset& signal, int classes, std::uint64_t seed,
                double noise = 0.3);
Dataset flawed(Flaw flaw, int classes, std::uint64_t seed);
Dataset dataset_of(const Matrix& x, const std::vector<double>& y, int classes);

Samples samples_of(const Dataset& data, Scale scale = Scale::kStandard, bool balanced = false);
Problem problem_of(const Dataset& data, const std::string& metric, const SplitRule& rule = {},
                   Scale scale = Scale::kStandard, bool balanced = false);

/// A method with free size over all of the data's features.
Method method_of(const Dataset& data, const std::string& strategy, const std::string& model);
/// Runs it on every row, under balanced accuracy, RMSE or concordance.
Trained train(const Dataset& data, const Method& method, std::uint64_t seed = 0);

}  // namespace pare::test
