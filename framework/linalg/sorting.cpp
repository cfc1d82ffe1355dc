#include "framework/linalg/sorting.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numeric>

namespace pare {
namespace {

/// Deals the items into as many buckets of equal width, which leaves most of them all but in order. Crowded
/// buckets are sorted by comparison.
template <class Item, class Make, class Key>
void sort_into(const Vector& values, Item* items, const Make& make, const Key& key) {
  constexpr int kCrowd = 24;
  const auto count = static_cast<int>(values.size());
  const auto sort = [&](int first, int end) {
    boost::sort::pdqsort_branchless(items + first, items + end,
                                    [&](const Item& a, const Item& b) { return key(a) < key(b); });
  };
  const double low = count > kCrowd ? values.minCoeff() : 0;
  const double scale = count > kCrowd && values.allFinite() ? (count - 1) / (values.maxCoeff() - low) : 0;
  if (!std::isnormal(scale)) {
    for (int i = 0; i < count; ++i) items[i] = make(i);
    sort(0, count);
    return;
  }
  const Eigen::ArrayXi buckets = ((values.array() - low) * scale).cast<int>();
  std::vector<int> next(count + 1);
  for (const int bucket : buckets) ++next[bucket + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (int i = 0; i < count; ++i) items[next[buckets(i)]++] = make(i);
  for (int bucket = 0, first = 0; bucket < count; first = next[bucket++]) {
    if (next[bucket] - first > kCrowd) sort(first, next[bucket]);
  }
  for (int i = 1; i < count; ++i) {
    const Item item = items[i];
    int place = i;
    for (; place > 0 && key(item) < key(items[place - 1]); --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

}  // namespace

Vector sorted(const Vector& values) {
  Vector rising(values.size());
  sort_into(values, rising.data(), [&](int i) { return values(i); }, std::identity());
  return rising;
}

std::vector<int> rising_order(const Vector& values) {
  struct Entry {
    double value;
    int position;
  };
  std::vector<Entry> entries(values.size());
  sort_into(
      values, entries.data(), [&](int i) { return Entry{values(i), i}; },
      [](const Entry& entry) { return entry.value; });
  std::vector<int> order(entries.size());
  std::ranges::transform(entries, order.begin(), &Entry::position);
  return order;
}

Ranking by_falling(const Weights& weights) {
  Ranking order = rising_order(-Vector::Map(weights.data(), size_of(weights)));
  for (auto first = order.begin(); first != order.end();) {
    const auto last =
        std::find_if(first + 1, order.end(), [&](int j) { return !tied(weights[*first], weights[j]); });
    std::sort(first, last);
    first = last;
  }
  return order;
}

Vector mid_ranks(const Vector& values, const Vector& weights) {
  const std::vector<int> order = rising_order(values);
  Vector ranks(values.size());
  double passed = 0;
  for (int first = 0, end = 0; first < size_of(order); first = end) {
    const double before = passed;
    for (; end < size_of(order) && values(order[end]) == values(order[first]); ++end)
      passed += weights.size() == 0 ? 1 : weights(order[end]);
    for (int i = first; i < end; ++i) ranks(order[i]) = (before + passed) / 2;
  }
  return ranks;
}

}  // namespace pare
