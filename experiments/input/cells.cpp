#include "experiments/input/cells.hpp"

#include <algorithm>

namespace pare::input {

std::string_view CellCursor::take() {
  const auto separator_from = [&](std::size_t from) {
    return std::min(separator_ == ' ' ? rest_.find_first_of(" \t", from) : rest_.find(separator_, from),
                    rest_.size());
  };
  while (!rest_.empty() && rest_.front() != separator_ && (rest_.front() == ' ' || rest_.front() == '\t'))
    rest_.remove_prefix(1);
  if (!rest_.starts_with('"')) {
    const std::string_view cell = rest_.substr(0, separator_from(0));
    pass(cell.size());
    return trimmed(cell);
  }
  unquoted_.clear();
  std::size_t at = 1;
  for (bool doubled = true; doubled;) {
    const std::size_t quote = std::min(rest_.find('"', at), rest_.size());
    doubled = quote + 1 < rest_.size() && rest_[quote + 1] == '"';
    unquoted_ += rest_.substr(at, quote - at + (doubled ? 1 : 0));
    at = std::min(quote + (doubled ? 2 : 1), rest_.size());
  }
  const std::size_t end = separator_from(at);
  malformed_ = malformed_ || !trimmed(rest_.substr(at, end - at)).empty();
  pass(end);
  return trimmed(unquoted_);
}

std::vector<std::string> split_cells(std::string_view record, char separator) {
  std::vector<std::string> cells;
  for (CellCursor cursor(record, separator); !cursor.done();) cells.emplace_back(cursor.take());
  return cells;
}

bool is_markup(std::string_view record) {
  if (record.starts_with('"')) record.remove_prefix(1);
  return record.starts_with("```") || record.starts_with("!series_matrix_table_end") ||
         record.starts_with("#q2:types");
}

bool is_blank(std::string_view record, char separator) {
  const auto filler = [&](char letter) {
    return letter == separator || letter == ' ' || letter == '\t' || letter == '"';
  };
  return std::ranges::all_of(record, filler) || is_markup(record);
}

}  // namespace pare::input
