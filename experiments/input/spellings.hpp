#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pare {

/// The cells of a column as they were written, end to end.
class Spellings {
 public:
  bool empty() const { return ends_.empty(); }
  void add(std::string_view cell) { ends_.push_back(text_.append(cell).size()); }

  std::string_view operator[](std::size_t row) const {
    const std::size_t first = row == 0 ? 0 : ends_[row - 1];
    return std::string_view(text_).substr(first, ends_[row] - first);
  }

 private:
  std::string text_;
  std::vector<std::size_t> ends_;
};

}  // namespace pare
