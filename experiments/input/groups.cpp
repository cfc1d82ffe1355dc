#include "experiments/input/groups.hpp"

#include <fmt/format.h>

#include <regex>

#include "experiments/input/columns.hpp"
#include "framework/core/error.hpp"

namespace pare::input {
namespace {

std::regex compiled(const std::string& pattern) {
  try {
    return std::regex(pattern);
  } catch (const std::regex_error& error) {
    throw KeyError("groups.pattern",
                   fmt::format("must be a regular expression, got {}: {}", pattern, error.what()));
  }
}

}  // namespace

std::vector<int> Grouping::groups_of(const Table& table, const std::vector<int>& numbers) const {
  if (column) {
    const Column labels = labels_of(table);
    return {labels.values.begin(), labels.values.end()};
  }
  std::vector<int> groups;
  for (int i = 0; every > 0 && i < table.rows(); ++i) groups.push_back(numbers[i] / every);
  return groups;
}

Column Grouping::labels_of(const Table& table) const {
  Column labels = as_category(table.columns[find_columns(table.columns, "groups", {*column}).front()]);
  table.require_sound(labels.name);
  require_complete(labels, "groups", table.places());
  if (!pattern) return labels;

  constexpr std::size_t kLongestSearched = 1000;  // the matcher recurses on each character
  const std::regex finder = compiled(*pattern);
  std::vector<std::string> found;
  for (int i = 0; i < table.rows(); ++i) {
    const std::string label = labels.levels[static_cast<int>(labels.values[i])].substr(0, kLongestSearched);
    std::smatch match;
    if (!std::regex_search(label, match, finder))
      throw KeyError("groups.pattern",
                     fmt::format("must match every row, but misses {} on {}", label, table.places()(i)));
    found.push_back(match.str(match.size() > 1 ? 1 : 0));
  }
  return column_of_words(labels.name, found);
}

}  // namespace pare::input
