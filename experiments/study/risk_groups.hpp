#pragma once

#include "experiments/study/outcome.hpp"

namespace pare {

/// The estimate of Kaplan and Meier (1958) for some rows.
struct SurvivalCurve {
  /// What holds from this time to the next step's.
  struct Step {
    double time = 0;
    double survival = 1;
    int at_risk = 0;  ///< the rows that are followed beyond it
  };

  std::string name;
  int rows = 0;
  int events = 0;
  std::vector<Step> steps;  ///< from time 0 to the last row's; at most about 200 of them
};

/// The curves of the rows with a low, a middle and a high held-out risk, of those that have any: the thirds
/// of the test split in which each row is first held out, in the first run. `size` is as in Recommendation.
std::vector<SurvivalCurve> risk_groups(const DataSummary& data, const MethodOutcome& method, int size = 0);

}  // namespace pare
