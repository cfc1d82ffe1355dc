#pragma once

#include <string>
#include <vector>

#include "experiments/config/node.hpp"
#include "experiments/input/roles.hpp"

namespace pare::config {

/// The keys of `data` that say how its file is read.
const std::vector<std::string>& reading_keys();
/// Those, and the ones that give its columns their roles.
const std::vector<std::string>& table_keys();

/// The path under the `join` of a data set or test split; null if it has none.
const Node* joined_path_of(const Node& owner);
/// That `join`, as a later run in any folder finds it.
Node lasting_join(const Node& owner);

/// Without the table to join, which read_join() opens.
input::ReadOptions read_options(const Node& data);
input::Roles read_roles(const Node& data);

}  // namespace pare::config
