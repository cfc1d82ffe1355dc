#include "experiments/input/roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "experiments/input/columns.hpp"
#include "experiments/input/conform.hpp"
#include "experiments/input/copies.hpp"
#include "experiments/input/identifiers.hpp"
#include "experiments/input/labels.hpp"
#include "experiments/input/subjects.hpp"
#include "experiments/input/survival.hpp"
#include "experiments/input/transposed.hpp"
#include "experiments/input/warnings.hpp"
#include "framework/core/error.hpp"
#include "framework/core/wording.hpp"

namespace pare::input {
namespace {

std::pair<Task, std::string> decide_task(const std::vector<Column>& targets, const Roles& roles,
                                         std::optional<Task> implied) {
  using enum Task;
  constexpr int kSurelyClasses = 10;
  constexpr int kPerhapsClasses = 20;
  constexpr int kRowsPerPlausibleClass = 5;
  if (roles.task) return {*roles.task, roles.task_reason};
  if (implied == kSurvival && targets.size() == 2) return {kSurvival, "the metric or model implies it"};
  if (targets.size() > 1) return {kRegression, "there are several targets"};
  const Column& target = targets.front();
  if (target.categorical()) return {kClassification, "the target is a category"};
  const std::vector<double> values = distinct_values(target);
  const int count = size_of(values);
  const bool whole = std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
  const bool plausible =
      count <= 2 ||
      (whole && count <= std::max(kPerhapsClasses, size_of(target.values) / kRowsPerPlausibleClass));
  if (implied && implied != kSurvival && (plausible || implied == kRegression))
    return {*implied, "the metric or model implies it"};
  const std::string reason =
      fmt::format("the target has {} different {}numbers", count, whole ? "whole " : "");
  if (count <= 2 || (whole && count <= kSurelyClasses)) return {kClassification, reason};
  if (whole && count <= kPerhapsClasses) {
    throw KeyError("task", fmt::format("must be given as classification or regression, since {}", reason));
  }
  return {kRegression, reason};
}

void settle_classes(std::vector<Column>& targets, const std::optional<std::string>& positive) {
  if (targets.size() > 1)
    throw KeyError("target", fmt::format("must be one column for classification, got {}", targets.size()));
  Column& target = targets.front();
  target = as_category(std::move(target));
  drop_unused_levels(target);
  const int classes = size_of(target.levels);
  constexpr int kMostClasses = 1000;
  if (classes > kMostClasses)
    throw KeyError("target", fmt::format("must have at most {} classes, got {}", kMostClasses, classes));
  if (!positive) return;
  if (classes != 2)
    throw KeyError("positive", fmt::format("needs two classes, but {} has {}", target.name, classes));
  if (find_level(target, "positive", *positive) == 0) reorder_levels(target, std::vector{1, 0});
}

std::vector<Subset> group_features(const std::vector<Column>& features,
                                   const std::map<std::string, std::vector<std::string>>& named) {
  std::vector<Subset> groups;
  std::map<int, std::string> owners;
  for (const auto& [name, columns] : named) {
    const std::string key = "feature_groups." + name;
    const std::vector<int> members = find_columns(features, key, columns);
    if (members.empty()) throw KeyError(key, "must name at least one feature");
    for (const int j : members) {
      const auto [owner, fresh] = owners.emplace(j, name);
      if (!fresh)
        throw KeyError(key, fmt::format("cannot have {}, which is in the group {} already", features[j].name,
                                        owner->second));
    }
    groups.push_back(top(members, size_of(members)));
  }
  return groups;
}

std::vector<double> row_weights(const Table& table, const std::string& name) {
  const Column& column = table.columns[find_columns(table.columns, "weights", {name}).front()];
  table.require_sound(column.name);
  if (column.categorical())
    throw KeyError("weights", fmt::format("must be a column of numbers, but {} has text", column.name));
  require_complete(column, "weights", table.places());
  const double* least = std::ranges::min_element(column.values);
  if (*least < 0)
    throw KeyError("weights", fmt::format("must not be negative, got {} on {}", *least,
                                          table.places()(least - column.values.begin())));
  if (std::ranges::max(column.values) == 0) throw KeyError("weights", "must not all be zero");
  return {column.values.begin(), column.values.end()};
}

Subset find_spectrum(const std::vector<Column>& features, const std::vector<std::string>& names,
                     const std::set<std::string>& joined) {
  Subset spectrum = names.empty() ? sequence(size_of(features)) : find_columns(features, "spectrum", names);
  const auto category = std::ranges::find_if(spectrum, [&](int j) { return features[j].categorical(); });
  if (!names.empty() && category != spectrum.end())
    throw KeyError("spectrum",
                   fmt::format("must be numbers, but {} is a category", features[*category].name));
  std::erase_if(spectrum, [&](int j) {
    return features[j].categorical() || (names.empty() && joined.contains(features[j].name));
  });
  std::ranges::sort(spectrum);
  spectrum.erase(std::ranges::unique(spectrum).begin(), spectrum.end());
  return spectrum;
}

void check_responses(const std::vector<Column>& targets, const Roles& roles) {
  if (roles.positive) throw KeyError("positive", "needs two classes, but the task is regression");
  for (const Column& target : targets) {
    if (target.categorical())
      throw KeyError("target",
                     fmt::format("must be numeric for regression, but {} is a category", target.name));
  }
}

/// Its error says how to read a matrix of measurements whose target is in a sheet of samples.
std::vector<int> targets_in(const Table& table, const std::string& text) {
  try {
    return find_targets(table.columns, text);
  } catch (const KeyError& error) {
    const bool matrix = table.conventions.transposed() ||
                        (2 * size_of(table.columns.front().levels) > table.rows() &&
                         std::ranges::none_of(std::span(table.columns).subspan(1), &Column::categorical));
    if (!matrix || table.options.join) throw;
    throw KeyError(error.key(), fmt::format("{}. {}If a sheet of samples has it, set join", error.rule(),
                                            table.conventions.transposed()
                                                ? ""
                                                : "If the features are in the rows, set transpose. "));
  }
}

}  // namespace

std::vector<std::string> Reading::set_aside_with_reasons() const {
  std::vector<std::string> all;
  all.reserve(set_aside.size());
  for (const auto& [column, reason] : set_aside) all.push_back(fmt::format("{} ({})", column, reason));
  return all;
}

std::vector<int> find_targets(const std::vector<Column>& table, const std::string& text) {
  int position = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), position);
  const bool number = error == std::errc{} && end == text.data() + text.size();
  if (!number || std::ranges::find(table, text, &Column::name) != table.end())
    return find_columns(table, "target", {text});
  if (position == 0 || position > size_of(table) || position < -size_of(table)) {
    throw KeyError("target",
                   fmt::format("must be a name or a position from 1 to {0}, or from -1 to -{0}, got {1}",
                               table.size(), text));
  }
  return {position > 0 ? position - 1 : size_of(table) + position};
}

RoleAssignment::RoleAssignment(Table table, Roles roles, RoleHints hints)
    : table_(std::move(table)),
      rows_given_(table_.rows()),
      roles_(std::move(roles)),
      hints_(std::move(hints)),
      reasons_(table_.columns.size()),
      reading_{.how = table_.how, .notes = table_.notes} {
  const std::vector<Column>& columns = table_.columns;
  require_right_way_up(table_, roles_.target);
  for (const std::string& name : table_.annotations) reading_.set_aside.push_back({name, kAnnotation});
  for (const int j : find_columns(columns, "ignore", roles_.ignore)) reasons_[j] = "ignored";
  for (const std::string& name : hints_.split_columns) {
    // One that is absent is reported under its own key, later.
    if (const int j = ColumnFinder(columns).position(name); j >= 0) reasons_[j] = "a split column";
  }
  if (roles_.grouping.column)
    reasons_[find_columns(columns, "groups", {*roles_.grouping.column}).front()] = "the group column";
  if (roles_.weights) reasons_[find_columns(columns, "weights", {*roles_.weights}).front()] = "the weights";
  for (const std::string& text : roles_.target) {
    for (const int j : targets_in(table_, text)) {
      if (!reasons_[j].empty())
        throw KeyError("target", fmt::format("cannot be {}, which is {}", columns[j].name, reasons_[j]));
      reasons_[j] = "a target already";
      targets_.push_back(j);
    }
  }
  if (!roles_.trusts_columns) set_aside_identifiers();
  for (int j = 0; j < size_of(columns); ++j) {
    if (reasons_[j].empty() || reasons_[j] == "a split column") table_.require_sound(columns[j].name);
  }
  reading_.row_numbers = drop_untargeted(table_);
}

void RoleAssignment::set_aside_identifiers() {
  const std::vector<Column>& columns = table_.columns;
  std::vector<bool> wanted(columns.size());
  for (const int j : find_columns(columns, "include", roles_.include)) wanted[j] = true;
  for (const int j : find_columns(columns, "categorical", roles_.categorical)) wanted[j] = true;
  std::vector<std::string> found;
  for (int j = 0; j < size_of(columns); ++j) {
    if (!reasons_[j].empty() || wanted[j]) continue;
    const auto known = table_.aside.find(columns[j].name);
    reasons_[j] = known != table_.aside.end() ? known->second : identifier_kind(table_, j);
    if (reasons_[j].empty()) continue;
    found.push_back(fmt::format("{} ({})", columns[j].name, reasons_[j]));
  }
  if (!found.empty())
    reading_.notes.push_back(
        fmt::format("set aside {}; data.include brings a column back", listed(found, 6)));
}

void RoleAssignment::note_joined(const std::vector<Column>& features) {
  std::vector<std::string> names;
  for (const Column& feature : features) {
    if (table_.joined.contains(feature.name) && !table_.aside.contains(feature.name))
      names.push_back(feature.name);
  }
  if (!names.empty())
    reading_.notes.push_back(
        fmt::format("the joined table adds the features {}; data.ignore leaves one out", listed(names, 10)));
}

std::vector<std::string> RoleAssignment::date_columns() const {
  std::vector<std::string> names;
  for (int j = 0; j < size_of(table_.columns); ++j) {
    if (!std::ranges::contains(targets_, j) && tells_time(table_, j)) names.push_back(table_.columns[j].name);
  }
  return names;
}

void RoleAssignment::set_aside_time(const std::string& name) {
  const int j = ColumnFinder(table_.columns).position(name);
  if (reasons_[j].empty() &&
      !std::ranges::contains(find_columns(table_.columns, "include", roles_.include), j))
    reasons_[j] = "a split column";
}

void RoleAssignment::check_subjects(const Dataset& data) {
  for (int j = 0; !roles_.grouping.given() && j < size_of(table_.columns); ++j) {
    const Column& column = table_.columns[j];
    if (reasons_[j] == "a split column" || reasons_[j] == "the weights" ||
        std::ranges::contains(targets_, j) || is_gene_like(table_, j))
      continue;
    const bool in_doubt = !reasons_[j].empty() || size_of(column.levels) > data.rows() / 2;
    const std::string kind = in_doubt ? identifier_kind(table_, j) : "";
    const bool named = kind.empty() ? is_named_for_subjects(column.name) : kind != "dates";
    const std::optional<Subjects> subjects =
        named ? find_subjects(column, data.targets)
              : (j < 2 && kind.empty() ? unnamed_subjects(column, data.targets) : std::nullopt);
    if (!subjects) continue;
    if (subjects->give_target_away && hints_.shuffled) {
      throw KeyError("groups",
                     fmt::format("must be given, since {} names subjects whose rows have like targets, and a "
                                 "subject on both sides of a split would give the answer away. "
                                 "Set it to {}, or to none if the rows are independent",
                                 column.name, subjects->groups));
    }
    reading_.notes.push_back(fmt::format(
        "{} seems to name subjects with several rows each. If so, scores are too high unless a subject "
        "stays on one side of each split: set data.groups to {}",
        column.name, subjects->groups));
  }
}

void RoleAssignment::keep_copies_together(Dataset& data) {
  const std::vector<int> originals = roles_.grouping.none ? std::vector<int>() : find_copies(data);
  Rows copies = sequence(size_of(originals));
  std::erase_if(copies, [&](int row) {
    return originals[row] == row || (!data.groups.empty() && data.groups[row] == data.groups[originals[row]]);
  });
  if (copies.empty()) return;
  std::vector<int> joined = joined_by_copies(data.groups, originals);
  // Copies may chain the user's groups into so few that nothing is left to split.
  const auto count = [](const std::vector<int>& groups) {
    return std::set(groups.begin(), groups.end()).size();
  };
  const bool joinable = data.groups.empty() || 2 * count(joined) > count(data.groups);
  if (joinable) data.copy_groups = std::move(joined);
  reading_.notes.push_back(fmt::format(
      "{} the features of an earlier one ({} repeats {}); {}",
      counted(size_of(copies), "row repeats", "rows repeat"), table_.places()(copies.front()),
      table_.places()(originals[copies.front()]),
      joinable && hints_.shuffled
          ? "copies stay on one side of every shuffled split, unless data.groups is none"
          : "your splits and groups stand, but copies on both sides of a split flatter its score"));
}

std::vector<int> RoleAssignment::drop_untargeted(Table& table) {
  std::vector<int> rows = sequence(table.rows());
  for (const std::string& name : pick(names_of(table_.columns), targets_)) {
    const Column& target = table.columns[find_columns(table.columns, "", {name}).front()];
    table.require_sound(target.name);
    std::erase_if(rows, [&](int row) { return std::isnan(target.values[row]); });
    if (rows.empty())
      throw KeyError("target", fmt::format("must have values, but {} has none in {}", name, table.file));
  }
  if (size_of(rows) == table.rows()) return rows;
  reading_.notes.push_back(
      fmt::format("dropped {} without a target", counted(table.rows() - size_of(rows), "row")));
  table.keep_rows(rows);
  return rows;
}

void RoleAssignment::append(Table more) {
  const std::optional<bool> case_matters = table_.options.case_matters;
  const int before = reading_.row_numbers.back() + 1;
  for (const int row : drop_untargeted(more)) reading_.row_numbers.push_back(before + row);
  std::vector<bool> matched(more.columns.size());
  const ColumnFinder finder(more.columns);
  Subset coded = find_columns(table_.columns, "categorical", roles_.categorical);
  std::ranges::sort(coded);
  for (int j = 0; j < size_of(table_.columns); ++j) {
    Column& column = table_.columns[j];
    const int other = finder.position(column.name);
    if (other >= 0) matched[other] = true;
    if (!reasons_[j].empty() && reasons_[j] != "a target already" && reasons_[j] != "the group column" &&
        reasons_[j] != "the weights") {
      column.values.own().resize(reading_.row_numbers.size(), kMissing);
      continue;
    }
    if (other < 0)
      throw KeyError("", fmt::format("must have the columns of the data, but lacks {}", column.name));
    more.require_sound(more.columns[other].name);
    if (reasons_[j].empty() || reasons_[j] == "a target already")
      conform_test_column(more, more.columns[other], table_, column, contains(coded, j), table_.heeds_case());
    append_cells(column, more.columns[other]);
    if (column.categorical()) unify_labels(column, case_matters);
  }
  for (int j = 0; j < size_of(matched); ++j) {
    if (!matched[j] && !more.aside.contains(more.columns[j].name) && identifier_kind(more, j).empty())
      throw KeyError("",
                     fmt::format("must have the columns of the data, but also has {}", more.columns[j].name));
  }
  for (const std::string& note : more.notes) reading_.notes.push_back(fmt::format("{}: {}", more.file, note));
  table_.lines.insert(table_.lines.end(), more.lines.begin(), more.lines.end());
}

std::pair<Dataset, Reading> RoleAssignment::finish() && {
  Dataset data{.groups = roles_.grouping.groups_of(table_, reading_.row_numbers)};
  std::vector<Column>& columns = table_.columns;
  for (const int j : find_columns(columns, "categorical", roles_.categorical))
    columns[j] = as_category(std::move(columns[j]));
  if (roles_.weights) data.row_weights = row_weights(table_, *roles_.weights);
  data.targets = pick(columns, targets_);
  std::tie(data.task, reading_.task_reason) = decide_task(data.targets, roles_, hints_.task);
  if (data.task == Task::kClassification) {
    settle_classes(data.targets, roles_.positive);
  } else if (data.task == Task::kSurvival) {
    reading_.event = settle_survival(data.targets, roles_.positive, table_.places());
  } else {
    check_responses(data.targets, roles_);
  }
  if (!roles_.trusts_columns) check_subjects(data);
  for (int j = 0; j < size_of(columns); ++j) {
    if (reasons_[j].empty()) {
      data.features.push_back(std::move(columns[j]));
    } else if (!std::ranges::contains(targets_, j)) {
      reading_.set_aside.push_back({columns[j].name, reasons_[j]});
    }
  }
  if (data.task == Task::kRegression && data.targets.size() == 1 && !roles_.task && !hints_.task &&
      !roles_.trusts_columns)
    require_uncensored(data.targets.front(), data.features);
  data.feature_groups = group_features(data.features, roles_.feature_groups);
  data.spectrum = find_spectrum(data.features, roles_.spectrum, table_.joined);
  note_joined(data.features);
  if (!roles_.trusts_columns)
    std::ranges::move(warnings_of(data, table_.places()), std::back_inserter(reading_.notes));
  if (!data.features.empty()) keep_copies_together(data);
  return {std::move(data), std::move(reading_)};
}

}  // namespace pare::input
