#include "framework/search/job.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>

#include "framework/core/parallel.hpp"
#include "framework/data/feature_groups.hpp"
#include "framework/data/target_encoding.hpp"
#include "framework/search/constant_fit.hpp"
#include "framework/search/model_memo.hpp"
#include "framework/search/problem.hpp"
#include "framework/search/select.hpp"
#include "framework/search/validator.hpp"

namespace pare {
namespace {

/// Restates a selection of groups in their features.
void ungroup(Selection& selection, const FeatureGroups& groups) {
  selection.features = groups.features_of(selection.features);
  for (Selection::Option& option : selection.front) option.features = groups.features_of(option.features);
  for (Selection::Nested& subset : selection.nested) subset.features = groups.features_of(subset.features);
  Findings& findings = selection.findings;
  for (Weights* of_groups : {&selection.weights, &findings.q_values}) {
    if (!of_groups->empty()) *of_groups = groups.spread(*of_groups);
  }
  if (findings.confirmed) findings.confirmed = groups.features_of(*findings.confirmed);
  findings.tentative = groups.features_of(findings.tentative);
}

}  // namespace

Rows Job::counted_rows() const {
  Rows rows = train;
  if (!data->row_weights.empty()) std::erase_if(rows, [&](int row) { return data->row_weights[row] == 0; });
  return rows.empty() ? train : rows;
}

Rows Job::shuffled_rows() const {
  Rows rows = counted_rows();
  random.fork("row order").shuffle(rows);
  return rows;
}

std::vector<Fold> Job::search_folds() const {
  return split(*search, SplitRows::of(*data, shuffled_rows()), random.fork("search folds"));
}

Trained Job::run(Monitor monitor) const {
  // Notes go into the journal, since the work that raised one is not done again.
  const SubsetKey key = asked({}, Question::kNotes);
  using Notes = JournalEntry<std::vector<std::string>>;
  Notes notes = monitor.recall<std::vector<std::string>>(key).value_or(Notes());
  std::mutex mutex;
  const NoteSink sink = [&](const std::string& sentence) {
    const std::scoped_lock lock(mutex);
    if (std::ranges::contains(notes.value, sentence)) return;
    notes.value.push_back(sentence);
    monitor.note(key, notes);
  };
  Trained trained;
  with_notes(sink, [&] { trained = preprocess_and_run(monitor); });
  std::ranges::sort(notes.value);
  trained.selection.notes = std::move(notes.value);
  return trained;
}

Trained Job::preprocess_and_run(Monitor monitor) const {
  if (method->preprocessors.empty()) return run_on(data->features, shuffled_rows(), {}, monitor);
  const Preprocessing preprocessing =
      Preprocessing::fit(method->preprocessors, data->features, data->spectrum, counted_rows());
  const Rows rows = shuffled_rows();
  return run_on(preprocessing.apply(data->features, sequence(size_of(data->features)), data->spectrum, rows),
                sequence(size_of(rows)), preprocessing, monitor);
}

Method Job::settled_method(const Problem& problem) const {
  ModelMemo own;
  Method settled;
  // What the candidates note says nothing of the result.
  with_notes([](const std::string& /*sentence*/) {},
             [&] {
               settled = method->settled([&](const Model& model, const Extractor* extractor) {
                 return (memo != nullptr ? *memo : own).preferred(*method, model, extractor, problem);
               });
             });
  return settled;
}

Trained Job::run_on(std::span<const Column> features, Indices places, const Preprocessing& preprocessing,
                    Monitor monitor) const {
  const Rows rows = shuffled_rows();
  // In the table's own order, which is the quickest to read.
  Encoder encoder =
      Encoder::fit(features, method->preprocessors.empty() ? Indices(counted_rows()) : places, method->scale);
  Target target = Target::of(*data, rows);
  target.balanced = method->balances_classes;
  const EncodedRows training{features, places, &target};
  fit_effects(encoder, training, method->scale);
  // A search sees each group of features as one feature, whose columns must stand together.
  const FeatureGroups groups(size_of(data->features), data->feature_groups);
  const std::vector<int> order = groups.order();
  const Encoder ordered = encoder.take(order);
  std::vector<int> positions(order.size());
  for (int i = 0; i < size_of(order); ++i) positions[order[i]] = i;
  Matrix x = ordered.encode(features, order, places);
  SplitRows population = SplitRows::of(*data, rows);
  cross_fit_effects(ordered, training, order, population, *search, random, x);
  Layout layout = ordered.layout();
  layout.measure_indicators(x);
  const std::vector<int> kept = pick(positions, groups.features_of(method->limits.keep));
  layout.keep(top(kept, size_of(kept)));
  Samples by_group(std::move(x), std::move(layout), std::move(target), random, ordered.scalings());
  if (method->model->traits().takes_originals || method->scorer_or_model()->traits().takes_originals)
    by_group.link_originals(features, order, places, rows);
  std::vector<int> sizes(groups.count());
  std::ranges::transform(groups.members(), sizes.begin(), size_of<Subset>);
  const Problem problem(groups.trivial() ? by_group : by_group.laid_out(by_group.layout().grouped(sizes)),
                        std::move(population), *search, *metric);
  const Random stream = random.fork("strategy").fork(method->label);
  const Method settled = settled_method(problem);
  Selection selection = select(settled, problem, run_number == 0 ? stream : stream.fork(run_number), monitor);
  const std::vector<Selection::Nested> nested = selection.nested;
  ungroup(selection, groups);

  const Setting setting = selection.setting;
  if (!selection.features.empty()) settled.model->spell_out(selection.setting, selection.setting_words);
  if (wants == Wants::kSelection) return {std::move(selection)};

  const Samples samples = by_group.take_features(positions);
  const std::shared_ptr<const Model> model = settled.whole_model();
  const Output output = method->model->output(data->task);
  const auto pipeline_of = [&](const Subset& subset, const Setting& own, bool only_scored) {
    if (subset.empty())
      return Pipeline{
          {}, std::make_shared<ConstantFit>(metric->best_constant(samples.target()), output), output};
    return Pipeline{encoder.take(subset),
                    model->fit_within(problem.with_samples(samples.take_features(subset)), own, only_scored),
                    output, model->traits().takes_originals, preprocessing};
  };
  const auto sources_of = [&](std::vector<int> subset) {
    if (!preprocessing.steps.empty())
      subset.insert(subset.end(), data->spectrum.begin(), data->spectrum.end());
    return subset;
  };
  Pipeline pipeline = pipeline_of(selection.features, setting, false);
  if (on_nested && !nested.empty()) {
    constexpr int kMostRescored = 20'000;
    parallel_within_memory(size_of(nested), model->fit_bytes(samples, nested.back().size), [&](int i) {
      Selection::Nested& own = selection.nested[i];
      const bool same = own.features == selection.features;
      const Problem cut = problem.take_features(nested[i].features);
      if (same) {
        std::tie(own.setting, own.search_score) = std::pair(setting, selection.search_score);
      } else if (wants == Wants::kPath && samples.rows() <= kMostRescored) {
        const auto validator = model->validator(cut);
        const Validation validation = validator->validate(sequence(own.size));
        std::tie(own.setting, own.search_score) =
            std::pair(validation.setting, metric->oriented(validation.scores.merit()));
      } else {
        own.setting = model->tune(cut);
      }
      const Pipeline shorter =
          same ? pipeline : pipeline_of(own.features, own.setting, wants != Wants::kPath);
      settled.model->spell_out(own.setting, own.setting_words);
      on_nested(own, shorter, sources_of(own.features));
    });
  }

  constexpr int kFeaturesOnPath = 25;
  const bool shows_path = wants == Wants::kPath && !selection.weights.empty();
  Path path =
      shows_path
          ? settled.scorer_or_model()->path(
                samples, std::min({kFeaturesOnPath, samples.features(), size_of(selection.features) + 5}))
          : Path();
  return {selection, std::move(pipeline), sources_of(selection.features), std::move(path)};
}

}  // namespace pare
