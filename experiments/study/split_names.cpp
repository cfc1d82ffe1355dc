#include "experiments/study/split_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "experiments/input/columns.hpp"

namespace pare {

SplitNames::SplitNames(const SplitSpec& test, const input::Grouping& grouping, const input::Table& table) {
  if (test.rule.kind == SplitRule::Kind::kLeaveOneOut) {
    if (grouping.column) labels_ = grouping.labels_of(table);
  } else if (test.column) {
    labels_ = input::as_category(
        table.columns[input::find_columns(table.columns, "column", {*test.column}).front()]);
  }
}

std::vector<std::string> SplitNames::of(const std::vector<Fold>& splits) const {
  if (!labels_.categorical()) return {};
  std::vector<std::string> names;
  for (const Fold& split : splits) {
    std::set<std::string> held;
    for (const int row : split.validation) held.insert(labels_.levels[static_cast<int>(labels_.values[row])]);
    names.push_back(fmt::to_string(fmt::join(held, "|")));
  }
  return names;
}

}  // namespace pare
