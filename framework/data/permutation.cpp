#include "framework/data/permutation.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>

namespace pare {
namespace {

int rows_in(const std::vector<Rows>& groups) {
  return static_cast<int>(std::ranges::distance(groups | std::views::join));
}

}  // namespace

std::vector<Rows> rows_by_group(Indices groups, int rows) {
  std::vector<Rows> members;
  std::unordered_map<int, int> places;
  for (int row = 0; row < rows; ++row) {
    const auto [place, is_new] = places.try_emplace(groups.empty() ? row : groups[row], size_of(members));
    if (is_new) members.emplace_back();
    members[place->second].push_back(row);
  }
  return members;
}

bool constant_within(const std::vector<Rows>& groups, const Target& target) {
  const auto differ = [&](int a, int b) {
    return target.values.row(a) != target.values.row(b) ||
           (target.survival() && target.times(a) != target.times(b));
  };
  return std::ranges::all_of(
      groups, [&](const Rows& rows) { return std::ranges::adjacent_find(rows, differ) == rows.end(); });
}

Rows shuffled_within(const std::vector<Rows>& groups, Random random) {
  std::map<int, std::vector<int>> by_size;
  for (int group = 0; group < size_of(groups); ++group) by_size[size_of(groups[group])].push_back(group);
  Rows donors(rows_in(groups));
  for (const auto& [size, alike] : by_size) {
    const std::vector<int> partners = pick(alike, random.permutation(size_of(alike)));
    for (int i = 0; i < size_of(alike); ++i) {
      const Rows given = pick(groups[partners[i]], random.permutation(size));
      for (int place = 0; place < size; ++place) donors[groups[alike[i]][place]] = given[place];
    }
  }
  return donors;
}

Rows shuffled_between(const std::vector<Rows>& groups, Random random) {
  const std::vector<int> partners = random.permutation(size_of(groups));
  Rows donors(rows_in(groups));
  for (int group = 0; group < size_of(groups); ++group) {
    for (const int row : groups[group]) donors[row] = groups[partners[group]].front();
  }
  return donors;
}

}  // namespace pare
