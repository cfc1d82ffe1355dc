#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "experiments/cli/options.hpp"
#include "experiments/cli/publishing.hpp"
#include "experiments/cli/signals.hpp"
#include "experiments/report/comparison.hpp"
#include "experiments/report/save.hpp"
#include "experiments/report/text.hpp"
#include "experiments/study/compare.hpp"

namespace pare::cli {
namespace {

Shard read_shard(const std::string& text) {
  constexpr double kMostShards = 1e6;
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos)
    throw UserError(fmt::format("--shard must be I/N, with I from 0 to N - 1, got {}", text));
  const auto count =
      static_cast<int>(parse_whole("N of --shard", text.substr(slash + 1), {.min = 1, .max = kMostShards}));
  return {
      static_cast<int>(parse_whole("I of --shard", text.substr(0, slash), {.min = 0, .max = count - 1.0})),
      count};
}

void tell_what_is_finished(const StudyInterrupted& stopped, const Invocation& invocation) {
  acknowledge_stop();
  const Context unstopped{.threads = invocation.context->threads, .host = invocation.context->host};
  if (!invocation.has("shard"))
    std::cout << unstopped.run([&] { return report::comparison_text(stopped.partial_results(unstopped)); });
  std::cerr << fmt::format("{} of {} are finished; the same command{} continues\n", stopped.finished(),
                           counted(stopped.jobs(), "search", "searches"),
                           invocation.has("fresh") ? " without --fresh" : "");
}

void run_experiment(const Invocation& invocation) {
  const bool quiet = invocation.has("quiet");
  const Shard shard = read_shard(invocation.value("shard").value_or("0/1"));
  auto [keys, study, data] = experiment_of(invocation);
  const std::filesystem::path out = out_of(invocation, study);

  Results results;
  try {
    results = compare(std::move(data), study, *invocation.context,
                      {report::results_folder(out, tell_of_move), invocation.has("fresh"), shard});
  } catch (const StudyInterrupted& stopped) {
    tell_what_is_finished(stopped, invocation);
    throw;
  }
  if (!invocation.has("shard")) {
    publish(results, out, quiet);
  } else if (!quiet) {
    std::cerr << report::printable(
                     fmt::format("Shard {}/{} has ended. Once all have, pare report {} merges them.",
                                 shard.index, shard.count, out.string())) +
                     "\n";
  }
  if (results.failure) std::rethrow_exception(results.failure);
}

}  // namespace

Command run_command() {
  return {"run",
          {"EXPERIMENT.yaml|DATA"},
          "compare the experiment's methods and write the results folder",
          {out_option(),
           target_option(),
           event_option(),
           transpose_option(),
           join_option(),
           set_option(),
           fresh_option(),
           {"shard", "I/N", "run only the I-th of N shares of the searches, from 0; pare report merges them"},
           {"quiet", "", "print no progress and no notes"}},
          run_experiment};
}

}  // namespace pare::cli
