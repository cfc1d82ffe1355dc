#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "framework/core/task.hpp"

namespace pare {

/// The numbers of a column: its own, or borrowed from the caller, who then keeps them alive and unchanged.
class Cells {
 public:
  using value_type = double;
  using const_iterator = const double*;

  Cells() = default;
  Cells(std::vector<double> owned) : owned_(std::move(owned)) {}
  Cells(std::initializer_list<double> owned) : owned_(owned) {}
  template <std::input_iterator Iterator>
  Cells(Iterator first, Iterator last) : owned_(first, last) {}
  static Cells borrow(std::span<const double> numbers) {
    Cells cells;
    cells.borrowed_ = numbers;
    return cells;
  }

  const double* data() const { return borrowed_.empty() ? owned_.data() : borrowed_.data(); }
  std::size_t size() const { return owned_.size() + borrowed_.size(); }
  bool empty() const { return size() == 0; }
  const double* begin() const { return data(); }
  const double* end() const { return data() + size(); }
  double operator[](std::size_t row) const { return data()[row]; }
  double front() const { return *begin(); }
  double back() const { return end()[-1]; }
  bool operator==(const Cells& other) const { return std::ranges::equal(*this, other); }

  /// The numbers, to be changed. Borrowed ones are copied first.
  std::vector<double>& own() {
    if (!borrowed_.empty()) *this = Cells(begin(), end());
    return owned_;
  }

 private:
  std::vector<double> owned_;
  std::span<const double> borrowed_;
};

/// One column of the user's table.
struct Column {
  std::string name;
  Cells values;                     ///< NaN where missing; for a category, positions in `levels`
  std::vector<std::string> levels;  ///< empty for a numeric column

  bool categorical() const { return !levels.empty(); }
};

/// A table with the role of each column settled.
struct Dataset {
  Task task = Task::kRegression;
  std::vector<Column> features;
  /// Never missing. For classification, one category whose levels are the classes; of two, the last is
  /// positive. For survival, the time, and then 1 for an event or 0 for a censored row.
  std::vector<Column> targets;
  /// Each row's group, numbered from 0; empty if rows are independent.
  std::vector<int> groups;
  /// The groups, joined so that copies of a row are in one; empty if there are no copies to keep together.
  /// Shuffled splits go by these.
  std::vector<int> copy_groups;
  /// How much each row counts, in training and in scores; empty if all count once.
  std::vector<double> row_weights;
  /// Features that enter and leave a selection together, ascending. The groups do not overlap.
  std::vector<std::vector<int>> feature_groups;
  /// The numeric features that preprocessors work on, ascending.
  std::vector<int> spectrum;

  int rows() const { return static_cast<int>(targets.front().values.size()); }
};

}  // namespace pare
