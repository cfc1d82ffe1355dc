#include "experiments/study/runner.hpp"

#include <algorithm>
#include <exception>

#include "experiments/input/columns.hpp"
#include "experiments/study/diagnostics.hpp"
#include "experiments/study/nested_fits.hpp"
#include "experiments/study/progress.hpp"
#include "experiments/study/shuffles.hpp"
#include "framework/core/parallel.hpp"
#include "framework/search/model_memo.hpp"

namespace pare {
namespace {

ProgressTracker::Estimate estimate_of(const Plan& plan, JobId id) {
  const DataPlan& set = plan.datasets[id.dataset];
  const Method& method = set.methods[id.method];
  const bool shuffled = id.split == kShuffled;
  const double searches = shuffled ? size_of(set.test_splits) * method.runs : 1;
  return {searches * method.planned_evaluations(set.shape),
          searches * method.budget.seconds.value_or(std::numeric_limits<double>::infinity()),
          {id.dataset, shuffled ? -1 - id.method : id.method}};
}

/// A stored record, unless it is a failure or lacks its pipeline.
std::optional<JobRecord> finished_record(const Store& store, const StudyRecord& study, JobId id) {
  std::optional<JobRecord> record = store.record(study, id);
  if (record && (!record->failure.empty() || (id.split == kFinal && !store.pipeline(study, id))))
    record.reset();
  return record;
}

JobRecord record_of(const DataPlan& set, JobId id, const Job& job, const Trained& trained) {
  const Pipeline& pipeline = trained.pipeline;
  const Indices sources = trained.sources;
  JobRecord record{.id = id, .selection = trained.selection, .output = pipeline.output};
  const bool plotted = job.method->extractor && !trained.selection.features.empty() && id.run == 0 &&
                       id.split == (set.test_splits.empty() ? kFinal : 0);
  if (plotted) record.trained_on = scatterplot_of(pipeline, set.data, sources, job.train);
  if (id.split == kFinal) {
    record.path = trained.path;
    explain_final(record, pipeline, set.data, sources, job.train);
    return record;
  }
  const Rows& tested = set.test_splits[id.split].validation;
  record.predictions = pipeline.predict(set.data.features, sources, tested, set.metric->reads_labels());
  if (plotted) record.held_out = scatterplot_of(pipeline, set.data, sources, tested);
  // Only the final search reports these, and they grow with the table's width.
  record.selection.weights = record.selection.findings.q_values = Weights();
  record.selection.nested.clear();
  return record;
}

/// What became of one job.
struct Attempt {
  std::optional<JobRecord> record;
  bool interrupted = false;
  std::exception_ptr trouble;
  std::optional<JobRecord> tested;
};

Attempt attempt(const Plan& plan, const StudyRecord& study, JobId id, Store& store, ProgressTracker& progress,
                int slot, bool also_tested, ModelMemo& memo) {
  Attempt made;
  JobResult result{.record = {.id = id}};
  std::unique_ptr<Journal> journal;
  try {
    stop_if_requested();
    if (id.split != kShuffled) journal = store.journal(study, id);
    result = run_job(plan, id, {progress.start(slot), journal.get()}, &memo);
  } catch (const Interrupted&) {
    if (journal) journal->flush();
    return {.interrupted = true};
  } catch (const std::bad_alloc&) {
    result.record.failure = "out of memory";
    made.trouble = std::current_exception();
  } catch (const std::exception& error) {
    result.record.failure = *error.what() != 0 ? error.what() : "no reason was given";
    made.trouble = std::current_exception();
  }
  result.record.seconds = progress.finish(slot);
  if (also_tested) made.tested = std::move(result.tested);
  if (made.tested) made.tested->seconds = result.record.seconds;
  try {
    // The record goes last, since it says that the job is done.
    if (result.pipeline) store.save(study, id, std::move(*result.pipeline));
    if (made.tested) store.save(study, *made.tested);
    store.save(study, result.record);

    if (journal && !made.trouble) journal->discard();
  } catch (const std::exception&) {
    made.trouble = std::current_exception();
  }
  made.record = std::move(result.record);
  return made;
}

/// The place of the open job whose search is the same as this one's, or -1.
int twin_of(JobId id, const Plan& plan, const std::map<JobId, int>& open) {
  const auto twin = open.find({id.dataset, id.method, id.split == kFinal ? 0 : kFinal, id.run});
  return plan.datasets[id.dataset].test.names_rows() && id.split != kShuffled && twin != open.end()
             ? twin->second
             : -1;
}

/// `some_spared` says whether any method has not failed.
FinishedJobs gathered(std::vector<Attempt> attempts, bool some_spared) {
  FinishedJobs finished;
  for (Attempt& made : attempts) {
    finished.interrupted |= made.interrupted;
    if (!finished.trouble) {
      const bool plain = some_spared && made.record && !made.record->failure.empty();
      finished.trouble =
          plain ? std::make_exception_ptr(std::runtime_error(made.record->failure)) : made.trouble;
    }
    if (made.record) finished.records.push_back(std::move(*made.record));
  }
  return finished;
}

}  // namespace

JobResult run_job(const Plan& plan, JobId id, Monitor monitor, ModelMemo* memo) {
  const DataPlan& set = plan.datasets[id.dataset];
  const Method& method = set.methods[id.method];
  const auto located = [&](const auto& work) {
    try {
      return work();
    } catch (const KeyError& error) {
      plan.refuse(error, id.dataset, id.method);
    }
  };
  if (id.split == kShuffled)
    return {{.id = id, .shuffled_score = located([&] {
                         return shuffled_score(set, method, id.run, monitor.counter);
                       })}};
  Job job = set.job(id.split);
  job.method = &method;
  job.run_number = id.run;
  job.memo = memo;
  if (id.split == kFinal) job.wants = plan.study.selects_only ? Job::Wants::kSelection : Job::Wants::kPath;
  NestedFits nested(set, set.test.names_rows() ? 0 : id.split, id.split == kFinal);
  // A time limit leaves no room for more fits.
  if (!set.test_splits.empty() && !method.budget.seconds)
    job.on_nested = std::bind_front(&NestedFits::add, &nested);
  Trained trained = located([&] { return job.run(monitor); });
  if (!trained.pipeline.fitted) return {{.id = id, .selection = std::move(trained.selection)}};
  JobResult result{.record = record_of(set, id, job, trained)};
  if (id.split == kFinal) {
    result.pipeline = StoredPipeline::of(trained.pipeline, method, set.data, set.origin);
    result.record.shorter_fits = std::move(nested.fits);
    result.pipeline->shorter = std::move(nested.pipelines);
    if (!set.test_splits.empty())
      result.record.stand_ins = stand_ins_of(trained.selection, set.data, job.train);
    if (set.test.names_rows())
      result.tested = record_of(set, {id.dataset, id.method, 0, id.run}, job, trained);
  }
  (result.tested ? *result.tested : result.record).size_trials = std::move(nested.trials);
  return result;
}

int most_live_jobs(const Plan& plan) {
  constexpr double kAllowance = 100e6;
  constexpr double kCopiesPerJob = 2;
  constexpr double kTargetCopiesPerJob = 5;  // a column for each class, and predictions of the same shape
  constexpr double kCacheBytes = 400e6;
  double tables = 0;
  double largest_job = 1;
  for (const DataPlan& set : plan.datasets) {
    const double row = 8.0 * set.shape.columns;
    tables += row * set.data.rows();
    for (const Method& method : set.methods) {
      // Scratch within the bounded cache does not count.
      const double beyond_cache = std::max(0.0, method.scratch_bytes(set.shape.rows) - kCacheBytes);
      const double copies = kCopiesPerJob + (method.preprocessors.empty() ? 0 : 1);
      const double job_row = copies * row + kTargetCopiesPerJob * 8.0 * set.shape.outputs;
      largest_job = std::max(largest_job, job_row * set.shape.rows + beyond_cache);
    }
  }
  return static_cast<int>(
      std::max(1.0, std::min(2 * tables + kAllowance, usable_memory() - tables) / largest_job));
}

FinishedJobs run_jobs(const Plan& plan, const StudyRecord& study, std::span<const JobId> jobs, Store& store,
                      const Context& context) {
  std::vector<Attempt> attempts(jobs.size());
  std::map<JobId, int> open;  // to their places among the jobs

  for (int i = 0; i < size_of(jobs); ++i) {
    attempts[i].record = finished_record(store, study, jobs[i]);
    if (!attempts[i].record) open[jobs[i]] = i;
  }

  std::vector<int> queue;
  std::vector<ProgressTracker::Estimate> estimates;
  for (const auto& [id, place] : open) {
    if (id.split != kFinal && twin_of(id, plan, open) >= 0) continue;
    queue.push_back(place);
    estimates.push_back(estimate_of(plan, id));
  }

  std::map<std::pair<int, int>, std::atomic<bool>> failed;
  std::map<std::pair<int, int>, ModelMemo> memos;
  for (const JobId id : jobs) {
    failed[{id.dataset, id.method}] = false;
    memos.try_emplace({id.dataset, id.split});
  }
  ProgressTracker progress(std::move(estimates), size_of(jobs) - size_of(open));
  const std::jthread reporter = report_progress(progress, context.progress);
  parallel_lanes(size_of(queue), std::min(thread_count(), most_live_jobs(plan)), [&](int slot) {
    const JobId id = jobs[queue[slot]];
    std::atomic<bool>& method_failed = failed.at({id.dataset, id.method});
    if (method_failed) return;
    const int twin = twin_of(id, plan, open);
    Attempt& made = attempts[queue[slot]] =
        attempt(plan, study, id, store, progress, slot, twin >= 0, memos.at({id.dataset, id.split}));
    if (made.tested) attempts[twin].record = std::move(made.tested);
    if (made.record && !made.record->failure.empty()) method_failed = true;
  });

  const bool some_spared = std::ranges::any_of(failed, [](const auto& entry) { return !entry.second; });
  return gathered(std::move(attempts), some_spared);
}

}  // namespace pare
