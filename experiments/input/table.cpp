#include "experiments/input/table.hpp"

#include <cmath>

#include "experiments/input/columns.hpp"
#include "framework/core/error.hpp"
#include "framework/core/subset.hpp"

namespace pare::input {

const std::string& Table::header_of(int column) const {
  const auto written = headers.find(columns[column].name);
  return written == headers.end() ? columns[column].name : written->second;
}

std::vector<std::string> Table::written_cells(int column) const {
  std::vector<std::string> cells(rows());
  const auto spelled = verbatim.find(columns[column].name);
  const Column labels = as_category(columns[column]);
  for (int row = 0; row < rows(); ++row) {
    if (spelled != verbatim.end()) {
      cells[row] = spelled->second[row];
    } else if (!std::isnan(labels.values[row])) {
      cells[row] = labels.levels[static_cast<int>(labels.values[row])];
    }
  }
  return cells;
}

void Table::require_sound(const std::string& column) const {
  if (const auto fault = faults.find(column); fault != faults.end()) throw UserError(fault->second);
}

void Table::keep_rows(const std::vector<int>& rows) {
  lines = pick(lines, rows);
  for (Column& column : columns) column.values = pick(column.values, rows);
  for (auto& [name, cells] : verbatim) {
    Spellings kept;
    for (const int row : rows) kept.add(cells[row]);
    cells = std::move(kept);
  }
}

}  // namespace pare::input
