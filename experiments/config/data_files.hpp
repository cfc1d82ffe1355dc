#pragma once

#include "experiments/config/node.hpp"
#include "experiments/study/study.hpp"

namespace pare::config {

/// The table under the `join` of a data set or test split; null if it has none.
std::shared_ptr<const input::Join> read_join(const Node& owner);

/// Reads each item of the experiment's `data`, with its table and any test file. Throws a UserError.
std::vector<Data> read_data(const Node& experiment, const Study& study);

}  // namespace pare::config
