#include "experiments/config/data_keys.hpp"

#include <algorithm>
#include <map>

#include "experiments/input/numbers.hpp"

namespace pare::config {
namespace {

/// One character, or its name.
char read_mark(const Node& node, const std::map<std::string, char>& names, std::string_view allowed,
               const std::string& wanted) {
  const std::string& text = node.text();
  if (names.contains(text)) return names.at(text);
  if (text.size() != 1 || !allowed.contains(text.front())) node.expected(wanted);
  return text.front();
}

input::Roles read_survival(const Node& target) {
  target.allow({"time", "event"});
  return {.target = {target.require("time").text(), target.require("event").text()},
          .task = Task::kSurvival,
          .task_reason = "the target has a time and an event"};
}

input::Grouping read_grouping(const Node& node) {
  if (node.is("none")) return {.none = true};
  if (!node.is_map()) return {.column = node.text()};
  node.allow({"column", "pattern", "every"});
  if (const Node* every = node.find("every")) {
    if (node.children.size() > 1) every->fail("cannot be combined with column or pattern");
    return {.every = every->count()};
  }
  const Node* pattern = node.find("pattern");
  return {node.require("column").text(), pattern != nullptr ? std::optional(pattern->text()) : std::nullopt};
}

}  // namespace

const std::vector<std::string>& reading_keys() {
  static const std::vector<std::string> kKeys{
      "format",  "encoding", "separator",   "decimal",   "header",      "sheet", "matrix",
      "missing", "case",     "categorical", "transpose", "annotations", "join"};
  return kKeys;
}

const std::vector<std::string>& table_keys() {
  static const std::vector<std::string> kKeys = [] {
    std::vector<std::string> keys{"path",   "target",         "task",     "ignore",  "include",
                                  "groups", "feature_groups", "positive", "weights", "spectrum"};
    std::ranges::copy(reading_keys(), std::back_inserter(keys));
    return keys;
  }();
  return kKeys;
}

const Node* joined_path_of(const Node& owner) {
  const Node* join = owner.find("join");
  return join != nullptr && join->is_map() ? &join->require("path") : join;
}

Node lasting_join(const Node& owner) {
  Node join = owner.require("join");
  Node path = Node::of(joined_path_of(owner)->lasting_location());
  if (!join.is_map()) return path;
  join.put("path", path);
  return join;
}

input::ReadOptions read_options(const Node& data) {
  input::ReadOptions options;
  if (const Node* format = data.find("format")) {
    std::vector<std::string> formats = input::kFormats;
    std::ranges::copy(input::kColumnarFormats, std::back_inserter(formats));
    options.format = format->is("tsv") || format->is("text") ? "csv" : format->choice(formats);
  }
  if (const Node* encoding = data.find("encoding")) options.encoding = encoding->text();
  if (const Node* separator = data.find("separator")) {
    options.separator = read_mark(
        *separator,
        {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'}, {"bar", '|'}, {"space", ' '}},
        ",;\t| :^~!#", "comma, semicolon, tab, bar or space, or one such character");
  }
  if (const Node* decimal = data.find("decimal"))
    options.decimal = read_mark(*decimal, {{"point", '.'}, {"comma", ','}}, ".,", "point or comma");
  if (const Node* header = data.find("header"); header != nullptr && input::plain_number(header->text())) {
    options.header_line = header->count();
  } else if (header != nullptr) {
    options.header = header->locate([&] { return parse_flag("", header->text()); });
  }
  if (const Node* sheet = data.find("sheet")) options.sheet = sheet->text();
  if (const Node* matrix = data.find("matrix")) options.matrix = matrix->text();
  if (const Node* missing = data.find("missing")) options.missing = missing->texts();
  if (const Node* letter_case = data.find("case"))
    options.case_matters = letter_case->choice({"distinct", "same"}) == "distinct";
  if (const Node* categorical = data.find("categorical")) options.categorical = categorical->texts();
  if (const Node* transpose = data.find("transpose"))
    options.transpose = transpose->locate([&] { return parse_flag("", transpose->text()); });
  if (const Node* annotations = data.find("annotations")) {
    if (!options.transpose.value_or(false))
      annotations->fail("needs transpose; ignore leaves out a column of any other table");
    options.annotations = annotations->texts();
  }
  return options;
}

input::Roles read_roles(const Node& data) {
  const Node& target = data.require("target");
  input::Roles roles = target.is_map() ? read_survival(target) : input::Roles{.target = target.texts()};
  if (roles.target.empty()) target.expected("a column's name or position");
  if (const Node* ignore = data.find("ignore")) roles.ignore = ignore->texts();
  if (const Node* include = data.find("include")) roles.include = include->texts();
  if (const Node* categorical = data.find("categorical")) roles.categorical = categorical->texts();
  if (const Node* groups = data.find("groups")) roles.grouping = read_grouping(*groups);
  if (const Node* groups = data.find("feature_groups")) {
    if (!groups->is_map()) groups->expected("a map of names to lists of columns");
    for (const Node& group : groups->children) roles.feature_groups[group.key] = group.texts();
  }
  if (const Node* weights = data.find("weights")) roles.weights = weights->text();
  if (const Node* spectrum = data.find("spectrum")) roles.spectrum = spectrum->texts();
  if (const Node* positive = data.find("positive")) roles.positive = positive->text();
  if (const Node* task = data.find("task")) {
    roles.task = task->enumerator<Task>({kTaskNames.begin(), kTaskNames.end()});
    if (target.is_map() && roles.task != Task::kSurvival)
      task->expected("survival, since the target has a time and an event");
  }
  return roles;
}

}  // namespace pare::config
