#include "experiments/study/prediction.hpp"

#include <fmt/format.h>

namespace pare {

namespace {

std::vector<Column> columns_of(const Matrix& values, const std::function<std::string(int)>& name) {
  std::vector<Column> columns;
  columns.reserve(values.cols());
  for (int j = 0; j < values.cols(); ++j)
    columns.push_back({name(j), {values.col(j).begin(), values.col(j).end()}, {}});
  return columns;
}

}  // namespace

std::shared_ptr<const StoredPipeline> final_pipeline(const Store& store, const StudyRecord& study, JobId id) {
  if (auto pipeline = store.pipeline(study, id)) return pipeline;
  throw UserError(fmt::format("the stored pipeline of {} is absent or damaged; run the experiment again",
                              study.datasets[id.dataset].methods[id.method].label));
}

std::vector<Column> predictions_of(const StoredPipeline& stored, const input::NewRows& rows) {
  const Pipeline pipeline = stored.revive();
  const auto predict = [&](bool by_labels) -> Matrix {
    return pipeline.predict(rows.table.columns, rows.sources, sequence(rows.table.rows()), by_labels);
  };
  const Matrix predictions = predict(false);
  if (stored.task == Task::kSurvival)
    return columns_of(predictions, [&](int t) { return stored.outputs[t]; });
  if (stored.task == Task::kRegression) {
    return columns_of(predictions, [&](int t) {
      return stored.outputs.size() == 1 ? "prediction" : "prediction_" + stored.outputs[t];
    });
  }
  std::vector<Column> columns = columns_of(probabilities(predictions, pipeline.output),
                                           [&](int c) { return "probability_" + stored.outputs[c]; });
  const std::vector<int> labels = predicted_labels(pipeline.takes_originals ? predict(true) : predictions);
  columns.insert(columns.begin(), {"prediction", {labels.begin(), labels.end()}, stored.outputs});
  return columns;
}

std::vector<Column> components_of(const StoredPipeline& stored, const input::NewRows& rows) {
  const Pipeline pipeline = stored.revive();
  return columns_of(pipeline.fitted->components(
                        pipeline.encode(rows.table.columns, rows.sources, sequence(rows.table.rows()))),
                    [](int c) { return fmt::format("component_{}", c + 1); });
}

}  // namespace pare
