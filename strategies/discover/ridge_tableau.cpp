#include "strategies/discover/ridge_tableau.hpp"

#include <algorithm>
#include <utility>

#include "framework/linalg/products.hpp"

// The inverse M of the penalised Gram matrix is not kept: the loadings of the active columns are I - ridge M,
// and their slopes are the ridge times their coefficients.

namespace pare::strategies {

Matrix RidgeTableau::gram() const {
  return Matrix::NullaryExpr(size_of(active_), size_of(active_),
                             [&](Index a, Index b) { return products_[active_[a]](active_[b]); });
}

RidgeTableau::Entries RidgeTableau::without(int column) const {
  if (column == kNone) return entries_;
  const Vector& own = loadings_[std::ranges::find(active_, column) - active_.begin()];
  const double rest = 1 - own(column);
  return {entries_.pivots + own.array().square() * (ridge_ / rest),
          entries_.slopes + own.lazyProduct(entries_.slopes.row(column) / rest)};
}

void RidgeTableau::respond(const Matrix& cross) {
  entries_.slopes = cross;
  for (int i = 0; i < size_of(active_); ++i)
    entries_.slopes -= loadings_[i].lazyProduct(cross.row(active_[i]));
}

void RidgeTableau::penalise(double ridge) {
  ridge_ = ridge;
  entries_ = {squares_ + ridge, Matrix(squares_.size(), 0)};
  loadings_.clear();
  for (const int column : std::exchange(active_, {})) add(column);
}

void RidgeTableau::add(int column) {
  Vector& products = products_[column];
  if (products.size() == 0) products = cross_product(*columns_, columns_->col(column));
  Vector rest = products;
  for (int i = 0; i < size_of(active_); ++i) rest -= products(active_[i]) * loadings_[i];
  Vector own = rest / entries_.pivots(column);
  for (Vector& other : loadings_) other -= double{other(column)} * own;
  entries_.pivots = (entries_.pivots - rest.array() * own.array()).max(ridge_);
  entries_.slopes -= own.lazyProduct(RowVector(entries_.slopes.row(column)));
  active_.push_back(column);
  loadings_.push_back(std::move(own));
}

void RidgeTableau::drop(int column) {
  entries_ = without(column);
  const auto place = std::ranges::find(active_, column) - active_.begin();
  const Vector own = std::move(loadings_[place]);
  active_.erase(active_.begin() + place);
  loadings_.erase(loadings_.begin() + place);
  for (Vector& other : loadings_) other += other(column) / (1 - own(column)) * own;
}

}  // namespace pare::strategies
