#pragma once

#include "framework/extractor.hpp"
#include "models/linear/component_count.hpp"
#include "models/linear/moments.hpp"

namespace pare::extractors {

/// A linear extractor that needs nothing of its training rows but their moments. Followed by a model of the
/// same kind, as in principal component regression, it runs on shared cross-products and never projects a
/// row.
class MomentExtractor : public Extractor {
 public:
  explicit MomentExtractor(linear::ComponentCount count, Tasks tasks = kAllTasks)
      : Extractor(tasks), count_(count) {}

  /// With its signs fixed.
  Projection extract(const linear::Moments& moments) const;

  bool tuned() const final { return count_.tuned(); }
  Projection fit(const Samples& samples) const final { return extract(linear::Moments::of(samples)); }
  std::shared_ptr<const Model> followed_by(std::shared_ptr<const Model> model) const final;

 protected:
  const linear::ComponentCount& count() const { return count_; }

 private:
  virtual Projection directions(const linear::Moments& moments) const = 0;

  linear::ComponentCount count_;
};

/// The leading eigenvectors of the scatter, about the mean or about zero, found on the smaller side of the
/// table.
class PrincipalAxes : public MomentExtractor {
 public:
  PrincipalAxes(Parameters& parameters, bool centred);
  void check(const Shape& shape) const override { count().check_rank(shape, centred_); }

 private:
  Projection directions(const linear::Moments& moments) const override;

  bool centred_;
  double variance_;
};

}  // namespace pare::extractors
