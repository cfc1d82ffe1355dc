#include "experiments/input/transposed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "experiments/input/annotations.hpp"
#include "experiments/input/cells.hpp"
#include "experiments/input/columns.hpp"
#include "experiments/input/dialect.hpp"
#include "experiments/input/labels.hpp"
#include "framework/core/error.hpp"
#include "framework/core/parallel.hpp"
#include "framework/core/wording.hpp"

namespace pare::input {
namespace {

/// Gives the table its rows, and their ids if there is a header.
void add_samples(RawTable& table, const std::vector<std::string>& header, const SampleColumns& parts,
                 const ReadOptions& options) {
  constexpr std::size_t kMostShown = 8;
  table.number_samples(size_of(parts.samples));
  table.how += ", with the features in its rows";
  table.annotations = parts.annotations;
  if (!parts.annotations.empty())
    table.notes.push_back("these columns describe the features, and were not taken for samples: " +
                          listed(parts.annotations, kMostShown));
  if (!std::exchange(table.has_header, true)) return;
  // The header's first cell mostly says what the features are, as "gene" does.
  const std::string corner = tidied(header[parts.names]);
  const bool meant = among(options.expected, {corner})[0] != 0 || among(options.mentioned, {corner})[0] != 0;
  table.columns.push_back(column_of_words(meant ? corner : "sample", pick(header, parts.samples)));
  table.aside[table.columns.front().name] = kSampleIds;
}

/// A last row of totals, and those in which HTSeq counts the reads that belong to no gene.
void set_aside_sums(RawTable& table) {
  for (const Column& column : table.columns | std::views::reverse) {
    const std::string name = folded(column.name);
    if (!name.starts_with("__") && name != "total" && name != "totals" && name != "sum") break;
    table.aside[tidied(column.name)] = "totals";
  }
}

class TransposedReader {
 public:
  TransposedReader(TextSource& source, const ReadOptions& options)
      : source_(&source),
        options_(&options),
        dialect_(sniff_dialect(source, options)),
        marks_(options.missing),
        parts_(SampleColumns::of(source.name(), dialect_.names, first_rows(), options)),
        categories_(std::from_range, std::views::keys(options.labels)) {}

  RawTable run() {
    RawTable table;
    table.file = source_->name();
    dialect_.describe(table);
    add_samples(table, dialect_.names, parts_, *options_);
    scan([&](std::span<const Record> rows) {
      add(table, rows);
      return true;
    });
    table.conventions.has_header = true;
    set_aside_sums(table);
    if (plain_number(table.columns.back().name, dialect_.decimal))
      table.notes.emplace_back("the numbers in the first column were taken for the names of the features");
    return table;
  }

 private:
  /// Gives `visit` batches of the lines that hold features, until it returns false.
  void scan(const std::function<bool(std::span<const Record>)>& visit) const {
    constexpr std::size_t kBatchBytes = 1 << 20;
    source_->scan(dialect_.separators(), kBatchBytes, [&](std::span<const Record> records) {
      std::vector<Record> rows;
      std::ranges::copy_if(records, std::back_inserter(rows), [&](const Record& record) {
        return record.line >= dialect_.first_line && !is_blank(record.text, dialect_.separator);
      });
      return rows.empty() || visit(rows);
    });
  }

  std::vector<std::string> cells_of(const Record& record) const {
    std::vector<std::string> cells = split_cells(record.text, dialect_.separator);
    cells.resize(dialect_.names.size());
    return cells;
  }

  std::vector<std::vector<std::string>> first_rows() const {
    constexpr std::size_t kEnough = 20;
    std::vector<std::vector<std::string>> rows;
    scan([&](std::span<const Record> records) {
      for (const Record& record : records) rows.push_back(cells_of(record));
      return rows.size() < kEnough;
    });
    if (rows.empty()) source_->refuse(dialect_.header_line, "no rows follow the header");
    return rows;
  }

  void add(RawTable& table, std::span<const Record> rows) const {
    const int first = size_of(table.columns);
    require_room(table.file, table.rows(), first + size_of(rows));
    table.columns.resize(first + rows.size());
    const std::span<Column> added = std::span(table.columns).subspan(first);
    for_each_in_parallel(rows, [&](int i) { added[i] = parse(rows[i]); });

    const std::vector<std::string> names = names_of(added);
    const std::vector<char> labelled = among(categories_, names);
    const std::vector<char> spelled = among(options_->verbatim, names);
    for (int i = 0; i < size_of(rows); ++i) {
      if (labelled[i] != 0) added[i] = as_words(rows[i]);
      if (spelled[i] == 0 || added[i].categorical()) continue;
      for (const std::string& cell : pick(cells_of(rows[i]), parts_.samples))
        table.spellings[first + i].add(cell);
    }
  }

  Column as_words(const Record& record) const {
    const std::vector<std::string> cells = cells_of(record);
    return column_of_words(cells[parts_.names], pick(cells, parts_.samples));
  }

  Column parse(const Record& record) const {
    const char decimal = dialect_.decimal;
    std::string name;
    std::vector<double> values(parts_.samples.size(), kMissing);
    bool has_words = dialect_.in_doubt() && record.text.contains(decimal);
    CellCursor cursor(record.text, dialect_.separator);
    int cells = 0;
    for (int sample = 0; cells < size_of(dialect_.names) && !cursor.done(); ++cells) {
      if (sample == size_of(values) || parts_.samples[sample] != cells) {
        const std::string_view cell = cursor.take();
        if (cells == parts_.names) name = cell;
      } else if (double& value = values[sample++];
                 decimal == dialect_.separator || !cursor.take_number(decimal, value)) {
        const std::string_view cell = cursor.take();
        value = plain_number(cell, decimal).value_or(kMissing);
        has_words = has_words || (std::isnan(value) && !marks_.match(cell));
      }
    }
    dialect_.finish_row(cursor, cells, *source_, record.line);
    return has_words ? as_words(record) : Column{std::move(name), std::move(values), {}};
  }

  TextSource* source_;
  const ReadOptions* options_;
  Dialect dialect_;
  MissingMarks marks_;
  SampleColumns parts_;
  std::vector<std::string> categories_;  ///< of training, whose numbers are told apart by spelling
};

/// Numbers pass for names only if they are whole and differ, as those of genes do.
bool may_name_features(const Column& column) {
  const auto whole = [](double value) { return value == std::floor(value); };
  return column.categorical() || (std::ranges::all_of(column.values, whole) &&
                                  distinct_values(column).size() == column.values.size());
}

}  // namespace

RawTable read_transposed(TextSource& source, const ReadOptions& options) {
  return TransposedReader(source, options).run();
}

Table transposed(const Table& table, const ReadOptions& options) {
  const std::vector<std::string> header = names_of(table.columns);
  if (!may_name_features(table.columns.front()))
    throw KeyError("transpose",
                   fmt::format("needs the names of the features in the first column of {}, got {}",
                               table.file, header.front()));
  std::vector<char> wordy(header.size());
  std::ranges::transform(table.columns, wordy.begin(), &Column::categorical);
  const SampleColumns parts = SampleColumns::of(table.file, header, 0, wordy, options);
  for (const int j : parts.samples) table.require_sound(header[j]);

  RawTable turned;
  turned.file = table.file;
  turned.how = table.how;
  add_samples(turned, header, parts, options);
  const std::vector<std::string> names = table.written_cells(0);
  turned.columns.resize(1 + names.size());
  parallel_each(table.rows(), turned.rows(), [&](int row) {
    std::vector<double> values(parts.samples.size());
    std::ranges::transform(parts.samples, values.begin(),
                           [&](int j) { return table.columns[j].values[row]; });
    turned.columns[1 + row] = {names[row], std::move(values), {}};
  });
  set_aside_sums(turned);
  ReadOptions with_ids = options;
  with_ids.spells_ids = true;
  return settle_table(std::move(turned), with_ids);
}

void require_right_way_up(const Table& table, const std::vector<std::string>& names) {
  const Column& first = table.columns.front();
  if (2 * size_of(first.levels) <= table.rows()) return;
  const bool turned = table.conventions.transposed();
  // A row of classes passes for the header. Its cells then repeat, and those below its name do not.
  const bool false_header =
      !turned && !table.headers.empty() && 10 * size_of(first.levels) > 9 * table.rows();
  const ColumnFinder finder(table.columns);
  for (const std::string& name : names) {
    const int position = finder.position(name);
    const bool in_first = position < 0 && !plain_number(name) && among(first.levels, {name})[0] != 0;
    if (!in_first && !(position == 0 && false_header)) continue;
    throw KeyError("transpose",
                   fmt::format("must be {}, since {} looks the other way round: {} names a {} of it", !turned,
                               table.file, name, turned ? "column" : "row"));
  }
}

}  // namespace pare::input
