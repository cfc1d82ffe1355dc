#pragma once

#include <filesystem>

#include "experiments/input/input_file.hpp"
#include "experiments/input/table.hpp"

namespace pare::input {

/// Throws a UserError that names the file, and the line where there is one.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});
Table read_table(const InputFile& file, ReadOptions options);
/// The same for text in memory, of options.format.
Table read_text_table(std::string text, const std::string& name, const ReadOptions& options = {});

}  // namespace pare::input
