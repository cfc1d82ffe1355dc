#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/input/groups.hpp"
#include "experiments/input/table.hpp"

namespace pare::input {

/// What a study says of a table's columns.
struct Roles {
  /// Names, or else positions: 1 is first, -1 last. For the task survival, the time and then the event.
  std::vector<std::string> target;
  std::vector<std::string> ignore;
  std::vector<std::string> include;  ///< features even if they look like identifiers
  std::vector<std::string> categorical;

  Grouping grouping;
  /// No column is set aside or questioned on a guess.
  bool trusts_columns = false;

  std::optional<std::string> weights;
  std::vector<std::string> spectrum;  ///< empty for every numeric feature that was not joined
  std::map<std::string, std::vector<std::string>> feature_groups;
  std::optional<std::string> positive;
  std::optional<Task> task;
  std::string task_reason = "as the experiment says";  ///< for `task`, if it is given
};

/// What the rest of a study means for the roles.
struct RoleHints {
  std::vector<std::string> split_columns;
  /// Whether pare chooses the rows that the methods are judged on. If the user does, dependent rows get only
  /// a note.
  bool shuffled = true;
  /// The task of the metric or model, which holds if the target can serve it.
  std::optional<Task> task;
};

/// The columns that one entry of Roles::target stands for. Throws a KeyError.
std::vector<int> find_targets(const std::vector<Column>& table, const std::string& text);

/// A column that is neither feature nor target.
struct SetAside {
  std::string column;
  std::string reason;
};

/// How a table was understood.
struct Reading {
  std::string how;
  std::string task_reason;  ///< "the target is text"
  std::vector<SetAside> set_aside;
  /// Each row's position among the rows of the file, from 0. It skips those that had no target.
  std::vector<int> row_numbers;
  std::vector<std::string> notes;
  std::string event;  ///< for survival: the value of the event column that stands for one

  /// "id (a row counter)", ...
  std::vector<std::string> set_aside_with_reasons() const;
};

/// Gives each column of a table its role, in two steps between which a test file's rows may be appended.
class RoleAssignment {
 public:
  /// Finds the targets, sets columns aside, and drops the rows without a target. All of this class throws
  /// KeyErrors that are relative to the experiment's `data`.
  RoleAssignment(Table table, Roles roles, RoleHints hints = {});

  const Table& table() const { return table_; }
  const std::vector<int>& targets() const { return targets_; }
  /// Of the table as it was given, with the rows that have no target.
  int rows_given() const { return rows_given_; }
  const std::vector<int>& row_numbers() const { return reading_.row_numbers; }
  /// The names of the columns that hold dates.
  std::vector<std::string> date_columns() const;
  /// Sets aside the column that orders a split, unless `data.include` names it.
  void set_aside_time(const std::string& name);

  /// Appends the rows of a table that has the same columns, in any order; it may lack those that are set
  /// aside.
  void append(Table more);
  /// Settles the task and the features.
  std::pair<Dataset, Reading> finish() &&;

 private:
  void set_aside_identifiers();
  /// A sheet of samples often has more that tells of the target, so its features are named.
  void note_joined(const std::vector<Column>& features);
  /// Throws if ids name subjects that give the target away, unless the experiment says what to do.
  void check_subjects(const Dataset& data);
  void keep_copies_together(Dataset& data);
  /// Returns the positions of the rows that stay.
  std::vector<int> drop_untargeted(Table& table);

  Table table_;
  int rows_given_;
  Roles roles_;
  RoleHints hints_;
  std::vector<int> targets_;
  std::vector<std::string> reasons_;  ///< why each column is not a feature; empty if it is one
  Reading reading_;
};

}  // namespace pare::input
