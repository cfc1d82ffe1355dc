#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "experiments/input/columns.hpp"
#include "experiments/input/formats.hpp"
#include "experiments/input/labels.hpp"
#include "experiments/input/module_loader.hpp"
#include "framework/core/error.hpp"

namespace pare::input {
namespace {

bool is_matrix(const MatVariable& variable) { return variable.rows > 1 && variable.columns > 1; }
std::size_t length_of(const MatVariable& vector) { return vector.rows * vector.columns; }

std::string described(const std::vector<const MatVariable*>& variables) {
  std::vector<std::string> parts;
  parts.reserve(variables.size());
  for (const MatVariable* variable : variables)
    parts.push_back(fmt::format("{} ({} by {})", variable->name, variable->rows, variable->columns));
  return parts.empty() ? "nothing" : fmt::to_string(fmt::join(parts, ", "));
}

/// Whether the features are in its rows, as the length of a vector beside it shows, or else as training does.
bool is_turned(const MatVariable& matrix, std::size_t length, const Conventions& training) {
  if (matrix.rows == matrix.columns) return training.turned;
  if (length > 0) return matrix.rows != length;
  const auto features = static_cast<std::size_t>(training.positional_columns);
  return matrix.rows == features || (matrix.columns != features && training.turned);
}

std::vector<Column> columns_of_matrix(const MatVariable& matrix, bool turned) {
  const std::size_t rows = turned ? matrix.columns : matrix.rows;
  std::vector<Column> columns;
  for (std::size_t j = 0; j < matrix.values.size() / rows; ++j) {
    Column& column =
        columns.emplace_back(Column{fmt::format("{}_{}", matrix.name, j + 1), std::vector<double>(rows), {}});
    for (std::size_t i = 0; i < rows; ++i)
      column.values.own()[i] = matrix.values[turned ? i * matrix.rows + j : j * rows + i];
  }
  return columns;
}

Column column_of_vector(const MatVariable& variable) {
  return variable.texts.empty() ? Column{variable.name, variable.values, {}}
                                : column_of_words(variable.name, variable.texts);
}

bool is_named(const std::vector<std::string>& names, const MatVariable& variable) {
  return among(names, {variable.name})[0] != 0;
}

/// Whether one of the names is that of a column of the matrix, as Y_2 is, or of a range of them.
bool has_column(const MatVariable& matrix, const std::vector<std::string>& names) {
  const std::string start = folded(matrix.name) + "_";
  return is_matrix(matrix) && std::ranges::any_of(names, [&](const std::string& name) {
           return folded(name).starts_with(start) && name.size() > start.size() &&
                  std::isdigit(static_cast<unsigned char>(name[start.size()])) != 0;
         });
}

bool has_side(const MatVariable& matrix, std::size_t length) {
  return matrix.rows == length || matrix.columns == length;
}

/// The longest side that two matrices share, which counts their samples; 0 if there is none.
std::size_t shared_side(const MatVariable& one, const MatVariable& other) {
  return std::max(has_side(other, one.rows) ? one.rows : 0, has_side(other, one.columns) ? one.columns : 0);
}

/// The matrix of features. `length` is that of a vector that the experiment names, or 0.
const MatVariable& find_matrix(const std::vector<const MatVariable*>& all, std::size_t length,
                               const std::string& file, const ReadOptions& options) {
  std::vector<const MatVariable*> fitting = all;
  std::erase_if(fitting, [&](const MatVariable* variable) {
    return !is_matrix(*variable) || (length > 0 && !has_side(*variable, length)) ||
           (options.matrix && !is_named({*options.matrix}, *variable));
  });
  const auto expected = std::ranges::find_if(
      fitting, [&](const MatVariable* matrix) { return has_column(*matrix, options.expected); });
  if (fitting.size() > 1 && expected != fitting.end()) {
    // New rows are expected to have the features, and any other file the target.
    const MatVariable* owner = *expected;
    if (options.every_row) return *owner;
    std::erase_if(fitting, [&](const MatVariable* matrix) {
      return matrix == owner || shared_side(*matrix, *owner) == 0;
    });
  }
  if (fitting.size() == 1) return *fitting.front();
  throw KeyError(
      "matrix",
      fmt::format("must name one matrix{}, and data.target a vector or a column such as Y_1; {} has {}",
                  length > 0 ? fmt::format(" with {} rows", length) : "", file, described(all)));
}

/// Adds the other matrices whose columns are asked for, or may be the targets of new rows. None of their
/// columns is a feature.
void add_targets(RawTable& table, const std::vector<const MatVariable*>& others, const ReadOptions& options) {
  for (const MatVariable* matrix : others) {
    const bool wanted =
        options.every_row || has_column(*matrix, options.expected) || has_column(*matrix, options.mentioned);
    if (!wanted || !has_side(*matrix, table.lines.size())) continue;
    for (Column& column :
         columns_of_matrix(*matrix, is_turned(*matrix, table.lines.size(), table.conventions))) {
      table.aside[column.name] = "of the matrix " + matrix->name;
      table.columns.push_back(std::move(column));
    }
  }
}

}  // namespace

RawTable read_mat(const InputFile& file, const ReadOptions& options) {
  const std::vector<MatVariable> variables = load_variables(file);
  std::vector<const MatVariable*> all;
  std::vector<const MatVariable*> vectors;  // those that the experiment names
  for (const MatVariable& variable : variables) {
    all.push_back(&variable);
    if (!is_matrix(variable) &&
        (is_named(options.expected, variable) || is_named(options.mentioned, variable)))
      vectors.push_back(&variable);
  }
  const auto whole = std::ranges::find_if(
      variables, [&](const MatVariable& one) { return is_named(options.expected, one); });
  if (vectors.empty() && whole != variables.end())
    throw KeyError(
        "target",
        fmt::format(
            "cannot be the matrix {0}; name a column of it, such as {0}_1, or several, such as {0}_1..{0}_2",
            whole->name));
  std::size_t length = vectors.empty() ? 0 : length_of(*vectors.front());
  const MatVariable& matrix = find_matrix(all, length, file.name(), options);
  std::vector<const MatVariable*> others = all;
  std::erase_if(others, [&](const MatVariable* other) { return other == &matrix || !is_matrix(*other); });
  for (const MatVariable* other : others) {
    if (length == 0 && has_column(*other, options.expected)) length = shared_side(matrix, *other);
  }
  Conventions usual = options.training.value_or(Conventions{});
  usual.turned = options.transpose.value_or(usual.turned);
  const bool turned = is_turned(matrix, length, usual);
  const std::size_t rows = turned ? matrix.columns : matrix.rows;
  RawTable table;
  table.file = file.name();
  table.how =
      fmt::format("MATLAB, with the features in the {} of {}", turned ? "rows" : "columns", matrix.name);
  table.lines = sequence(static_cast<int>(rows) + 1);
  table.lines.erase(table.lines.begin());
  table.columns = columns_of_matrix(matrix, turned);
  table.conventions = {.positional_columns = size_of(table.columns), .turned = turned};
  for (const MatVariable* vector : vectors) {
    if (length_of(*vector) != rows)
      throw UserError(fmt::format("{}: these must be equally long: {}", table.file, described(vectors)));
    table.columns.push_back(column_of_vector(*vector));
  }
  add_targets(table, others, options);
  if (vectors.empty() && table.aside.empty() && all.size() > 1)
    table.notes.push_back("of its variables, only the matrix was read: " + described(all));
  return table;
}

}  // namespace pare::input
