#include "strategies/discover/ridge_tableau.hpp"

#include <algorithm>
#include <utility>

#include "framework/linalg/products.hpp"

namespace pare::strategies {

Matrix RidgeTableau::gram() const {
  return Matrix::NullaryExpr(size_of(active_), size_of(active_),
                             [&](Index a, Index b) { return products_[active_[a]](active_[b]); });
}

RidgeTableau::Entries RidgeTableau::without(int column) const {
  if (column == kNone) return entries_;
  const int place = place_of(column);
  const Vector& own = loadings_[place];
  const double pivot = 1 / inverse_(place, place);
  const RowVector coefficients = inverse_.row(place).lazyProduct(cross_(Indices(active_), Eigen::all));
  return {entries_.pivots + pivot * own.array().square(),
          entries_.slopes + own.lazyProduct(pivot * coefficients)};
}

void RidgeTableau::respond(const Matrix& cross) {
  entries_.slopes = cross_ = cross;
  for (int i = 0; i < size_of(active_); ++i)
    entries_.slopes -= loadings_[i].lazyProduct(cross.row(active_[i]));
}

void RidgeTableau::penalise(double ridge) {
  ridge_ = ridge;
  entries_ = {squares_ + ridge, Matrix(squares_.size(), 0)};
  loadings_.clear();
  inverse_.resize(0, 0);
  for (const int column : std::exchange(active_, {})) add(column);
}

void RidgeTableau::add(int column) {
  Vector& products = products_[column];
  if (products.size() == 0) products = cross_product(*columns_, columns_->col(column));
  Vector rest = products;
  for (int i = 0; i < size_of(active_); ++i) rest -= products(active_[i]) * loadings_[i];
  Vector own = rest / entries_.pivots(column);
  const int size = size_of(active_);
  Vector border = Vector::Constant(size + 1, -1);
  for (int i = 0; i < size; ++i) {
    border(i) = loadings_[i](column);
    loadings_[i] -= border(i) * own;
  }
  inverse_.conservativeResizeLike(Matrix::Zero(size + 1, size + 1));
  inverse_ += border.lazyProduct(border.transpose()) / entries_.pivots(column);
  entries_.pivots = (entries_.pivots - rest.array() * own.array()).max(ridge_);
  entries_.slopes -= own.lazyProduct(RowVector(entries_.slopes.row(column)));
  active_.push_back(column);
  loadings_.push_back(std::move(own));
}

void RidgeTableau::drop(int column) {
  entries_ = without(column);
  const int place = place_of(column);
  const std::vector<int> others = toggled(sequence(size_of(active_)), place);
  const Vector shares = inverse_.col(place) / inverse_(place, place);
  for (const int i : others) loadings_[i] -= shares(i) * loadings_[place];
  inverse_ =
      Matrix(inverse_ - shares.lazyProduct(inverse_.row(place)))(Indices(others), Indices(others)).eval();
  active_.erase(active_.begin() + place);
  loadings_.erase(loadings_.begin() + place);
}

}  // namespace pare::strategies
