#include "experiments/input/new_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "experiments/input/columns.hpp"
#include "experiments/input/conform.hpp"
#include "experiments/input/first_release.hpp"
#include "experiments/input/frame.hpp"
#include "experiments/input/join.hpp"
#include "experiments/input/numbers.hpp"
#include "experiments/input/paths.hpp"
#include "experiments/input/transposed.hpp"
#include "framework/core/error.hpp"
#include "framework/core/wording.hpp"

namespace pare::input {
namespace {

void inherit(ReadOptions& options, const Origin& origin, const std::filesystem::path& path) {
  options.missing.insert(options.missing.end(), origin.missing.begin(), origin.missing.end());
  options.case_matters = true;  // until the labels have met the trained ones
  const bool columnar = !columnar_format_of(extension_of(path)).empty();
  if (!options.matrix && !origin.matrix.empty() && !columnar) options.matrix = origin.matrix;
  options.training = origin.conventions;
  options.every_row = true;
  const std::string extension = extension_of(path);
  if (!extension.empty() && extension != origin.extension && path.extension() != origin.extension) return;
  if (!options.format && !origin.format.empty()) options.format = origin.format;
  if (!options.encoding && origin.encoding != "utf-8") options.encoding = origin.encoding;
}

void expect_features(ReadOptions& options, const std::vector<FeatureCode>& needed) {
  for (const FeatureCode& code : needed) {
    options.expected.push_back(code.name);
    const double index = code.name.starts_with('f') ? plain_number(code.name.substr(1)).value_or(0) : 0;
    options.least_features = std::max(options.least_features, static_cast<int>(std::clamp(index, 0.0, 1e9)));
  }
}

/// Without a header, a column is known only by its position in the training file, whose targets may now be
/// absent. Returns the name that each such column has in a file of `columns`.
std::map<std::string, std::string> renumbering(const Origin& origin, const Table& table) {
  const int columns = size_of(table.columns);
  std::map<std::string, std::string> names;
  if (table.has_header || origin.headerless_columns == 0) return names;
  if (columns == origin.headerless_columns) {
    if (std::ranges::contains(origin.target_positions, columns - 1) ||
        !distinct_values(table.columns.back()).empty())
      return names;
    throw UserError(
        fmt::format("{} has no header and an empty last column, so it is not clear whether it has the "
                    "target; give it a header with the names of training, V1 to V{}",
                    table.file, columns));
  }
  const Subset present = without(sequence(origin.headerless_columns),
                                 top(origin.target_positions, size_of(origin.target_positions)));
  if (columns != size_of(present)) {
    throw UserError(
        fmt::format("{} has no header, so it must have the {} columns of the training file, or {} without "
                    "the target; it has {}",
                    table.file, origin.headerless_columns, present.size(), columns));
  }
  for (int j = 0; j < columns; ++j) {
    if (present[j] != j) names[numbered_name(present[j])] = numbered_name(j);
  }
  return names;
}

void require_numbers(const Table& table, const Column& column) {
  if (!column.categorical()) return;
  const double* word = std::ranges::find_if(column.values, [&](double level) {
    return !std::isnan(level) && !plain_number(column.levels[static_cast<int>(level)]);
  });
  const auto row = word == column.values.end() ? 0 : word - column.values.begin();
  throw UserError(table.at(
      table.lines[row],
      fmt::format(
          "column {} held numbers in training, but has text here{}", column.name,
          word == column.values.end() ? "" : ": " + column.levels[static_cast<int>(*word)].substr(0, 60))));
}

/// `here` gives the name that a column of training has in this table.
void find_all(NewRows& rows, const std::vector<FeatureCode>& needed, const std::vector<std::string>& shown,
              const Reading& reading, const std::function<std::string(const std::string&)>& here) {
  const ColumnFinder finder(rows.table.columns);
  std::vector<std::string> missing;
  const auto find = [&](const std::string& name) {
    const int position = finder.position(here(name));
    if (position < 0 && !std::ranges::contains(missing, name)) missing.push_back(name);
    return position;
  };
  for (const FeatureCode& code : needed) rows.sources.push_back(find(code.name));
  for (const std::string& name : shown) rows.shown.push_back(find(name));
  if (!missing.empty()) {
    if (!rows.table.in_memory) require_right_way_up(rows.table, missing);
    const bool unjoined = reading.how.contains(kJoinedWith) && !rows.table.options.join;
    throw UserError(fmt::format(
        "{} lacks {}: {}{}", rows.table.file, counted(size_of(missing), "column"), listed(missing, 20),
        unjoined ? ". Training joined a second table, which may have to be joined here too" : ""));
  }
  for (int j = 0; j < size_of(shown); ++j)
    rows.shown_names.push_back(rows.table.has_header ? rows.table.header_of(rows.shown[j]) : shown[j]);
}

void conform(NewRows& rows, const std::vector<FeatureCode>& needed, const Origin& origin,
             const Reading& reading) {
  Table& table = rows.table;
  std::vector<bool> done(
      table.columns.size());  // a feature may be needed both itself and as part of a spectrum
  for (int j = 0; j < size_of(needed); ++j) {
    if (done[rows.sources[j]]) continue;
    done[rows.sources[j]] = true;
    const FeatureCode& code = needed[j];
    Column& column = table.columns[rows.sources[j]];
    table.require_sound(column.name);
    if (code.categorical) {
      conform_labels(table, column, code.levels, origin.case_matters);
      continue;
    }
    require_numbers(table, column);
    if (origin.has_conventions) {
      if (std::ranges::all_of(column.values, [](double value) { return std::isnan(value); }))
        table.notes.push_back(
            fmt::format("column {} has no values, so it counts as missing in every row", column.name));
      conform_unit(table, column, origin.conventions.unit_of(code.name), code.median);
    } else {
      FirstReleaseTraining(reading).rescale(table, column, code);
    }
  }
}

}  // namespace

NewRows read_new_rows(const std::filesystem::path& path, ReadOptions options, const Origin& origin,
                      const Reading& reading, const std::vector<FeatureCode>& needed,
                      std::vector<std::string> shown) {
  inherit(options, origin, path);
  if (!origin.has_conventions) FirstReleaseTraining(reading).prepare(options, origin);
  expect_features(options, needed);
  for (const auto& [column, reason] : reading.set_aside) {
    if (reason == kAnnotation) options.annotations.push_back(column);
  }
  std::map<std::string, std::string> renamed;
  const auto here = [&](const std::string& name) { return renamed.contains(name) ? renamed.at(name) : name; };
  const InputFile file(path);
  const auto read = [&] {
    ReadOptions settled = options;
    settled.mentioned = shown;
    for (const std::string& name : shown) settled.verbatim.push_back(here(name));
    for (const FeatureCode& code : needed) {
      if (code.categorical) settled.labels[here(code.name)] = code.levels;
    }
    return read_table(file, std::move(settled));
  };
  NewRows rows{.table = read()};
  renamed = renumbering(origin, rows.table);
  std::vector<std::string> spelled_out;
  const ColumnFinder ranges(rows.table.columns);
  for (const std::string& name : shown) {
    const std::vector<int> range = ranges.range(name);
    std::ranges::copy(range.empty() ? std::vector{name} : pick(names_of(rows.table.columns), range),
                      std::back_inserter(spelled_out));
  }
  if (std::exchange(shown, spelled_out) != spelled_out || !renamed.empty()) rows.table = read();

  find_all(rows, needed, shown, reading, here);
  conform(rows, needed, origin, reading);
  return rows;
}

NewRows match_new_rows(Table table, const Origin& origin, const Reading& reading,
                       const std::vector<FeatureCode>& needed) {
  constexpr std::size_t kTooManyToBeNew = 10;
  require_well_formed(table);
  mark_missing(table, origin.missing);
  NewRows rows{.table = std::move(table)};
  find_all(rows, needed, {}, reading, [](const std::string& name) { return name; });
  conform(rows, needed, origin, reading);
  for (int j = 0; j < size_of(needed); ++j) {
    const std::vector<std::string>& trained = needed[j].levels;
    const std::vector<std::string>& labels = rows.table.columns[rows.sources[j]].levels;
    if (labels.size() < std::clamp<std::size_t>(trained.size(), 2, kTooManyToBeNew) ||
        std::ranges::find_first_of(labels, trained) != labels.end())
      continue;
    throw UserError(fmt::format("column {} has the labels {}, but had {} in training; code both alike",
                                needed[j].name, listed(labels, 5), listed(trained, 5)));
  }
  return rows;
}

}  // namespace pare::input
