#include "framework/data/risk_sets.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "framework/core/parallel.hpp"
#include "framework/linalg/sorting.hpp"

namespace pare {

RiskSets::RiskSets(const Target& target)
    : order_(rising_order(-target.times)), weights_(target.training_weights_or_ones()) {
  const auto censored = [&](int row) { return target.events(row) == 0 || weights_(row) == 0; };
  for (auto first = order_.begin(), end = first; first != order_.end(); first = end) {
    end =
        std::find_if(first, order_.end(), [&](int row) { return target.times(row) != target.times(*first); });
    std::sort(first, end,
              [&](int a, int b) { return std::pair(!censored(a), a) < std::pair(!censored(b), b); });
    const Indices events(std::partition_point(first, end, censored), end);
    if (events.empty()) continue;
    const auto place = static_cast<int>(end - order_.begin());
    ties_.push_back({place - size_of(events), place, weights_(events).mean()});
    events_ += size_of(events);
  }
  weights_ = weights_(Indices(order_)).eval();
}

template <class Value>
void PartialLikelihood::sum_over_risk_sets(const Value& value, Eigen::Ref<Vector> sums) const {
  const auto term = [&](int place) { return sets_->weights_(place) * hazards_(place) * value(place); };
  double others = 0;
  int place = 0;
  int event = 0;
  for (const RiskSets::Tie& tie : sets_->ties_) {
    for (; place < tie.first; ++place) others += term(place);
    double tied = 0;
    for (; place < tie.end; ++place) tied += term(place);
    const int count = tie.end - tie.first;
    for (int staying = 1; staying < count; ++staying) sums(event++) = others + tied * staying / count;
    sums(event++) = others += tied;
  }
}

PartialLikelihood::PartialLikelihood(const RiskSets& sets, const Vector& risks)
    : sets_(&sets), risks_(risks(Indices(sets.order_))), totals_(sets.events_) {
  constexpr double kLeastLogHazard = -600;
  if (risks.size() > 0) risks_ = (risks_.array() - risks.maxCoeff()).max(kLeastLogHazard);
  hazards_ = risks_.array().exp();
  sum_over_risk_sets([](int /*place*/) { return 1.0; }, totals_);
}

Vector PartialLikelihood::losses() const {
  const Vector logs = totals_.array().log();
  Vector losses = Vector::Zero(risks_.size());
  int event = 0;
  for (const auto& [first, end, weight] : sets_->ties_) {
    const double mean = logs.segment(event, end - first).mean();
    for (int place = first; place < end; ++place, ++event)
      losses(sets_->order_[place]) = mean - risks_(place);
  }
  return losses;
}

Vector PartialLikelihood::expected() const {
  Vector expected(risks_.size());
  double baseline = 0;  // the cumulative hazard, from the earliest time on
  auto place = static_cast<int>(risks_.size());
  const auto fill_down_to = [&](int first, double cumulative) {
    for (; place > first; --place) expected(sets_->order_[place - 1]) = hazards_(place - 1) * cumulative;
  };
  int event = sets_->events_;
  for (const auto& [first, end, weight] : sets_->ties_ | std::views::reverse) {
    fill_down_to(end, baseline);
    double of_tied = baseline;
    for (int staying = end - first; staying > 0; --staying) {
      const double step = weight / totals_(--event);
      baseline += step;
      of_tied += step * staying / (end - first);
    }
    fill_down_to(first, of_tied);
  }
  fill_down_to(0, baseline);
  return expected;
}

Matrix PartialLikelihood::risk_set_means(const MatrixView& x) const {
  Vector factors = totals_.cwiseInverse();
  int event = 0;
  for (const auto& [first, end, weight] : sets_->ties_)
    factors.segment(std::exchange(event, event + end - first), end - first) *= std::sqrt(weight);
  Matrix means(totals_.size(), x.cols());
  parallel_each(x.cols(), 4 * x.rows(), [&](int j) {
    sum_over_risk_sets([&](int place) { return x(sets_->order_[place], j); }, means.col(j));
    means.col(j).array() *= factors.array();
  });
  return means;
}

}  // namespace pare
