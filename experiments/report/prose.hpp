#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "experiments/study/protocol.hpp"

namespace pare::report {

/// Sentences without their capital and their full stop.
using Clauses = std::vector<std::string>;

/// "a, b and c". Of very many, the first few and how many more.
std::string in_series(std::vector<std::string> items, std::string_view conjunction = "and");
/// Each in quotation marks, as a series.
std::string quoted_series(std::vector<std::string> names);

/// What a paper would call a component: "a random forest". One that has no such name is "the `role` NAME".
std::string prose_name(const ComponentUse& use, std::string_view role);

}  // namespace pare::report
