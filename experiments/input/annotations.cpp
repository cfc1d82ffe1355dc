#include "experiments/input/annotations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "experiments/input/columns.hpp"
#include "experiments/input/labels.hpp"
#include "experiments/input/numbers.hpp"
#include "framework/core/error.hpp"
#include "framework/core/wording.hpp"

namespace pare::input {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

bool is_usual_annotation(const std::string& header) {
  static const std::set<std::string> kUsual{
      "chr",    "chrom",    "chromosome",   "start",      "end",         "stop",     "pos",        "position",
      "strand", "length",   "width",        "genelength", "geneid",      "genename", "genesymbol", "symbol",
      "entrez", "entrezid", "entrezgeneid", "taxid",      "description", "taxonomy"};
  std::string letters = folded(header);
  std::erase_if(letters, [](char letter) { return std::string_view(" _.-").contains(letter); });
  return kUsual.contains(letters);
}

/// Whether each column has words in the rows that hold numbers. A row of labels, such as the classes, tells
/// nothing.
std::vector<char> wordy_columns(const std::vector<std::string>& header, const TextRows& rows,
                                const ReadOptions& options) {
  constexpr int kWordsPerNumber = 9;
  const MissingMarks marks(options.missing);
  std::vector<int> others = sequence(size_of(header));
  std::erase_if(others, [&](int j) { return j == 0 || is_usual_annotation(header[j]); });
  std::vector<int> balance(header.size());
  for (const std::vector<std::string>& row : rows) {
    std::vector<int> numbers;
    std::vector<int> words;
    for (const int j : others) {
      if (marks.match(row[j])) continue;
      const bool number = plain_number(row[j]) || spelled_number(row[j], '.') || spelled_number(row[j], ',');
      (number || spells_limit(row[j]) ? numbers : words).push_back(j);
    }
    if (2 * numbers.size() < words.size()) continue;
    for (const int j : words) ++balance[j];
    for (const int j : numbers) balance[j] -= kWordsPerNumber;
  }
  std::vector<char> wordy(header.size());
  std::ranges::transform(balance, wordy.begin(), [](int excess) { return excess > 0; });
  return wordy;
}

/// Whether the first column is the row numbers that R and pandas write.
bool starts_with_counter(const std::vector<std::string>& header, const TextRows& rows) {
  int next = rows.front().front() == "0" ? 0 : 1;
  return header.front().empty() &&
         std::ranges::all_of(rows, [&](const auto& row) { return row.front() == std::to_string(next++); });
}

}  // namespace

SampleColumns SampleColumns::of(const std::string& file, const std::vector<std::string>& header, int names,
                                const std::vector<char>& wordy, const ReadOptions& options) {
  const std::vector<char> present = among(header, options.annotations);
  for (int i = 0; !options.training && i < size_of(present); ++i) {
    const std::string& name = options.annotations[i];
    if (present[i] == 0)
      throw KeyError("annotations", fmt::format("cannot be {}; {}", name, suggest(name, header)));
  }
  const std::vector<char> given = among(options.annotations, header);
  SampleColumns parts{.names = names};
  for (int j = names + 1; j < size_of(header); ++j) {
    if (wordy[j] == 0 && given[j] == 0 && !is_usual_annotation(header[j])) {
      parts.samples.push_back(j);
    } else if (!header[j].empty()) {
      parts.annotations.push_back(header[j]);
    }
  }
  if (parts.samples.empty())
    throw UserError(file +
                    " must have a column that names the features, and then one of numbers for each sample");
  return parts;
}

SampleColumns SampleColumns::of(const std::string& file, const std::vector<std::string>& header,
                                const TextRows& rows, const ReadOptions& options) {
  const auto is_void = [&](int j) {
    return header[j].empty() && std::ranges::all_of(rows, [&](const auto& row) { return row[j].empty(); });
  };
  std::vector<char> wordy = wordy_columns(header, rows, options);
  for (int j = 0; j < size_of(header); ++j) wordy[j] |= static_cast<char>(is_void(j));
  int names = 0;
  while (names + 1 < size_of(header) && is_void(names)) ++names;
  if (header.size() > 1 && starts_with_counter(header, rows) &&
      (wordy[1] != 0 || is_usual_annotation(header[1])))
    names = 1;
  return of(file, header, names, wordy, options);
}

}  // namespace pare::input
