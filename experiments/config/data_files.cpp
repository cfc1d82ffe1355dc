#include "experiments/config/data_files.hpp"

#include <fmt/format.h>

#include "experiments/config/data_keys.hpp"
#include "experiments/config/method_keys.hpp"
#include "experiments/config/split_keys.hpp"
#include "experiments/input/columns.hpp"
#include "experiments/input/file.hpp"
#include "experiments/input/frame.hpp"
#include "experiments/input/join.hpp"
#include "experiments/input/paths.hpp"
#include "experiments/input/reader.hpp"
#include "experiments/input/transposed.hpp"

namespace pare::config {

namespace {

/// The pipes that an experiment has named so far. Several data sets may share one.
using Pipes = std::map<std::filesystem::path, input::InputFile>;

/// A file that cannot be opened is the key's mistake; one that cannot be parsed names its own line.
input::InputFile open_named_file(const Node& path, Pipes& pipes) {
  const std::filesystem::path file = path.location();
  try {
    input::require_readable(file);
  } catch (const UserError& error) {
    path.fail(fmt::format("must be a readable file; {}", error.what()));
  }
  if (!input::is_stream(file)) return input::InputFile(file);
  return pipes.try_emplace(std::filesystem::absolute(file), file).first->second;
}

/// Null unless the caller gave a table in place of a path.
Table* table_in(const Node& path) {
  const auto* given = std::any_cast<std::shared_ptr<Table>>(&path.object);
  return given == nullptr ? nullptr : given->get();
}

Table read_named_table(const Node& path, const Node& data, const input::ReadOptions& options, Pipes& pipes) {
  return data.locate([&] {
    Table* given = table_in(path);
    if (given == nullptr) return input::read_table(open_named_file(path, pipes), options);
    input::apply_options(*given, options);
    input::add_joined(*given, options);
    return std::move(*given);
  });
}

std::shared_ptr<const input::Join> open_join(const Node& owner, Pipes& pipes) {
  const Node* path = joined_path_of(owner);
  if (path == nullptr) return nullptr;
  const Node& join = owner.require("join");
  std::vector<std::string> keys = reading_keys();
  std::erase_if(keys, [](const std::string& key) { return key == "join" || key == "categorical"; });
  keys.insert(keys.end(), {"path", "on"});
  if (join.is_map()) join.allow(keys);
  using Source = decltype(input::Join::source);
  Table* given = table_in(*path);
  if (given != nullptr) given->file = "the joined table";
  const Node* on = join.find("on");
  return std::make_shared<input::Join>(
      given != nullptr ? Source(std::move(*given)) : Source(open_named_file(*path, pipes)),
      read_options(join), on != nullptr ? std::optional(on->text()) : std::nullopt);
}

/// The options under which a test file is read as the data's own was.
input::ReadOptions following(const Data& data) {
  const Table& table = data.table;
  input::ReadOptions options = table.options;
  options.training = table.conventions;
  options.annotations = table.annotations;
  options.expected.clear();
  input::require_right_way_up(table, data.roles.target);
  for (const std::string& target : data.roles.target) {
    for (const int j : input::find_targets(table.columns, target))
      options.expected.push_back(table.columns[j].name);
  }
  options.least_features = size_of(table.columns) - 1;
  for (const Column& column : table.columns) {
    if (column.categorical()) options.labels[column.name] = column.levels;
  }
  return options;
}

/// Its table is still empty, but for the options under which it is to be read.
Data read_data_keys(const Node& node) {
  std::vector<std::string> keys = table_keys();
  keys.insert(keys.end(), {"name", "metric", "model"});
  node.allow(keys);
  const std::filesystem::path path = node.require("path").location();
  const Node* name = node.find("name");
  Data data{.name = name != nullptr ? name->text() : input::stem_of(path),
            .roles = read_roles(node),
            .metric = read_metric(node),
            .model = read_model(node)};
  data.table.options = read_options(node);
  return data;
}

void read_tables(Data& data, const Node& node, const Node& experiment, const Study& study, Pipes& pipes) {
  const Roles& roles = data.roles;
  input::ReadOptions options = data.table.options;
  options.expected = roles.target;
  options.mentioned = NestedSplits::of(study.search, study.test).columns(roles.include);
  if (roles.grouping.column) options.mentioned.push_back(*roles.grouping.column);
  if (roles.weights) options.mentioned.push_back(*roles.weights);
  for (const auto* names : {&roles.ignore, &roles.include})
    std::ranges::copy(*names, std::back_inserter(options.mentioned));
  options.join = open_join(node, pipes);
  const Node& path = node.require("path");
  data.table = read_named_table(path, node, options, pipes);

  const Node* file = test_file_of(experiment);
  if (file == nullptr) return;
  if (input::is_stream(path.location()) && file->location() == path.location())
    file->fail("cannot be the pipe that gives the data");
  options = node.locate([&] { return following(data); });
  if (auto own = open_join(experiment.require("cv").require("test"), pipes)) options.join = std::move(own);
  data.test = read_named_table(*file, node, options, pipes);
}

}  // namespace

std::shared_ptr<const input::Join> read_join(const Node& owner) {
  Pipes pipes;
  return open_join(owner, pipes);
}

std::vector<Data> read_data(const Node& experiment, const Study& study) {
  const Node& given = experiment.require("data");
  if (given.items().empty()) given.expected("a table, or a list of them");
  std::vector<Data> all(given.items().size());
  // A mistake in any key is found before a long file is read.
  std::ranges::transform(given.items(), all.begin(), read_data_keys);
  Pipes pipes;
  for (int i = 0; i < size_of(all); ++i) read_tables(all[i], given.items()[i], experiment, study, pipes);
  return all;
}

}  // namespace pare::config
