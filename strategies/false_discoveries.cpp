#include "strategies/false_discoveries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/scope.hpp"
#include "strategies/ranking.hpp"

namespace pare::strategies {

FalseDiscoveryControl::FalseDiscoveryControl(Parameters& parameters, Needs needs)
    : Strategy({.needs = needs, .tests = true}),
      fdr_(parameters.real(
          "fdr", 0.1, {.min = 0.001, .max = 0.5},
          "the false discovery rate: the expected share of the selected features that are noise")) {}

Subset FalseDiscoveryControl::run(Search& search) const {
  return settle_size(search, [&](int fold) {
    Tested tested = search.free().empty() ? Tested{Weights(search.features()), Weights(search.features(), 1)}
                                          : test(search, fold);
    const auto passed = static_cast<int>(
        std::ranges::count_if(search.free(), [&](int j) { return tested.q_values[j] <= fdr_; }));
    const Cutoff cutoff{ranked(search, tested.weights), passed};
    if (fold != kAllRows) return cutoff;
    if (size_of(search.limits().keep) + passed < search.limits().fewest())
      add_note(
          "the least size asks for features that did not pass, so the false discovery rate does not hold");
    search.report(std::move(tested.weights), {.q_values = std::move(tested.q_values), .fdr = fdr_});
    return cutoff;
  });
}

}  // namespace pare::strategies
