#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "framework/core/random.hpp"
#include "framework/core/subset.hpp"
#include "framework/data/table.hpp"

namespace pare {

/// One division of some rows, given by their positions, ascending.
struct Fold {
  int rows = 0;
  Rows validation;
  Rows unused;  ///< on neither side: the gap and the future, in a split by time

  Rows train() const;
  int train_size() const { return rows - size_of(validation) - size_of(unused); }
};

/// A division as the caller gives it, in any order.
struct TrainTest {
  Rows train;
  Rows test;
};

struct SplitRows;

/// The caller's own way to divide rows, which come in the order of the table, by their positions. It must
/// give the same rows the same answer. Threads call it.
using Splitter = std::function<std::vector<TrainTest>(const SplitRows&)>;

struct SplitRule {
  enum class Kind : std::uint8_t { kFolds, kLeaveOneOut, kHoldout, kTime, kColumn, kSplitter };

  Kind kind = Kind::kFolds;
  int folds = 5;       ///< kFolds and kTime
  int repeats = 1;     ///< kFolds and kHoldout
  double holdout = 0;  ///< the share held out, if `holdout_rows` is 0
  int holdout_rows = 0;
  /// kColumn: the fold of each row of the table, or -1 for a row that is always trained on.
  std::vector<int> fold_of_row;

  /// kTime: each row's place among the different times of the table, from 0; empty for the order of the rows.
  std::vector<int> time_of_row;
  int gap = 0;  ///< kTime: so many times before each period are unused

  Splitter splitter;  ///< kSplitter

  int time_of(int row) const { return time_of_row.empty() ? row : time_of_row[row]; }
  /// Whether pare is free to choose which rows go where, which is not so by time, a column or a splitter.
  bool shuffles() const { return kind != Kind::kTime && kind != Kind::kColumn && kind != Kind::kSplitter; }
  /// Whether the score is computed once, on the predictions of all folds.
  bool pooled() const { return kind == Kind::kLeaveOneOut; }
};

/// The rows to be divided.
struct SplitRows {
  Rows rows;                ///< their numbers in the table, in any order
  std::vector<int> labels;  ///< their classes or events; empty for regression
  std::vector<int> groups;  ///< empty if rows are independent
  std::vector<int> copy_groups;

  static SplitRows of(const Dataset& data, Rows rows);
  /// The rows at those positions.
  SplitRows take(Indices positions) const;
  /// What a shuffled rule keeps together; empty for single rows.
  const std::vector<int>& shuffled_groups() const { return copy_groups.empty() ? groups : copy_groups; }
  /// How many things a shuffled rule has to deal out.
  int shuffled_units() const;
};

/// Shuffled rules are stratified by class or event, and no group straddles a fold. Throws a KeyError,
/// relative to the rule, if the rows or groups do not allow it.
std::vector<Fold> split(const SplitRule& rule, const SplitRows& population, Random random);

/// Two rows of the table whose groups interleave in time, if there are any. No split keeps such groups whole
/// and also trains on the past alone.
std::optional<std::pair<int, int>> interleaved_rows(const SplitRule& rule, const SplitRows& population);

}  // namespace pare
