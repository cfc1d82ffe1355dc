#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "experiments/input/numbers.hpp"

namespace pare::input {

/// Walks the cells of one record. A cell may be in double quotes, which are doubled inside it, and may have
/// blanks around it. The separator ' ' stands for any run of blanks.
class CellCursor {
 public:
  CellCursor(std::string_view record, char separator)
      : rest_(separator == ' ' ? trimmed(record) : record), separator_(separator) {}

  bool done() const { return done_; }
  /// Whether text followed a closing quote.
  bool malformed() const { return malformed_; }

  /// Takes the next cell if it is a bare number.
  bool take_number(char decimal, double& value) {
    const std::size_t length = read_number_prefix(rest_, decimal, value);
    if (length == 0 || (length < rest_.size() && rest_[length] != separator_)) return false;
    pass(length);
    return true;
  }

  /// Takes the next cell, trimmed. The text is valid until the next call.
  std::string_view take();

 private:
  /// Moves past `length` characters and the separator after them.
  void pass(std::size_t length) {
    done_ = length >= rest_.size();
    rest_.remove_prefix(done_ ? rest_.size() : length + 1);
    if (separator_ == ' ') rest_ = trimmed(rest_);
  }

  std::string_view rest_;
  char separator_;
  bool done_ = false;
  bool malformed_ = false;
  std::string unquoted_;
};

std::vector<std::string> split_cells(std::string_view record, char separator);
/// Whether it is a Markdown code fence, the end of a GEO series matrix, or QIIME's row of types.
bool is_markup(std::string_view record);
/// Whether a record has no cell with anything in it, or is markup.
bool is_blank(std::string_view record, char separator);

}  // namespace pare::input
