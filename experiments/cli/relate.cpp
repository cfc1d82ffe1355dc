#include <fmt/format.h>

#include <iostream>
#include <utility>

#include "experiments/cli/options.hpp"
#include "experiments/input/columns.hpp"
#include "experiments/input/modules/module.hpp"
#include "experiments/input/reader.hpp"
#include "experiments/report/csv_writer.hpp"
#include "experiments/report/text.hpp"
#include "experiments/study/relations.hpp"
#include "framework/core/error.hpp"
#include "framework/data/encoder.hpp"

namespace pare::cli {
namespace {

/// Missing cells take their column's median. The columns are emptied on the way.
Matrix imputed_matrix(std::vector<Column>& columns) {
  const Rows rows = sequence(size_of(columns.front().values));
  Encoder encoder = Encoder::fit(columns, rows, Scale::kNone);
  std::vector<std::string> gapped;
  for (FeatureCode& code : encoder.codes) {
    if (std::exchange(code.flags_missing, false)) gapped.push_back(code.name);
  }
  if (!gapped.empty()) add_note("missing cells took their column's median in " + listed(gapped, 5));
  Matrix x = encoder.encode(columns, sequence(size_of(columns)), rows);
  for (Column& column : columns) column.values = std::vector<double>();
  return x;
}

void relate_columns(const Invocation& invocation) {
  Table table = input::read_table(invocation.operands.front(), read_options_of(invocation));
  std::ranges::for_each(table.notes, add_note);
  // Formulas without values may have been numbers.
  std::erase_if(table.columns, [&](const Column& column) {
    return table.aside.contains(column.name) ||
           (column.categorical() && !std::ranges::contains(column.levels, input::kUnsavedFormula));
  });
  std::vector<Column>& columns = table.columns;
  for (const Column& column : columns) table.require_sound(column.name);
  if (columns.size() < 2 || columns.front().values.size() < 3) {
    throw UserError(
        fmt::format("{} must have at least two numeric columns and three rows to relate", table.file));
  }
  const Relations relations = relate(imputed_matrix(columns));
  if (relations.ridge) {
    add_note(
        fmt::format("with no fewer columns than rows, least squares would explain every column fully, so r2 "
                    "is that of a ridge regression (penalty {:.3g} on columns of unit norm)",
                    *relations.ridge));
  }
  report::CsvWriter csv(std::cout);
  csv.row("column", "r2", "closest", "correlation");
  for (int j = 0; j < size_of(columns); ++j) {
    const auto& [r2, closest, correlation] = relations.columns[j];
    csv.row(columns[j].name, r2, closest < 0 ? "" : columns[closest].name, correlation);
  }
}

}  // namespace

Command relate_command() {
  return {"relate",
          {"DATA"},
          "print how well the other columns explain each numeric one, and its closest partner",
          {transpose_option(), join_option(), set_option()},
          relate_columns};
}

}  // namespace pare::cli
