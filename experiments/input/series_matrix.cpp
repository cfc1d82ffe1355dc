#include "experiments/input/series_matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "experiments/input/cells.hpp"
#include "experiments/input/columns.hpp"
#include "experiments/input/join.hpp"
#include "experiments/input/labels.hpp"
#include "experiments/input/transposed.hpp"
#include "framework/core/error.hpp"

namespace pare::input {
namespace {

constexpr std::string_view kSampleField = "!Sample_";

/// The lines above the table.
struct Preamble {
  std::vector<std::vector<std::string>> fields;  ///< of the samples: a name, and a cell for each
  int header_line = 0;
  bool has_values = false;
};

/// GEO does not double a quote within a cell, so every tab parts two cells.
std::vector<std::string> field_cells(std::string_view line) {
  // A spreadsheet may have saved it with another separator, which then follows the field's name.
  const std::size_t first = line.find_first_of("\t,;");
  if (first != std::string::npos && line[first] != '\t') return split_cells(line, line[first]);
  std::vector<std::string> cells;
  for (const auto part : std::views::split(line, '\t')) {
    const std::string_view cell = trimmed(std::string_view(part));
    const bool quoted = cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
    cells.emplace_back(quoted ? cell.substr(1, cell.size() - 2) : cell);
  }
  return cells;
}

/// Without any blanks, quotes and separators before its first cell.
std::string_view start_of(const Record& line) {
  return line.text.substr(std::min(line.text.find_first_not_of(" \t\",;"), line.text.size()));
}

Preamble read_preamble(TextSource& source) {
  Preamble preamble;
  source.scan("", 1 << 16, [&](std::span<const Record> lines) {
    for (const Record& line : lines) {
      const std::string_view start = start_of(line);
      if (start.starts_with(kSampleField)) preamble.fields.push_back(field_cells(line.text));
      if (start.empty() || start.starts_with('!')) continue;
      preamble.has_values = preamble.header_line > 0;
      if (preamble.has_values) return false;
      preamble.header_line = line.line;
    }
    return true;
  });
  return preamble;
}

/// The cells of the samples by name. A characteristic goes by the key in its own cell, since GEO moves the
/// later ones up where a sample lacks one.
std::map<std::string, std::vector<std::string>> descriptions_of(const Preamble& preamble, int samples) {
  std::map<std::string, std::vector<std::string>> described;
  std::map<std::string, int> lines;
  for (const std::vector<std::string>& cells : preamble.fields) {
    const std::string field = cells.front().substr(std::min(kSampleField.size(), cells.front().size()));
    const bool keyed = field.starts_with("characteristics");
    if (!keyed && field != "title" && field != "description" && !field.starts_with("source_name")) continue;
    const std::string plain = ++lines[field] == 1 ? field : fmt::format("{}_{}", field, lines[field]);
    for (int i = 0; i < std::min(samples, size_of(cells) - 1); ++i) {
      std::string name = plain;
      std::string_view value = cells[i + 1];
      if (const std::size_t colon = value.find(':'); keyed && colon != std::string::npos && colon > 0) {
        name = tidied(value.substr(0, colon)) + (field.ends_with("_ch2") ? "_ch2" : "");
        value = trimmed(value.substr(colon + 1));
      }
      if (value.empty()) continue;
      std::string& cell = described.try_emplace(name, samples).first->second[i];
      cell += fmt::format("{}{}", cell.empty() ? "" : "; ", value);
    }
  }
  return described;
}

Table read_descriptions(const TextSource& source, const Preamble& preamble, const ReadOptions& options) {
  const auto accessions = std::ranges::find(preamble.fields, "!Sample_geo_accession",
                                            [](const auto& cells) { return cells.front(); });
  if (accessions == preamble.fields.end())
    source.refuse(1, "this series matrix lacks the line !Sample_geo_accession, which names its samples");
  RawTable raw;
  raw.file = source.name();
  raw.how = "a GEO series matrix";
  raw.number_samples(size_of(*accessions) - 1);
  raw.columns.push_back(column_of_words("sample", std::span(*accessions).subspan(1)));
  for (const auto& [name, cells] : descriptions_of(preamble, raw.rows()))
    raw.columns.push_back(column_of_words(name, cells));
  Table table = settle_table(std::move(raw), options);
  for (const Column& column : table.columns) table.aside[column.name] = "describes the samples";
  return table;
}

}  // namespace

bool is_series_matrix(TextSource& source) {
  std::string first;
  source.scan("", 1, [&](std::span<const Record> lines) {
    for (const Record& line : lines) first = first.empty() ? start_of(line) : first;
    return first.empty();
  });
  return first.starts_with("!Series_") || first.starts_with("!Sample_title");
}

Table read_series_matrix(TextSource& source, const ReadOptions& options) {
  const Preamble preamble = read_preamble(source);
  ReadOptions turned = options;
  turned.transpose = true;
  turned.spells_ids = true;
  turned.header_line = preamble.header_line;
  Table descriptions = read_descriptions(source, preamble, turned);
  descriptions.options = options;
  if (!preamble.has_values) {
    if (options.spells_ids) return descriptions;  // to a join
    throw UserError(source.name() +
                    " describes its samples, but holds no values; give the series' file of counts as the "
                    "data, and join this one to it");
  }
  Table table = settle_table(read_transposed(source, turned), turned);
  table.how = descriptions.how;
  table.options = options;
  join_by_id(table, std::move(descriptions), std::nullopt);
  return table;
}

}  // namespace pare::input
