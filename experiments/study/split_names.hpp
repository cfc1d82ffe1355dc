#pragma once

#include <string>
#include <vector>

#include "experiments/study/split_spec.hpp"

namespace pare {

/// What the test splits are called, if they follow a column or leave out the groups of one.
class SplitNames {
 public:
  SplitNames() = default;
  SplitNames(const SplitSpec& test, const input::Grouping& grouping, const input::Table& table);

  /// Empty if the splits have no names.
  const std::string& column() const { return labels_.name; }
  /// The value that each split holds out. Groups that share a duplicate row leave together, as "a|b".
  std::vector<std::string> of(const std::vector<Fold>& splits) const;

 private:
  Column labels_;
};

}  // namespace pare
