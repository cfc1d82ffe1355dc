#pragma once

#include "experiments/report/prose.hpp"
#include "experiments/report/references.hpp"
#include "experiments/study/outcome.hpp"

namespace pare::report {

/// What each method did, with the variants of a sweep as one, and then what all have in common.
Clauses method_clauses(const DataOutcome& outcome, References& references);

/// A component in prose, with its citation and with the arguments that some variant changed.
std::string component_prose(const std::vector<ComponentUse>& variants, std::string_view role,
                            References& references);

}  // namespace pare::report
