#include "experiments/study/split_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>
#include <set>

#include "experiments/input/columns.hpp"

namespace pare {

SplitNames::SplitNames(const SplitSpec& test, const input::Grouping& grouping, const input::Table& table) {
  const bool by_group = test.rule.kind == SplitRule::Kind::kLeaveOneOut;
  const std::optional<std::string>& name = by_group ? grouping.column : test.column;
  if (!name) return;
  labels_ = input::as_category(table.columns[input::find_columns(table.columns, "column", {*name}).front()]);
  if (by_group) pattern_ = grouping.pattern;
}

std::vector<std::string> SplitNames::of(const std::vector<Fold>& splits) const {
  constexpr std::size_t kLongestSearched = 1000;
  if (!labels_.categorical()) return {};
  const std::regex finder(pattern_.value_or(""));
  std::vector<std::string> names;
  for (const Fold& split : splits) {
    std::set<std::string> held;
    for (const int row : split.validation) {
      const std::string label =
          labels_.levels[static_cast<int>(labels_.values[row])].substr(0, kLongestSearched);
      std::smatch match;
      held.insert(pattern_ && std::regex_search(label, match, finder) ? match.str(match.size() > 1 ? 1 : 0)
                                                                      : label);
    }
    names.push_back(fmt::to_string(fmt::join(held, "|")));
  }
  return names;
}

}  // namespace pare
