#include "experiments/config/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <sstream>

#include "experiments/input/numbers.hpp"
#include "experiments/input/text_source.hpp"

namespace pare::config {
namespace {

constexpr std::size_t kDeepestNesting = 32;
constexpr std::size_t kLargestYamlFile = 16 << 20;
constexpr std::size_t kLargestTree = 128 << 20;

std::string dotted(const std::string& path, const std::string& key) {
  return path.empty() ? key : path + "." + key;
}

/// Builds the tree from the parser's events, so that no key is merged and no alias expanded unseen.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(const std::string& file, const std::string& path)
      : root_{.file = file, .line = 1, .path = path} {}

  Node take_root() { return std::move(root_); }

  [[noreturn]] void refuse(const YAML::Mark& mark, const std::string& rule) const {
    Node{.file = root_.file, .line = mark.line + 1, .path = root_.path}.fail(rule);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(started_, true)) refuse(mark, "must be one YAML document, but more follows it");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({}, mark, anchor); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    add(Node::of(text), mark, anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchored_.contains(anchor)) refuse(mark, "has an alias inside the value that it stands for");
    add(anchored_.at(anchor), mark, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({{.kind = Node::Kind::kList}, mark, anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({Node::empty_map(), mark, anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::Mark mark;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> key;  ///< of a map's entry whose value is yet to come
  };

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    add(std::move(closed.node), closed.mark, closed.anchor);
  }

  void add(Node node, const YAML::Mark& mark, YAML::anchor_t anchor) {
    node.line = mark.line + 1;
    charge(node, mark, open_.size());
    if (anchor != YAML::NullAnchor) anchored_[anchor] = node;
    if (open_.empty()) {
      place(node, root_.path);
      root_ = std::move(node);
      return;
    }
    Open& parent = open_.back();
    if (!parent.node.is_map()) {
      node.key = std::to_string(parent.node.children.size() + 1);
    } else if (parent.key) {
      node.key = parent.key->scalar;
      node.line = parent.key->line;
      parent.key.reset();
    } else {
      if (node.scalar.empty()) refuse(mark, "has a key that is not a name");
      parent.key = std::move(node);
      return;
    }
    parent.node.children.push_back(std::move(node));
  }

  /// A value is charged at each level that it stands under, which also covers the copies that anchors keep.
  void charge(const Node& node, const YAML::Mark& mark, std::size_t depth) {
    if (depth > kDeepestNesting) refuse(mark, fmt::format("is nested more than {} deep", kDeepestNesting));
    spend(sizeof(Node) + node.key.size() + node.scalar.size(), mark.line + 1);
    for (const Node& child : node.children) charge(child, mark, depth + 1);
  }

  void spend(std::size_t bytes, int line) {
    spent_ += bytes;
    if (spent_ > kLargestTree)
      Node{.file = root_.file, .line = line}.fail("is too large once its aliases are expanded");
  }

  void place(Node& node, const std::string& path) {
    spend(root_.file.size() + path.size(), node.line);
    node.file = root_.file;
    node.path = path;
    std::map<std::string_view, int> line_of_key;
    for (Node& child : node.children) {
      place(child, dotted(path, child.key));
      const auto [first, fresh] = line_of_key.emplace(child.key, child.line);
      if (!fresh) child.fail(fmt::format("is given twice, first on line {}", first->second));
    }
  }

  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchored_;
  std::size_t spent_ = 0;
  bool started_ = false;
};

/// What the eye cannot see in the lines up to one that did not parse.
std::string unseen_cause(const std::string& text, int last_line) {
  std::istringstream lines(text);
  std::string line;
  for (int number = 1; number <= last_line + 1 && std::getline(lines, line); ++number) {
    if (line.find('\t') < line.find_first_not_of(" \t"))
      return fmt::format("; line {} is indented with a tab, and YAML needs spaces", number);
    if (line.contains("\u00a0"))
      return fmt::format("; line {} has a no-break space, and YAML needs a plain one", number);
  }
  return "";
}

/// `path: -` names standard input, though YAML takes a lone dash for the start of a list.
std::string with_dash_quoted(std::string_view line) {
  const std::string_view entry = input::trimmed(line.substr(0, line.find(" #")));
  std::string quoted(line);
  return entry.ends_with(": -") ? quoted.replace(entry.end() - line.begin() - 1, 1, "'-'") : quoted;
}

/// The first key of a dotted path. A key that exists may hold dots of its own, as a method's label can.
std::string first_key(const Node& parent, const std::string& path) {
  std::string key = path.substr(0, path.find('.'));
  for (const Node& child : parent.children) {
    if (child.key.size() > key.size() && (path + ".").starts_with(child.key + ".")) key = child.key;
  }
  return key;
}

/// Readies a value to take keys. The short form of a component, its name, becomes the long one.
void open_as_map(Node& node) {
  if (node.is_map() || node.kind == Node::Kind::kList) return;
  if (node.object.has_value())
    node.fail("is an object, whose parameters pare cannot set; give one for each value");
  const Node name = node;
  node.kind = Node::Kind::kMap;
  node.scalar.clear();
  const bool component =
      node.key == "strategy" || node.key == "scorer" || node.key == "model" || node.key == "extract";
  if (component && !name.scalar.empty()) node.put("name", name);
  if (node.key == "join" && !name.scalar.empty()) node.put("path", name);
}

/// Quotes all but plain words, numbers and paths: the emitter's own rule leaves bare some text, such as a
/// carriage return, that does not read back.
void emit_text(YAML::Emitter& out, const std::string& text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_./+-").contains(static_cast<char>(letter));
  };
  const bool marker = text.starts_with("---") || text.starts_with("...") || text == "-";
  if (marker || !std::ranges::all_of(text, plain)) out << YAML::DoubleQuoted;
  out << text;
}

void emit_node(YAML::Emitter& out, const Node& node, int depth) {
  if (node.kind == Node::Kind::kNothing) {
    out << YAML::Null;
  } else if (node.kind == Node::Kind::kScalar) {
    emit_text(out, node.scalar);
  } else {
    const bool flat = depth > 2 || (depth == 2 && node.children.size() <= 4) ||
                      std::ranges::none_of(node.children, &Node::is_map);
    const bool table = node.find("path") != nullptr;
    if (flat && !table && depth > 0) out << YAML::Flow;
    out << (node.is_map() ? YAML::BeginMap : YAML::BeginSeq);
    for (const Node& child : node.children) {
      if (node.is_map()) emit_text(out, child.key);
      emit_node(out, child, depth + 1);
    }
    out << (node.is_map() ? YAML::EndMap : YAML::EndSeq);
  }
}

}  // namespace

Node parse_yaml(const std::string& text, const std::string& file, const std::string& path) {
  std::istringstream stream(text);
  TreeBuilder builder(file, path);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) continue;
  } catch (const YAML::DeepRecursion& error) {
    builder.refuse(error.mark, fmt::format("is nested more than {} deep", kDeepestNesting));
  } catch (const YAML::Exception& error) {
    builder.refuse(error.mark, "is not valid YAML: " + error.msg + unseen_cause(text, error.mark.line));
  }
  return builder.take_root();
}

Node load_yaml(const std::filesystem::path& path) {
  const input::InputFile file(path);
  input::TextSource source(file, "utf-8", "save it as UTF-8");
  if (source.size() > kLargestYamlFile) {
    throw UserError(
        fmt::format("{} is too large for an experiment: over {} MB", file.name(), kLargestYamlFile >> 20U));
  }
  std::string text;
  source.for_each_line([&](const input::Record& line) {
    (text += line.text.starts_with("```") ? "" : with_dash_quoted(line.text)) += '\n';
  });
  return parse_yaml(text, file.name());
}

void override_key(Node& root, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string rest = assignment.substr(0, equals);
  if (equals == std::string::npos || ("." + rest + ".").contains("..")) {
    throw UserError(fmt::format("--set must be KEY.PATH=VALUE, got {}", assignment));
  }
  if (std::cmp_greater(std::ranges::count(rest, '.'), kDeepestNesting)) {
    throw UserError(fmt::format("--set must be nested at most {} deep, got {}", kDeepestNesting, assignment));
  }
  const std::string value = assignment.substr(equals + 1);
  override_key(root, rest, parse_yaml(value == "-" || value == "," ? "'" + value + "'" : value, "", rest));
}

void override_key(Node& root, std::string dotted_key, Node value) {
  for (Node* node = &root;;) {
    open_as_map(*node);
    const std::string key = first_key(*node, dotted_key);
    const std::string path = dotted(node->path, key);
    const auto child = std::ranges::find(node->children, key, &Node::key);
    if (child == node->children.end() && !node->is_map()) {
      Node{.path = node->path}.fail(
          fmt::format("is a list, so give a position from 1 to {}, got {}", node->children.size(), key));
    }
    if (key == dotted_key) {
      value.path = path;
      node->put(key, std::move(value));
      return;
    }
    node = child == node->children.end() ? &node->put(key, {.path = path}) : &*child;
    dotted_key.erase(0, key.size() + 1);
  }
}

std::string to_yaml(const Node& root) {
  YAML::Emitter out;
  emit_node(out, root, 0);
  return std::string(out.c_str()) + "\n";
}

}  // namespace pare::config
