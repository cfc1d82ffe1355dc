// A budget of seconds, with a model whose every fit stands until it is stopped.

#include <gmock/gmock.h>

#include <numeric>
#include <thread>

#include "framework/core/parallel.hpp"
#include "tests/support/script.hpp"

namespace pare::test {
namespace {

/// Returns only by throwing, so a search that ignored its limit would never end.
double wait_to_be_stopped() {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) stop_if_requested();
}

Selection select_in_time(const std::string& strategy, const std::shared_ptr<ScriptedModel>& model,
                         Limits limits) {
  const Dataset data = planted(40, 8, {2, 5}, 0, 1);
  Method method = method_of(data, strategy, "ridge");
  method.model = model;
  method.limits = std::move(limits);
  method.budget.seconds = 0.05;
  const SplitRule folds;
  return Job{&data, &method, &folds, &metric_named("r2"), sequence(data.rows()), Random(0)}.run().selection;
}

std::vector<std::string> searching_strategies() {
  std::vector<std::string> names = Registry<Strategy>::names();
  for (const char* without_a_model : {"all", "decorrelate", "discover", "ipss", "splicing"})
    std::erase(names, without_a_model);
  return names;
}

class TimeLimit : public testing::TestWithParam<std::string> {};

TEST_P(TimeLimit, EndsAStuckSearchWithAnAllowedSizeAndANote) {
  const auto model = std::make_shared<ScriptedModel>();
  model->score = [](const Subset&, int) { return wait_to_be_stopped(); };
  model->weight = [](int, const Subset&, int) { return wait_to_be_stopped(); };
  const Selection selection = select_in_time(GetParam(), model, {1, 2});
  EXPECT_EQ(selection.features, (Subset{2, 5}));
  EXPECT_THAT(selection.notes, testing::Contains(testing::HasSubstr("cut to size")));
}

INSTANTIATE_TEST_SUITE_P(Registry, TimeLimit, testing::ValuesIn(searching_strategies()),
                         [](const auto& test) { return test.param; });

TEST(TimeLimits, ASelectionThatIsStillTooLargeIsCutByItsLatestRanking) {
  const auto model = std::make_shared<ScriptedModel>();
  model->score = [](const Subset& subset, int) {
    return subset.size() < 7 ? wait_to_be_stopped()
                             : 8.0 * size_of(subset) - std::reduce(subset.begin(), subset.end());
  };
  model->weight = [](int feature, const Subset& subset, int) {
    return subset.size() < 7 ? wait_to_be_stopped() : 8 - feature;
  };
  for (const char* strategy : {"backward", "rfe"})
    EXPECT_EQ(select_in_time(strategy, model, {3, 3}).features, (Subset{0, 1, 2})) << strategy;
}

TEST(TimeLimits, TheBestSoFarOfAnUnfinishedBatchStands) {
  const auto model = std::make_shared<ScriptedModel>();
  model->score = [](const Subset& subset, int) {
    return subset.back() > 1 ? wait_to_be_stopped() : 5 - subset.back();
  };
  with_threads(1, [&] {
    for (const char* strategy : {"forward", "exhaustive"}) {
      const Selection selection = select_in_time(strategy, model, {1, 1});
      EXPECT_EQ(selection.features, Subset{0}) << strategy;
      EXPECT_EQ(selection.search_score, 5);
      EXPECT_THAT(selection.notes,
                  testing::ElementsAre("the time limit came before the search had finished"));
    }
  });
}

/// Keeps its answers, and can say that they came later than they did.
class MemoryJournal : public Journal {
 public:
  const std::string* recall(const SubsetKey& question) const override {
    const auto found = earlier_.find(question);
    return found == earlier_.end() ? nullptr : &found->second;
  }
  void note(const SubsetKey& question, const std::string& answer) override { noted_[question] = answer; }

  void resume_at(double seconds) {
    earlier_ = noted_;
    for (auto& [question, entry] : earlier_) {
      entry.resize(entry.size() - sizeof seconds);
      append_bytes(entry, seconds);
    }
  }

 private:
  std::unordered_map<SubsetKey, std::string, SubsetKey::Hash> earlier_;
  std::unordered_map<SubsetKey, std::string, SubsetKey::Hash> noted_;
};

TEST(TimeLimits, AResumedSearchHasOnlyWhatWasLeft) {
  ScriptedSearch scripted(4);
  scripted.add_up({1, 2, 3, 4});
  MemoryJournal journal;
  const auto attempt = [&] {
    Search search(scripted.problem, scripted.limits, scripted.scorers(),
                  {.budget = {.seconds = 1000}, .monitor = {.journal = &journal}});
    with_threads(1, [&] { EXPECT_EQ(search.score(Subset{1, 2}), 5); });
    return search.archive().spent();
  };
  EXPECT_LT(attempt(), 0.5);
  journal.resume_at(900);
  EXPECT_DOUBLE_EQ(attempt(), 0.9);
}

}  // namespace
}  // namespace pare::test
