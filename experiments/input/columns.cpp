#include "experiments/input/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "experiments/input/labels.hpp"
#include "experiments/input/level_coder.hpp"
#include "framework/core/error.hpp"
#include "framework/core/wording.hpp"
#include "framework/linalg/sorting.hpp"

namespace pare::input {
namespace {

/// Adding zero turns -0 into 0.
std::string label_of_number(double value) { return fmt::format("{}", value + 0.0); }

void recode(Column& column, const std::vector<int>& new_code) {
  for (double& value : column.values.own()) {
    if (!std::isnan(value)) value = new_code[static_cast<int>(value)];
  }
}

}  // namespace

std::vector<std::string> names_of(std::span<const Column> columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &Column::name);
  return names;
}

std::string numbered_name(int position) { return fmt::format("V{}", position + 1); }

std::vector<char> among(const std::vector<std::string>& wanted, const std::vector<std::string>& names) {
  std::unordered_set<std::string> forms;
  for (const std::string& name : wanted) forms.insert(folded(name));
  std::vector<char> found(names.size());
  for (int j = 0; !forms.empty() && j < size_of(names); ++j)
    found[j] = static_cast<char>(forms.contains(folded(names[j])));
  return found;
}

int ColumnFinder::position(const std::string& name) const {
  for (int j = exact_.empty() ? 0 : size_of(columns_); j < size_of(columns_); ++j)
    exact_.emplace(columns_[j].name, j);
  if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
  for (int j = loose_.empty() ? 0 : size_of(columns_); j < size_of(columns_); ++j) {
    const auto [entry, fresh] = loose_.emplace(folded(columns_[j].name), j);
    if (!fresh) entry->second = -1;
  }
  const auto found = loose_.find(folded(name));
  return found == loose_.end() ? -1 : found->second;
}

std::vector<int> ColumnFinder::range(const std::string& text) const {
  for (auto dots = text.find(".."); dots != std::string::npos && position(text) < 0;
       dots = text.find("..", dots + 1)) {
    const int one = position(text.substr(0, dots));
    const int other = position(text.substr(dots + 2));
    if (one >= 0 && other >= 0)
      return without(sequence(std::max(one, other) + 1), sequence(std::min(one, other)));
  }
  return {};
}

std::vector<int> find_columns(std::span<const Column> columns, const std::string& key,
                              const std::vector<std::string>& names) {
  const ColumnFinder finder(columns);
  std::vector<int> positions;
  for (const std::string& name : names) {
    const std::vector<int> range = finder.range(name);
    std::ranges::copy(range.empty() ? std::vector{finder.position(name)} : range,
                      std::back_inserter(positions));
    if (positions.back() >= 0) continue;
    const std::size_t dots = name.find("..");
    const bool first_found = dots != std::string::npos && finder.position(name.substr(0, dots)) >= 0;
    const std::string unknown = first_found ? name.substr(dots + 2) : name.substr(0, dots);
    throw KeyError(key, fmt::format("cannot be {}; {}", name, suggest(unknown, names_of(columns))));
  }
  return positions;
}

std::vector<double> distinct_values(const Column& column) {
  std::vector<double> values;
  // Most columns that are asked have few values, which a short list catches before any sorting.
  for (const double value : column.values) {
    if (!std::isnan(value) && (values.size() > 16 || std::ranges::find(values, value) == values.end()))
      values.push_back(value);
  }
  std::ranges::copy(sorted(Vector::Map(values.data(), size_of(values))), values.begin());
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

Column column_of_words(std::string name, std::span<const std::string> words) {
  Column column{std::move(name)};
  LevelCoder coder;
  for (const std::string& word : words) column.values.own().push_back(coder.code(word, column));
  return column;
}

Column as_category(Column column) {
  if (column.categorical()) return column;
  const std::vector<double> distinct = distinct_values(column);
  for (const double value : distinct) column.levels.push_back(label_of_number(value));
  for (double& value : column.values.own()) {
    if (!std::isnan(value))
      value = static_cast<double>(std::ranges::lower_bound(distinct, value) - distinct.begin());
  }
  return column;
}

int find_level(const Column& column, const std::string& key, const std::string& label) {
  auto found = std::ranges::find(column.levels, label);
  if (found == column.levels.end()) found = std::ranges::find(column.levels, folded(label), folded);
  const std::string_view digits = std::string_view(label).substr(label.starts_with('+') ? 1 : 0);
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (found == column.levels.end() && error == std::errc{} && end == digits.end()) {
    found = std::ranges::find(column.levels, label_of_number(number));
  }
  if (found == column.levels.end()) {
    throw KeyError(key, fmt::format("must be a value of column {}, got {}; {}", column.name, label,
                                    suggest(label, column.levels)));
  }
  return static_cast<int>(found - column.levels.begin());
}

void reorder_levels(Column& column, Indices order) {
  std::vector<int> new_code(order.size());
  for (int i = 0; i < size_of(order); ++i) new_code[order[i]] = i;
  recode(column, new_code);
  column.levels = pick(column.levels, order);
}

void drop_unused_levels(Column& column) {
  const std::vector<double> used = distinct_values(column);
  std::vector<int> new_code(column.levels.size());
  for (int i = 0; i < size_of(used); ++i) new_code[static_cast<int>(used[i])] = i;
  recode(column, new_code);
  column.levels = pick(column.levels, std::vector<int>(used.begin(), used.end()));
}

void require_complete(const Column& column, const std::string& key, const RowPlaces& places) {
  for (int row = 0; row < size_of(places.numbers); ++row) {
    if (std::isnan(column.values[row])) {
      throw KeyError(key, fmt::format("must have a value in every row, but column {} has none on {}",
                                      column.name, places(row)));
    }
  }
}

void append_cells(Column& column, Column more) {
  if (more.categorical() && !column.categorical()) {
    throw KeyError("", fmt::format("must have numbers in column {}, as the data has, got text", column.name));
  }
  if (column.categorical()) more = as_category(std::move(more));
  const int offset = size_of(column.levels);
  column.levels.insert(column.levels.end(), more.levels.begin(), more.levels.end());
  for (const double value : more.values) column.values.own().push_back(value + offset);
}

}  // namespace pare::input
