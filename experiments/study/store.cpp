#include "experiments/study/store.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>

namespace pare {

namespace {

class MemoryStore final : public Store {
 public:
  void open(const StudyRecord& study, std::span<const JobId> repeated) override {
    const std::scoped_lock lock(mutex_);
    for (const JobId id : repeated) jobs_.erase(name_of(study, id));
  }

  void save(const StudyRecord& study, JobRecord& record) override {
    const auto predictions = std::make_shared<const Matrix>(std::move(record.predictions));
    if (predictions->size() > 0) record.reload = [predictions] { return *predictions; };
    record.predictions = Matrix();
    const std::scoped_lock lock(mutex_);
    jobs_[name_of(study, record.id)].record = record;
  }

  void save(const StudyRecord& study, JobId id, StoredPipeline pipeline) override {
    const std::scoped_lock lock(mutex_);
    jobs_[name_of(study, id)].pipeline = std::make_shared<StoredPipeline>(std::move(pipeline));
  }

  std::optional<JobRecord> record(const StudyRecord& study, JobId id) const override {
    std::optional<JobRecord> found = find(study, id).record;
    if (found) found->id = id;
    return found;
  }

  std::shared_ptr<const StoredPipeline> pipeline(const StudyRecord& study, JobId id) const override {
    return find(study, id).pipeline;
  }

 private:
  struct Kept {
    std::optional<JobRecord> record;
    std::shared_ptr<const StoredPipeline> pipeline;
  };

  Kept find(const StudyRecord& study, JobId id) const {
    const std::scoped_lock lock(mutex_);
    const auto found = jobs_.find(name_of(study, id));
    return found == jobs_.end() ? Kept() : found->second;
  }

  mutable std::mutex mutex_;
  std::map<std::string, Kept> jobs_;
};

}  // namespace

std::string Store::name_of(const StudyRecord& study, JobId id) {
  return fmt::format("{}-{}-{}", study.datasets[id.dataset].methods[id.method].key,
                     id.split == kFinal      ? "final"
                     : id.split == kShuffled ? "shuffle"
                                             : std::to_string(id.split + 1),
                     id.run + 1);
}

std::shared_ptr<Store> memory_store() { return std::make_shared<MemoryStore>(); }

}  // namespace pare
