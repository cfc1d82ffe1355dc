#include "experiments/input/dialect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "experiments/input/labels.hpp"
#include "experiments/input/modules/module.hpp"
#include "framework/core/subset.hpp"

namespace pare::input {
namespace {

struct Line {
  std::string text;
  int number = 0;
};

/// The first lines under one separator.
class Grid {
 public:
  struct Row {
    std::vector<std::string> cells;
    int line = 0;

    int filled() const {
      return static_cast<int>(
          std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); }));
    }
    /// Its cells up to the last that is filled.
    int reach() const {
      int count = size_of(cells);
      while (count > 0 && cells[count - 1].empty()) --count;
      return count;
    }
    std::string_view operator[](int j) const { return j < size_of(cells) ? std::string_view(cells[j]) : ""; }
  };

  Grid(std::span<const Line> lines, char separator, const ReadOptions& options) : marks_(options.missing) {
    std::map<int, int> widths;
    for (const Line& line : lines) {
      if (is_blank(line.text, separator)) continue;
      rows.push_back({split_cells(line.text, separator), line.number});
      if (++widths[size_of(rows.back().cells)] >= widths[width]) width = size_of(rows.back().cells);
    }
    regularity_ = 1.0 * widths[width] / std::max(1, size_of(rows));
    for (int i = size_of(rows) / 2; i < size_of(rows); ++i) fullest_ = std::max(fullest_, rows[i].filled());
    if (options.transposes()) return;  // and the expected names are not in the header
    // A small whole number may be a position, but training gives names.
    const bool all_names = options.training && options.training->has_header;
    for (const std::string& name : options.expected) {
      const auto position = plain_number(name);
      if (all_names || !position || std::abs(*position) > width || *position != std::floor(*position))
        expected_.insert(folded(name));
    }
    if (all_names) usual_line_ = options.training->top_line;
  }

  static bool numeric(std::string_view cell) {
    return spelled_number(cell, '.') || spelled_number(cell, ',');
  }
  bool word(std::string_view cell) const { return !marks_.match(cell) && !numeric(cell); }
  /// Whether a cell tells nothing of its row, since it may stand in a column of numbers without being one.
  bool neutral(std::string_view cell) const {
    return marks_.match(cell) || cell == kUnsavedFormula || (!numeric(cell) && spells_limit(cell));
  }
  /// Whether a row is as wide as the table, which a title is not.
  bool full(const Row& row) const { return 2 * row.filled() > fullest_ && row.reach() <= width + 1; }

  /// The first row that holds an expected name, or -1.
  int named_row() const {
    const auto expected = [&](const std::string& cell) {
      return expected_.contains(folded(without_hash(cell)));
    };
    const auto usual = std::ranges::find(rows, usual_line_, &Row::line);
    if (usual != rows.end() && usual != rows.begin() &&
        std::ranges::count_if(usual->cells, expected) >= std::max(1, size_of(expected_)) &&
        looks_like_header(static_cast<int>(usual - rows.begin())))
      return static_cast<int>(usual - rows.begin());
    bool first_full = true;
    for (int i = 0; !expected_.empty() && i < size_of(rows); ++i) {
      const bool wide = 2 * rows[i].filled() > fullest_;
      // Further down, the name may just be a value in a row of data.
      if ((wide || rows[i].filled() > 2) && std::ranges::any_of(rows[i].cells, expected) &&
          (first_full || (i + 1 < size_of(rows) && looks_like_header(i))))
        return i;
      first_full = first_full && !wide;
    }
    return -1;
  }

  /// How much the lines look like a table under this separator.
  double plausibility() const {
    constexpr int kCellsSeen = 20;
    double numbers = 0;
    double cells = 1e-9;
    for (const Row& row : rows) {
      for (int j = 0; j < std::min(kCellsSeen, row.reach()); ++j, ++cells) numbers += word(row[j]) ? 0 : 1;
    }
    const int named = named_row();
    const bool fits = named >= 0 && std::abs(size_of(rows[named].cells) - width) <= (width > 2 ? 1 : 0);
    return (width > 1 ? regularity_ : 0) + numbers / cells / 2 + (fits ? 2 : 0);
  }

  /// Whether most of what column j holds, in some rows from `first` on, is numbers.
  bool numeric_below(int first, int j) const {
    constexpr int kRowsSeen = 20;
    int balance = 0;
    for (int i = first; i < std::min(first + kRowsSeen, size_of(rows)); ++i) {
      if (!neutral(rows[i][j])) balance += numeric(rows[i][j]) ? 1 : -1;
    }
    return balance > 0;
  }

  /// How many of a row's cells above numeric columns are words, and how many are numbers.
  std::pair<int, int> above_numbers(int i) const {
    constexpr int kColumnsSeen = 40;  // at either end
    std::pair counts{0, 0};
    for (int j = 0; j < width; j = j == kColumnsSeen ? std::max(j + 1, width - kColumnsSeen) : j + 1) {
      if (!neutral(rows[i][j]) && numeric_below(i + 1, j))
        ++(numeric(rows[i][j]) ? counts.second : counts.first);
    }
    return counts;
  }

  /// Whether a row has words where those below have numbers, and nothing that data has.
  bool looks_like_units(int i, const ReadOptions& options) const {
    static const std::set<std::string> kGaps{"-",    "--",   "–",   "—",       ".",
                                             "n.a.", "none", "nil", "missing", "unknown"};
    const auto [words, numbers] = above_numbers(i);
    if (words < 2 || numbers > 0) return false;
    bool only_gaps = true;
    for (int j = 0; j < width; ++j) {
      const std::string_view cell = rows[i][j];
      if (neutral(cell)) continue;
      const bool gap = kGaps.contains(folded(cell));
      const auto has_it = [&](const auto& known) { return std::ranges::contains(known.second, cell); };
      const auto repeats = [&](const Row& row) { return row[j] == cell; };
      if (!gap && (std::ranges::any_of(options.labels, has_it) ||
                   std::any_of(rows.begin() + i + 1, rows.end(), repeats)))
        return false;
      only_gaps = only_gaps && (gap || !numeric_below(i + 1, j));
    }
    // Dashes may say that there are no units, or be a row that must be answered.
    return !(only_gaps && options.every_row);
  }

  bool looks_like_header(int i) const {
    const auto [words, numbers] = above_numbers(i);
    if (words > 0) return true;
    if (numbers > 0) return evenly_spaced(rows[i]) && !(i + 1 < size_of(rows) && evenly_spaced(rows[i + 1]));
    if (i + 1 == size_of(rows))
      return std::ranges::none_of(rows[i].cells, [&](const std::string& cell) { return numeric(cell); });
    // In a table of words, a header is the row whose cells never come again.
    for (int j = 0; j < width; ++j) {
      const auto repeats = [&](const Row& row) { return !row[j].empty() && row[j] == rows[i][j]; };
      if (std::any_of(rows.begin() + i + 1, rows.end(), repeats)) return false;
    }
    return true;
  }

  /// NumPy writes a header as a comment.
  static std::string_view without_hash(std::string_view cell) {
    return cell.starts_with("# ") ? cell.substr(2) : cell;
  }

  std::vector<Row> rows;
  int width = 0;  ///< the commonest number of cells

 private:
  /// As wavelengths and column numbers are.
  static bool evenly_spaced(const Row& row) {
    std::vector<double> values;
    for (const std::string& cell : row.cells) {
      if (const auto value = plain_number(cell)) values.push_back(*value);
    }
    const auto off_step = [&](double a, double b) {
      return !(std::abs(b - a - values[1] + values[0]) < 0.2 * std::abs(values[1] - values[0]));
    };
    return values.size() >= 5 && std::ranges::adjacent_find(values, off_step) == values.end();
  }

  MissingMarks marks_;
  std::set<std::string> expected_;
  int usual_line_ = 0;  ///< of the training file's header
  double regularity_ = 0;
  int fullest_ = 0;
};

/// The first lines that are not empty: 200, or fewer if they are long. Those above the header's line are
/// skipped.
std::vector<Line> first_lines(TextSource& source, std::string_view separators, const ReadOptions& options) {
  constexpr std::size_t kBytes = 24 << 10;
  std::vector<Line> lines;
  std::size_t bytes = 0;
  source.scan(separators, kBytes, [&](std::span<const Record> records) {
    for (const Record& record : records) {
      if (trimmed(record.text).empty() || record.line < options.header_line.value_or(0)) continue;
      lines.push_back({std::string(record.text), record.line});
      // Short lines are free, so that a long preamble does not use up the sample.
      bytes += record.text.size() > 100 ? record.text.size() : 0;
      if (lines.size() >= 200 ||
          (bytes > kBytes && lines.size() >= 8 && lines[lines.size() - 4].text.size() > 100))
        return false;
    }
    return true;
  });
  if (lines.empty())
    source.refuse(options.header_line.value_or(1), options.header_line
                                                       ? "there is no such line, but data.header gives it"
                                                       : "the file is empty");
  if (std::ranges::count(lines.front().text, '\0') > 1)
    source.refuse(
        lines.front().number,
        "this is not text, or it is UTF-16 without a byte-order mark; give data.format or data.encoding");
  return lines;
}

char find_separator(const std::vector<Line>& lines, const ReadOptions& options) {
  const char usual = options.training ? options.training->separator : '\0';
  const auto is_number = [](const Line& line) { return spelled_number(trimmed(line.text), ',').has_value(); };
  // A lone column with decimal commas would pass for two.
  if (usual != 0 && options.training->decimal == ',' && std::ranges::all_of(lines, is_number)) return usual;
  char best = usual != 0 ? usual : ',';
  double most = usual != 0 ? Grid(lines, usual, options).plausibility() : -1;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const auto has_it = [&](const Line& line) { return line.text.contains(separator); };
    if (separator != ',' && std::ranges::none_of(lines, has_it)) continue;
    if (separator != ' ' && most < 0 && separator == ',' &&
        std::ranges::none_of(lines, [](const Line& line) { return line.text.contains(' '); }))
      break;
    // Words have spaces, so those must make a clearly better table.
    const double plausibility = Grid(lines, separator, options).plausibility() - (separator == ' ' ? 0.1 : 0);
    if (plausibility <= most + 0.01) continue;
    best = separator;
    most = plausibility;
  }
  return best;
}

/// The position of the header among the grid's rows, and whether it is one rather than the first row of data.
std::pair<int, bool> find_header(const Grid& grid, const ReadOptions& options) {
  if (options.header_line) return {0, true};
  if (const int named = grid.named_row(); named >= 0 && options.header.value_or(true)) return {named, true};
  const bool headerless = options.training && !options.training->has_header;
  const bool untitled = headerless && options.training->top_line == 1;
  // A first row of data may be mostly empty, but unlike a title it has the table's width and starts with no
  // word.
  const auto starts_table = [&](const Grid::Row& row) {
    return grid.full(row) ||
           (size_of(row.cells) == grid.width && (untitled || (!grid.word(row[0]) && !row[0].empty())));
  };
  int first = static_cast<int>(std::ranges::find_if(grid.rows, starts_table) - grid.rows.begin()) %
              size_of(grid.rows);
  const auto [words, numbers] = grid.above_numbers(first);
  const bool likely = headerless ? words > 0 && numbers == 0 : grid.looks_like_header(first);
  if (!options.header.value_or(likely || options.transposes())) return {first, false};
  // A row of group names has gaps, where the names below it have none.
  if (first + 2 < size_of(grid.rows) && grid.rows[first + 1].filled() > grid.rows[first].filled() + 1 &&
      grid.above_numbers(first + 1).second == 0 && grid.above_numbers(first + 1).first > 0) {
    ++first;
  }
  return {first, true};
}

/// R writes no name above its row names. Those of features may repeat, or be fractions.
bool lacks_first_name(const Grid& grid, int header, bool of_features) {
  std::set<std::string_view> firsts;
  bool wider = false;
  for (int i = header + 1; i < size_of(grid.rows); ++i) {
    const Grid::Row& row = grid.rows[i];
    const auto number = plain_number(row[0]);
    const bool named =
        of_features || ((!number || *number == std::floor(*number)) && firsts.insert(row[0]).second);
    if (row.cells.size() != grid.rows[header].cells.size() + 1 || !named) return false;
    wider = wider || !row.cells.back().empty();
  }
  return wider;
}

/// The training file's mark, if a file with that separator is likely to share it; else 0.
char usual_decimal(const ReadOptions& options, char separator) {
  if (!options.training) return 0;
  const Conventions& usual = *options.training;
  return separator == usual.separator || (usual.decimal == ',' && separator != ',') ? usual.decimal : '\0';
}

void find_decimal(const Grid& grid, int first, const ReadOptions& options, Dialect& dialect) {
  std::map<char, int> votes;
  for (int i = first; i < size_of(grid.rows); ++i) {
    for (const std::string& cell : grid.rows[i].cells) {
      if (votes['.'] < 200) ++votes[only_decimal_mark(cell)];
    }
  }
  const char usual = usual_decimal(options, dialect.separator);
  const bool shown = votes[','] + votes['.'] > 0;
  const char voted = votes[','] > votes['.'] ? ',' : '.';
  dialect.decimal = options.decimal.value_or(shown || usual == 0 ? voted : usual);
  dialect.decimal_contested = !options.decimal && usual != 0 && dialect.decimal != usual;
  dialect.decimal_sure = options.decimal || ((shown || usual != 0) && !dialect.decimal_contested);
}

void find_text_columns(const Grid& grid, int first, const ReadOptions& options, Dialect& dialect) {
  const MissingMarks marks(options.missing);
  dialect.textual.resize(dialect.names.size());
  for (int i = first; i < size_of(grid.rows); ++i) {
    for (int j = 0; j < size_of(dialect.names); ++j) {
      if (!plain_number(grid.rows[i][j], dialect.decimal) && !marks.match(grid.rows[i][j]))
        dialect.textual[j] = 1;
    }
  }
  for (int i = first; dialect.in_doubt() && i < size_of(grid.rows); ++i) {
    for (int j = 0; j < size_of(dialect.names); ++j)
      dialect.textual[j] |= static_cast<char>(grid.rows[i][j].contains(dialect.decimal));
  }
}

}  // namespace

void Dialect::finish_row(CellCursor& cursor, int cells, const TextSource& source, int line) const {
  const int width = size_of(names);
  int reach = cells;
  for (; !cursor.done(); ++cells) reach = cursor.take().empty() ? reach : cells + 1;
  if (cursor.malformed())
    source.refuse(line, "text follows a closing quote; a quote inside a quoted cell must be doubled");
  if (cells >= least_cells && reach <= width) return;
  source.refuse(line, fmt::format("the row has {} cell{}, but the {} has {}{}", reach, reach == 1 ? "" : "s",
                                  header_line > 0 ? "header" : "first row", least_cells,
                                  reach > width && separator == ','
                                      ? "; a comma within a number or a text needs quotes around its cell"
                                      : ""));
}

void Dialect::describe(RawTable& table) const {
  static const std::map<char, std::string> kNames{
      {',', "commas"}, {';', "semicolons"}, {'\t', "tabs"}, {'|', "bars"}, {' ', "spaces"}};
  table.how = fmt::format("text separated by {}{}, {}",
                          kNames.contains(separator) ? kNames.at(separator) : std::string(1, separator),
                          decimal == ',' ? ", with decimal commas" : "",
                          header_line > 0 ? fmt::format("header on line {}", header_line) : "no header");
  table.has_header = header_line > 0;
  table.notes = notes;
  table.decimal = decimal;
  table.decimal_sure = decimal_sure;
  table.decimal_contested = decimal_contested;
  table.conventions = {.separator = separator,
                       .decimal = decimal_sure ? decimal : '\0',
                       .has_header = table.has_header,
                       .top_line = table.has_header ? header_line : first_line};
}

Dialect sniff_dialect(TextSource& source, const ReadOptions& options) {
  std::vector<Line> lines =
      first_lines(source, options.separator ? std::string(1, *options.separator) : ",;\t|", options);
  std::optional<char> separator = options.separator;
  if (std::string_view hint = lines.front().text;
      lines.size() > 1 && folded(hint.substr(hint.starts_with('"') ? 1 : 0, 4)) == "sep=") {
    hint.remove_prefix(hint.find('=') + 1);
    if (!separator && !hint.empty()) separator = hint.front();
    lines.erase(lines.begin());
  }
  Dialect dialect{.separator = separator ? *separator : find_separator(lines, options)};
  const Grid grid(lines, dialect.separator, options);
  if (grid.rows.empty()) source.refuse(lines.front().number, "the file is empty");

  auto [first, has_header] = find_header(grid, options);
  const Grid::Row& top = grid.rows[first];
  if (first > 0)
    dialect.notes.push_back(
        fmt::format("the table starts on line {}; what stands above it was skipped", top.line));
  dialect.names.resize(top.cells.size());
  dialect.least_cells = top.reach();
  if (has_header) {
    dialect.header_line = top.line;
    dialect.names = top.cells;
    dialect.names[0] = Grid::without_hash(top.cells[0]);
    if (lacks_first_name(grid, first, options.transposes())) {
      dialect.names.insert(dialect.names.begin(), "");
      ++dialect.least_cells;
    }
    ++first;
  }
  dialect.first_line = has_header ? top.line + 1 : top.line;
  if (options.every_row && first == 0)
    dialect.first_line = lines.front().number;  // which may be of empty cells
  if (has_header && !options.transposes() && first + 1 < size_of(grid.rows) &&
      grid.looks_like_units(first, options)) {
    dialect.notes.push_back(fmt::format(
        "line {} has words where the rows below have numbers, so it was skipped as a row of units",
        grid.rows[first].line));
    dialect.first_line = grid.rows[first++].line + 1;
  }
  find_decimal(grid, first, options, dialect);

  find_text_columns(grid, first, options, dialect);
  return dialect;
}

}  // namespace pare::input
