#include "experiments/study/new_scores.hpp"

#include <algorithm>
#include <cmath>

#include "experiments/input/columns.hpp"
#include "experiments/input/conform.hpp"
#include "experiments/input/survival.hpp"
#include "experiments/study/held_out.hpp"

namespace pare {
namespace {

/// A target's column in the terms of training. A class that training did not have becomes missing.
Column as_trained(const input::Table& table, Column column, const Column& trained,
                  const input::Origin& origin) {
  input::Table remarks{.file = table.file, .conventions = table.conventions};
  if (!trained.categorical()) {
    table.require_sound(column.name);
    if (column.categorical())
      throw UserError("column " + column.name + " held numbers in training, but has text");
    const double* typical = std::ranges::max_element(trained.values);
    input::conform_unit(remarks, column, origin.conventions.unit_of(trained.name), *typical);
    return column;
  }
  input::conform_labels(remarks, column, trained.levels, origin.case_matters);
  std::ranges::for_each(remarks.notes, add_note);
  std::vector<double> classes;
  for (const std::string& level : column.levels) {
    const auto known = std::ranges::find(trained.levels, level);
    classes.push_back(known == trained.levels.end() ? kNoFigure
                                                    : static_cast<double>(known - trained.levels.begin()));
  }
  for (double& value : column.values.own())
    value = std::isnan(value) ? value : classes[static_cast<int>(value)];
  column.levels = trained.levels;
  return column;
}

}  // namespace

NewScores score_new_rows(const DataSummary& data, const input::Origin& origin, const input::Table& table,
                         std::span<const Column> predicted) {
  // Without a header, the target's place may have gone to another column.
  if (!table.has_header && size_of(table.columns) != origin.headerless_columns) return {};
  Dataset truth{.task = data.task};
  Rows rows = sequence(table.rows());
  const input::ColumnFinder finder(table.columns);
  for (const Column& trained : data.targets) {
    const int position = finder.position(trained.name);
    if (position < 0) return {};
    const bool event = data.task == Task::kSurvival && !truth.targets.empty();
    const Column& own =
        truth.targets.emplace_back(event ? input::events_of(table.columns[position], data.reading.event)
                                         : as_trained(table, table.columns[position], trained, origin));
    std::erase_if(rows, [&](int row) { return std::isnan(own.values[row]); });
  }
  if (rows.empty()) return {};

  const Target target = Target::of(truth, rows);
  const std::span<const Column> outputs = predicted.last(target.outputs());
  const Matrix predictions = Matrix::NullaryExpr(
      size_of(rows), target.outputs(), [&](Index i, Index t) { return outputs[t].values[rows[i]]; });
  NewScores result{size_of(rows)};
  for (const Figure& figure : reported_figures(data.metric, truth, Output::kValues)) {
    const double score = figure.of(target, predictions);
    if (!std::isnan(score)) result.scores.emplace_back(figure.name, score);
  }
  return result;
}

}  // namespace pare
