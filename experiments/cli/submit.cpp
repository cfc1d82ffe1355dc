#include <fmt/format.h>

#include <cstdio>
#include <iostream>
#include <optional>

#include "experiments/cli/options.hpp"
#include "experiments/cli/publishing.hpp"
#include "experiments/config/data_keys.hpp"
#include "experiments/config/split_keys.hpp"
#include "experiments/input/paths.hpp"
#include "experiments/report/save.hpp"
#include "experiments/study/describe.hpp"
#include "experiments/study/digest.hpp"
#include "experiments/study/folder.hpp"

namespace pare::cli {
namespace {

/// One word for the shell, whatever it holds.
std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
  return word + "'";
}

std::string shell_words(const std::vector<std::string>& texts) {
  std::string words;
  for (const std::string& text : texts) words += " " + shell_word(text);
  return words;
}

/// The user's options for sbatch. The array is pare's to shape, and the report job must be none.
struct BatchOptions {
  explicit BatchOptions(const std::vector<std::string>& given) {
    for (auto word = given.begin(); word != given.end(); ++word) {
      std::optional<std::string> array = array_in(*word);
      if (!array) {
        others.push_back(*word);
        continue;
      }
      // Flags that stood before -a in its word.
      if (!word->starts_with("--") && !word->starts_with("-a"))
        others.push_back(word->substr(0, word->find('a')));
      if (array->empty() && word + 1 != given.end()) array = *++word;
      throttle = array->substr(std::min(array->find('%'), array->size()));
      has_array = true;
    }
  }

  /// The value that is joined to --array, to a start of that word, or to -a alone or after other flags.
  static std::optional<std::string> array_in(const std::string& word) {
    const std::string name = word.substr(0, word.find('='));
    if (name.starts_with("--ar") && std::string_view("--array").starts_with(name))
      return word.substr(name.size());
    const std::size_t letter = word.find_first_not_of("HOQsvW", 1);
    if (word.starts_with('-') && letter != std::string::npos && word[letter] == 'a')
      return word.substr(letter + 1);
    return std::nullopt;
  }

  std::vector<std::string> others;
  bool has_array = false;
  std::string throttle;  ///< "%4" lets four tasks run at once
};

/// A script that submits the array and then the report. Paths reach the tasks only as arguments, never as
/// code.
std::string submission_script(const Invocation& invocation, const std::filesystem::path& out,
                              const std::filesystem::path& experiment, std::int64_t shards) {
  std::vector<std::string> forwarded;
  if (const auto threads = invocation.value("threads")) forwarded.push_back("--threads=" + *threads);
  for (const std::string& library : invocation.values("plugin"))
    forwarded.push_back("--plugin=" + std::filesystem::absolute(library).string());
  const BatchOptions options(invocation.passed_on);
  if (options.has_array)
    add_note("--jobs sets the tasks of the array; of --array, only a limit such as %4 is used");
  return fmt::format(R"(#!/bin/sh
set -e
unset SBATCH_ARRAY_INX
pare={pare}
out={out}
array=$(sbatch --parsable --job-name=pare --requeue --output=slurm-%A_%a.log{options} --chdir="$out" --array=0-{last}{throttle} \
  /dev/stdin "$pare" run {experiment} --out "$out"{forwarded} <<'TASK'
#!/bin/sh
exec "$@" --shard "$SLURM_ARRAY_TASK_ID/{shards}"
TASK
)
report=$(sbatch --parsable --job-name=pare-report --output=slurm-report.log{options} --chdir="$out" --dependency="afterany:${{array%%;*}}" \
  /dev/stdin "$pare" report "$out" <<'TASK'
#!/bin/sh
exec "$@"
TASK
)
echo "Submitted job array ${{array%%;*}}, and job ${{report%%;*}} to write the report after it."
)",
                     fmt::arg("pare", shell_word(std::filesystem::canonical(invocation.program.path))),
                     fmt::arg("out", shell_word(out)), fmt::arg("options", shell_words(options.others)),
                     fmt::arg("throttle", options.throttle.empty() ? "" : shell_word(options.throttle)),
                     fmt::arg("last", shards - 1), fmt::arg("experiment", shell_word(experiment)),
                     fmt::arg("forwarded", shell_words(forwarded)), fmt::arg("shards", shards));
}

void require_lasting_files(const config::Node& keys) {
  std::vector<const config::Node*> paths{config::test_file_of(keys)};
  if (paths.front() != nullptr) paths.push_back(config::joined_path_of(keys.require("cv").require("test")));
  for (const config::Node& data : keys.require("data").items())
    paths.insert(paths.end(), {&data.require("path"), config::joined_path_of(data)});
  const auto piped = [](const config::Node* path) {
    return path != nullptr && input::is_stream(path->location());
  };
  if (std::ranges::any_of(paths, piped))
    throw UserError(
        "each task reads the data again, so pare submit cannot take it from a pipe; save it as a file");
}

void submit_experiment(const Invocation& invocation) {
  constexpr double kMostJobs = 100'000;
  if (!invocation.has("jobs"))
    throw UserError("pare submit needs --jobs N, the number of tasks in the array");
  const std::int64_t wanted =
      parse_whole("--jobs", invocation.values("jobs").front(), {.min = 1, .max = kMostJobs});
  config::Experiment experiment = experiment_of(invocation);
  require_lasting_files(experiment.keys);
  const StudyRecord study = describe(make_plan(std::move(experiment.data), experiment.study));
  const std::filesystem::path out = std::filesystem::absolute(out_of(invocation, experiment.study));
  // The tasks run the experiment as it is now, however long they wait.
  const std::string name = fmt::format("submitted-{}.yaml", digest_of(study.experiment).substr(0, 8));
  const std::string script =
      submission_script(invocation, out, out / name, std::min(wanted, std::ssize(study.jobs())));
  if (invocation.has("dry-run")) {
    std::cout << script;
    return;
  }
  report::results_folder(out, tell_of_move)
      ->open(study, invocation.has("fresh") ? study.jobs() : std::vector<JobId>());
  publish_file(out / name, study.experiment);
  // NOLINTNEXTLINE(bugprone-command-processor): running the script is the command's purpose
  FILE* shell = popen("sh", "w");
  const bool sent = shell != nullptr && std::fputs(script.c_str(), shell) >= 0;
  if (shell == nullptr || pclose(shell) != 0 || !sent)
    throw std::runtime_error("sbatch did not take the jobs; --dry-run shows what was tried");
}

}  // namespace

Command submit_command() {
  return {"submit",
          {"EXPERIMENT.yaml"},
          "run the experiment as a Slurm job array, with a report job after it",
          {{"jobs", "N", "how many tasks share the searches"},
           out_option(),
           target_option(),
           event_option(),
           transpose_option(),
           join_option(),
           set_option(),
           fresh_option(),
           {"dry-run", "", "print the script, and submit nothing"}},
          submit_experiment,
          "SBATCH OPTIONS"};
}

}  // namespace pare::cli
