#include "experiments/config/split_keys.hpp"
#include "experiments/config/data_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/input/dates.hpp"
#include "experiments/input/paths.hpp"

namespace pare::config {

namespace {

using Kind = SplitRule::Kind;

/// Refuses the keys that do not belong to the form.
void allow_with(const Node& node, const std::string& form, const std::vector<std::string>& companions = {}) {
  for (const Node& child : node.children) {
    if (child.key != form && !std::ranges::contains(companions, child.key))
      child.fail(fmt::format("cannot be combined with {}", form));
  }
}

SplitRule read_shuffled_rule(const Node& node) {
  SplitRule rule;
  if (const Node* share = node.find("holdout")) {
    allow_with(node, "holdout", {"repeats"});
    rule = {.kind = Kind::kHoldout, .holdout = share->real(kHoldoutShares)};
  } else if (const Node* rows = node.find("holdout_rows")) {
    allow_with(node, "holdout_rows", {"repeats"});
    rule = {.kind = Kind::kHoldout, .holdout_rows = rows->count()};
  } else if (const Node* folds = node.find("folds")) {
    rule.folds = folds->count(kFoldCounts);
  }
  if (const Node* repeats = node.find("repeats")) rule.repeats = repeats->count(kRepeatCounts);
  return rule;
}

SplitSpec read_time_split(const Node& node, const Node& time) {
  allow_with(node, "time", {"by", "gap", "format"});
  SplitSpec spec = SplitSpec::by_time(time.count());
  if (const Node* by = node.find("by")) spec.by = by->text();
  if (const Node* gap = node.find("gap")) spec.rule.gap = gap->count(kGaps);
  if (const Node* format = node.find("format")) spec.date_format = format->choice(input::kDateFormats);
  return spec;
}

SplitSpec read_split_map(const Node& node, bool test) {
  std::vector<std::string> keys{"folds", "repeats", "holdout", "holdout_rows", "time",
                                "by",    "gap",     "format",  "column"};
  for (const char* key : {"file", "join", "last"}) {
    if (test) keys.emplace_back(key);
    if (const Node* given = node.find(key); given != nullptr && !test) given->fail("is for cv.test only");
  }
  node.allow(keys);
  if (const Node* file = node.find("file")) {
    allow_with(node, "file", {"join"});
    const std::filesystem::path path = file->location();
    return SplitSpec::by_table(input::lasting_path(path) == input::kStandardInput ? "standard input"
                                                                                  : path.filename().string());
  }
  if (const Node* join = node.find("join")) join->fail("needs file, the table to which it is joined");
  if (const Node* last = node.find("last")) {
    allow_with(node, "last");
    return {.rule = {.kind = Kind::kColumn}, .last_rows = last->count()};
  }
  if (const Node* column = node.find("column")) {
    allow_with(node, "column", {"holdout"});
    SplitSpec spec = SplitSpec::by_column(column->text());
    if (const Node* value = node.find("holdout")) spec.held_value = value->text();
    return spec;
  }
  if (const Node* time = node.find("time")) {
    return read_time_split(node, *time);
  }
  for (const char* key : {"by", "gap", "format"}) {
    if (const Node* given = node.find(key)) given->fail("needs time, as in {time: 5, by: date, gap: 2}");
  }
  return {.rule = read_shuffled_rule(node)};
}

}  // namespace

std::optional<SplitSpec> read_split(const Node& experiment, const std::string& level) {
  const Node* cv = experiment.find("cv");
  if (cv == nullptr) return {};
  cv->allow({"search", "test"});
  const Node* node = cv->find(level);
  if (node == nullptr) return {};
  const bool test = level == "test";
  if (const auto* object = std::any_cast<SplitSpec>(&node->object)) return *object;
  if (node->is("loo")) return SplitSpec::leave_one_out();
  if (test && node->is("none")) return SplitSpec::no_test();
  if (!node->is_map())
    node->expected(fmt::format("loo{} or a map such as {{folds: 5}}", test ? ", none" : ""));
  return read_split_map(*node, test);
}

const Node* test_file_of(const Node& experiment) {
  const Node* cv = experiment.find("cv");
  const Node* test = cv == nullptr ? nullptr : cv->find("test");
  return test == nullptr ? nullptr : test->find("file");
}

Node split_node(const SplitSpec& spec, const Node& experiment) {
  if (spec.none) return Node::of("none");
  if (spec.rule.kind == Kind::kLeaveOneOut) return Node::of("loo");
  if (spec.rule.kind == Kind::kSplitter) return Node::of(spec.described());
  Node node = Node::empty_map();
  const auto put = [&](const std::string& key, const auto& value) {
    node.put(key, Node::of(fmt::to_string(value)));
  };
  if (spec.table) {
    put("file", test_file_of(experiment)->lasting_location());
    const Node& test = experiment.require("cv").require("test");
    if (test.find("join") != nullptr) node.put("join", lasting_join(test));
  }
  if (spec.last_rows) put("last", *spec.last_rows);
  if (spec.column) put("column", *spec.column);
  if (spec.held_value) put("holdout", *spec.held_value);
  if (spec.in_time()) put("time", spec.rule.folds);
  if (spec.by) put("by", *spec.by);
  if (spec.in_time()) put("gap", spec.rule.gap);
  if (spec.date_format) put("format", *spec.date_format);
  if (spec.rule.kind == Kind::kFolds) put("folds", spec.rule.folds);
  if (spec.rule.holdout > 0) put("holdout", spec.rule.holdout);
  if (spec.rule.holdout_rows > 0) put("holdout_rows", spec.rule.holdout_rows);
  if (spec.rule.kind == Kind::kFolds || spec.rule.kind == Kind::kHoldout) put("repeats", spec.rule.repeats);
  return node;
}

}  // namespace pare::config
