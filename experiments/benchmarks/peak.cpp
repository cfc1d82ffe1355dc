// Prints how many single-precision operations a second one core does in fused multiply-adds: the median of
// some runs.

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <utility>

namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The chains are independent and stay in registers, so that nothing but the arithmetic units limits them.
template <int... Chain>
double operations_per_second(std::integer_sequence<int, Chain...> /*chains*/) {
  constexpr int kSteps = 10'000'000;
  const hn::ScalableTag<float> tag;
  volatile float unknown = 0.5F;
  const auto factor = hn::Set(tag, unknown);
  const auto iterate = [&](auto... sums) {
    for (int step = 0; step < kSteps; ++step) ((sums = hn::MulAdd(sums, factor, factor)), ...);
    unknown = (hn::GetLane(sums) + ...);
  };
  const auto start = std::chrono::steady_clock::now();
  iterate(hn::Set(tag, unknown + Chain)...);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return 2.0 * kSteps * sizeof...(Chain) * static_cast<double>(hn::Lanes(tag)) / taken.count();
}

}  // namespace

int main() {
  std::array<double, 31> rates{};
  std::ranges::generate(rates, [] { return operations_per_second(std::make_integer_sequence<int, 12>()); });
  std::ranges::sort(rates);
  std::cout << rates[rates.size() / 2] << '\n';
}
