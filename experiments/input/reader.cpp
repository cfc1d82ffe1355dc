#include "experiments/input/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "experiments/input/formats.hpp"
#include "experiments/input/frame.hpp"
#include "experiments/input/host.hpp"
#include "experiments/input/join.hpp"
#include "experiments/input/paths.hpp"
#include "experiments/input/series_matrix.hpp"
#include "framework/core/error.hpp"
#include "framework/core/scope.hpp"
#include "framework/core/subset.hpp"

namespace pare::input {
namespace {

std::string format_of(const InputFile& file) {
  const std::string& extension = file.extension();
  if (extension == ".xlsx" || extension == ".xlsm" || std::ranges::contains(file.parts(), "xl/workbook.xml"))
    return "xlsx";
  if (extension == ".mat" || extension == ".arff" || extension == ".libsvm") return extension.substr(1);
  if (extension == ".svm" || extension == ".svmlight") return "libsvm";
  if (std::string columnar = columnar_format_of(extension); !columnar.empty()) return columnar;
  for (const char* other : {".xls", ".xlsb", ".ods", ".rar", ".npy", ".rds", ".sav", ".dta"}) {
    if (extension != other) continue;
    throw UserError(fmt::format("cannot read {}: save it in one of these formats: {}", file.name(),
                                fmt::join(kFormats, ", ")));
  }
  return "csv";
}

Table read_text(TextSource source, const std::string& format, const ReadOptions& options) {
  if (format != "csv" && options.transpose.value_or(false))
    throw KeyError("transpose", fmt::format("does not apply to {}, whose rows are samples", format));
  if (format == "arff") return settle_table(read_arff(source, options), options);
  if (format == "libsvm") return settle_table(read_libsvm(source, options), options);
  if (options.transpose.value_or(true) && is_series_matrix(source))
    return read_series_matrix(source, options);
  return settle_table(read_delimited(source, options), options);
}

Table read_columnar(const InputFile& file, const std::string& format, const ReadOptions& options) {
  const Host* host = Host::current();
  if (host == nullptr) {
    throw UserError(
        fmt::format("cannot read {}: {} files need the pare command of pare's Python package, with pyarrow. "
                    "Or save it in one of these formats: {}",
                    file.name(), format, fmt::join(kFormats, ", ")));
  }
  Table table = host->read_columnar(file, format);
  table.file = file.name();
  table.how = format;
  require_well_formed(table);
  apply_options(table, options);
  return table;
}

Table parse_file(const InputFile& file, const ReadOptions& options) {
  const std::string format = options.format ? *options.format : format_of(file);
  if (std::ranges::contains(kColumnarFormats, format)) return read_columnar(file, format, options);
  if (format == "xlsx") return settle_table(read_xlsx(file, options), options);
  if (format == "mat") return settle_table(read_mat(file, options), options);
  try {
    return read_text(TextSource(file, options.encoding.value_or("utf-8")), format, options);
  } catch (const KeyError&) {
    throw;
  } catch (const UserError& error) {
    if (options.format || !file.extension().empty() || !is_stream(file.path())) throw;
    throw UserError(
        fmt::format("{} (a pipe is read as delimited text unless data.format says otherwise)", error.what()));
  }
}

}  // namespace

void require_distinct(std::vector<double> indices, const TextSource& source, int line) {
  if (!std::ranges::is_sorted(indices)) std::ranges::sort(indices);
  if (const auto twice = std::ranges::adjacent_find(indices); twice != indices.end())
    source.refuse(line, fmt::format("the row gives index {} twice", *twice));
}

void require_room(const std::string& file, double rows, double columns) {
  constexpr double kMostColumns = 5e6;
  constexpr double kMostRows = 5e8;
  if (columns > kMostColumns || rows > kMostRows) {
    throw UserError(fmt::format("{} has {:.0f} rows and {:.0f} columns; the limits are {:.0f} and {:.0f}",
                                file, rows, columns, kMostRows, kMostColumns));
  }
  const double memory = usable_memory();
  if (8 * rows * columns <= memory / 3) return;
  throw UserError(
      fmt::format("{} has about {:.0f} rows of {:.0f} numbers, or {:.1f} GB; the limit is a third of the "
                  "memory, {:.1f} GB",
                  file, rows, columns, 8e-9 * rows * columns, memory / 3e9));
}

Table read_table(const std::filesystem::path& path, const ReadOptions& options) {
  return read_table(InputFile(path), options);
}

Table read_table(const InputFile& file, ReadOptions options) {
  options.spells_ids = options.spells_ids || options.join;
  if (options.join && options.join->on) {
    options.verbatim.push_back(*options.join->on);
    options.mentioned.push_back(*options.join->on);
  }
  Table table = parse_file(file, options);
  table.extension = extension_of(file.path());
  add_joined(table, options);
  return table;
}

Table read_text_table(std::string text, const std::string& name, const ReadOptions& options) {
  return read_text(TextSource(name, std::move(text), options.encoding.value_or("utf-8")),
                   options.format.value_or("csv"), options);
}

}  // namespace pare::input
