#pragma once

#include "experiments/study/outcome.hpp"

namespace pare::report {

/// A recommendation in words. All is empty without one, and for a study of one method, which leaves nothing
/// to choose.
struct Advice {
  std::string headline;
  std::vector<std::string> names;
  std::vector<std::string> sentences;
};

/// Whether advice_of() has anything to say.
bool has_advice(const DataOutcome& outcome);
/// "0.01" or "2%"
std::string tolerance_text(const DataSummary& data);
Advice advice_of(const DataOutcome& outcome);

}  // namespace pare::report
