#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "experiments/input/cells.hpp"
#include "experiments/input/columns.hpp"
#include "experiments/input/dialect.hpp"
#include "experiments/input/formats.hpp"
#include "experiments/input/labels.hpp"
#include "experiments/input/level_coder.hpp"
#include "experiments/input/transposed.hpp"
#include "framework/core/parallel.hpp"
#include "framework/linalg/matrix.hpp"

namespace pare::input {
namespace {

std::vector<std::string> known_names(const Dialect& dialect) {
  std::vector<std::string> names = dialect.names;
  for (int j = 0; dialect.header_line == 0 && j < size_of(names); ++j) names[j] = numbered_name(j);
  return names;
}

/// One pass over the rows. Batches of records are parsed in parallel, straight into the columns.
class DelimitedPass {
 public:
  DelimitedPass(TextSource& source, const Dialect& dialect, const ReadOptions& options)
      : source_(&source),
        dialect_(&dialect),
        marks_(options.missing),
        every_row_(options.every_row),
        width_(size_of(dialect.names)),
        as_words_(among(options.verbatim, known_names(dialect))),
        met_words_(width_) {
    table_.file = source.name();
    table_.columns.resize(width_);
    numbers_.resize(width_);
    bool leading = options.spells_ids;  // a column without a name may turn out to be empty
    for (int j = 0; j < width_; ++j) {
      as_words_[j] |= static_cast<char>(leading);
      leading = leading && dialect.header_line > 0 && dialect.names[j].empty();
      table_.columns[j].name = dialect.names[j];
      as_words_[j] |= dialect.textual[j];
      if (as_words_[j] != 0) worded_.push_back(j);
      if (as_words_[j] != 0 && dialect.textual[j] == 0) table_.spellings[j] = {};
    }
    coders_.resize(worded_.size());
  }

  RawTable run() {
    constexpr std::size_t kBatchBytes = 4 << 20;
    source_->scan(dialect_->separators(),
                  std::clamp<std::size_t>(400L * width_, kBatchBytes, 8 * kBatchBytes),
                  [&](std::span<const Record> records) {
                    std::vector<Record> rows;
                    for (const Record& record : records) {
                      if (record.line < dialect_->first_line) continue;
                      const bool blank = is_blank(record.text, dialect_->separator);
                      if (blank && !(every_row_ && has_every_cell(record))) continue;
                      if (blank) table_.blank_lines.push_back(record.line);
                      rows.push_back(record);
                    }
                    if (!rows.empty()) add(rows);
                    return true;
                  });
    if (table_.lines.empty()) source_->refuse(dialect_->header_line, "no rows follow the header");
    return std::move(table_);
  }

  /// Whether a column that was taken for numbers has words.
  bool met_words(int column) const { return met_words_[column]; }

 private:
  /// Whether a blank record is a row of empty cells, which an empty line is only in a table of one column.
  bool has_every_cell(const Record& record) const {
    return !is_markup(record.text) && size_of(split_cells(record.text, dialect_->separator)) >=
                                          std::max(dialect_->least_cells, std::min(2, width_));
  }

  void add(std::span<const Record> rows) {
    const std::size_t first = table_.lines.size();
    const auto bytes = static_cast<double>(rows.back().text.end() - rows.front().text.begin() + 1);
    const double expected = first == 0 ? source_->size() / bytes * size_of(rows) : 0;
    require_room(table_.file, std::max(expected / 1.5, static_cast<double>(first + rows.size())), width_);
    parallel_each(width_, size_of(rows), [&](int j) {
      std::vector<double>& cells = table_.columns[j].values.own();
      cells.reserve(static_cast<std::size_t>(expected * 1.02));
      cells.resize(first + rows.size(), kMissing);
      numbers_[j] = cells.data();
    });
    for (const Record& row : rows) table_.lines.push_back(row.line);

    words_.resize(rows.size() * worded_.size());
    for_each_in_parallel(rows, [&](int i) { parse(rows[i], first + i, words_.data() + i * worded_.size()); });
    parallel_blocks(size_of(worded_), 1 + size_of(worded_) / 64, [&](Index from, Index count) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (Index w = from; w < from + count; ++w) take_word(w, first + i, words_[i * worded_.size() + w]);
      }
    });
  }

  void take_word(Index w, std::size_t row, const std::string& word) {
    Column& column = table_.columns[worded_[w]];
    if (dialect_->textual[worded_[w]] != 0) {
      column.values.own()[row] = coders_[w].code(word, column);
      return;
    }
    table_.spellings.at(worded_[w]).add(word);
    column.values.own()[row] = number_in(word, worded_[w]);
  }

  double number_in(std::string_view cell, int column) {
    const double value = plain_number(cell, dialect_->decimal).value_or(kMissing);
    if (std::isnan(value) && !marks_.match(cell)) met_words_[column] = true;
    return value;
  }

  void parse(const Record& record, std::size_t row, std::string* words) {
    std::fill_n(words, worded_.size(), "");  // of a short row
    const char decimal = dialect_->decimal;
    const bool quick = decimal != dialect_->separator;
    const char* as_words = as_words_.data();
    CellCursor cursor(record.text, dialect_->separator);
    int cells = 0;
    for (; cells < width_ && !cursor.done(); ++cells) {
      double& value = numbers_[cells][row];
      if (as_words[cells] != 0) {
        *words++ = cursor.take();
      } else if (!quick || !cursor.take_number(decimal, value)) {
        value = number_in(cursor.take(), cells);
      }
    }
    dialect_->finish_row(cursor, cells, *source_, record.line);
  }

  TextSource* source_;
  const Dialect* dialect_;
  MissingMarks marks_;
  bool every_row_;
  int width_;
  RawTable table_;
  std::vector<double*> numbers_;    ///< of each column
  std::vector<char> as_words_;      ///< whether a column is text, or numbers whose spelling is kept
  std::vector<int> worded_;         ///< those columns
  std::vector<std::string> words_;  ///< their cells in a batch, row by row
  std::vector<LevelCoder> coders_;
  std::vector<std::atomic<bool>> met_words_;
};

}  // namespace

RawTable read_delimited(TextSource& source, const ReadOptions& options) {
  if (options.transposes()) return read_transposed(source, options);
  Dialect dialect = sniff_dialect(source, options);
  std::vector<std::string> categories;
  categories.reserve(options.labels.size());
  for (const auto& [name, labels] : options.labels) categories.push_back(name);
  std::ranges::transform(dialect.textual, among(categories, known_names(dialect)), dialect.textual.begin(),
                         std::logical_or<>());
  for (bool again = true;;) {
    DelimitedPass pass(source, dialect, options);
    RawTable table = pass.run();
    // Words that the first rows did not show need a second pass, which keeps the spelling of their columns.
    const std::vector<char> before = dialect.textual;
    for (int j = 0; j < size_of(before); ++j) dialect.textual[j] |= static_cast<char>(pass.met_words(j));
    if (std::exchange(again, false) && dialect.textual != before) continue;
    dialect.describe(table);
    return table;
  }
}

}  // namespace pare::input
