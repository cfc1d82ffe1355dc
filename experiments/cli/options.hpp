#pragma once

#include "experiments/cli/command.hpp"
#include "experiments/config/experiment.hpp"

namespace pare::cli {

inline Option set_option() {
  return {"set", "KEY.PATH=VALUE",
          "replace a key of the experiment, such as data.encoding=gbk; may be repeated", true};
}

inline Option target_option() {
  return {"target", "COLUMN",
          "the column to predict, in a table given in place of an experiment; may be repeated", true};
}

inline Option event_option() {
  return {"event", "COLUMN",
          "for survival: the column that says whether the target's time ended in an event"};
}

inline Option transpose_option() {
  return {"transpose", "", "the table has features in rows and samples in columns"};
}

inline Option join_option() {
  return {"join", "SHEET", "a second table with a row for each sample, matched by id"};
}

inline Option out_option() { return {"out", "DIR", "the results folder (default: results/<name>)"}; }
inline Option fresh_option() { return {"fresh", "", "repeat the searches that are already stored"}; }

inline std::filesystem::path out_of(const Invocation& invocation, const Study& study) {
  return invocation.value("out").value_or("results/" + study.name);
}

/// The experiment that the first operand names, or with --target the default one for that table, after any
/// --set. With `spelled_out`, its keys have the default methods.
config::Experiment experiment_of(const Invocation& invocation, bool spelled_out = false);

/// How the options say that a table is to be read, for a command without an experiment.
input::ReadOptions read_options_of(const Invocation& invocation);

}  // namespace pare::cli
