#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <set>
#include <sstream>

#include "experiments/cli/options.hpp"
#include "experiments/input/columns.hpp"
#include "experiments/input/new_rows.hpp"
#include "experiments/report/csv_writer.hpp"
#include "experiments/report/text.hpp"
#include "experiments/study/folder_store.hpp"
#include "experiments/study/new_scores.hpp"
#include "experiments/study/outcome.hpp"
#include "experiments/study/prediction.hpp"
#include "experiments/study/results.hpp"

namespace pare::cli {
namespace {

/// The position of the name that an option gives, which may be left out if there is only one.
int position_given(const Invocation& invocation, const std::string& option,
                   const std::vector<std::string>& names) {
  if (!invocation.has(option) && names.size() == 1) return 0;
  if (!invocation.has(option))
    throw UserError(fmt::format("--{} must name one of {}", option, fmt::join(names, ", ")));
  return static_cast<int>(
      std::ranges::find(names, parse_choice("--" + option, invocation.values(option).front(), names)) -
      names.begin());
}

/// The recommended pipeline, or that of a method's run with the best search score, and the data that it was
/// trained on.
std::pair<std::shared_ptr<const StoredPipeline>, DataSummary> chosen_pipeline(const Invocation& invocation) {
  const auto store = std::make_shared<FolderStore>(invocation.operands.front(), std::vector<std::string>());
  const StudyRecord study = store->study();
  std::vector<std::string> names(study.datasets.size());
  std::ranges::transform(study.datasets, names.begin(), &DataSummary::name);
  const int dataset = position_given(invocation, "dataset", names);
  const DataSummary& data = study.datasets[dataset];
  names = data.labels();
  if (!invocation.has("method") && names.size() > 1 && !data.test_splits.empty()) {
    const Results results = load_results(study, store);
    if (!results.datasets[dataset].unfinished.empty())
      add_note("the recommendation is from the finished methods alone");
    return {results.pipeline({}, dataset), data};
  }
  const int method = position_given(invocation, "method", names);

  std::vector<JobRecord> finals;
  for (int run = 0; run < data.methods[method].runs; ++run) {
    std::optional<JobRecord> record = store->record(study, {dataset, method, kFinal, run});
    if (!record || !record->failure.empty())
      throw UserError(
          fmt::format("the final search of {} is not finished; run the experiment again", names[method]));
    finals.push_back(std::move(*record));
  }
  std::vector<const JobRecord*> runs(finals.size());
  std::ranges::transform(finals, runs.begin(), [](const JobRecord& record) { return &record; });
  return {final_pipeline(*store, study, best_run(*data.metric, runs)->id), data};
}

/// A column of the output.
struct Printed {
  std::string name;
  const Column* column;
  const input::Spellings* spellings;  ///< which take precedence; may be null
};

void print_columns(const std::vector<Printed>& columns, int rows) {
  report::CsvWriter header(std::cout);
  for (const Printed& printed : columns) header.cell(printed.name);
  header.end_row();
  report::write_rows(std::cout, rows, size_of(columns), [&](report::CsvWriter& csv, int row) {
    for (const auto& [name, column, spellings] : columns) {
      if (spellings != nullptr) {
        csv.cell((*spellings)[row]);
      } else if (const double value = column->values[row]; column->categorical() && !std::isnan(value)) {
        csv.cell(column->levels[static_cast<int>(value)]);
      } else {
        csv.cell(value);
      }
    }
    csv.end_row();
  });
}

/// The predictions stand whether or not they can be scored.
void report_scores(const DataSummary& data, const input::Origin& origin, const input::Table& table,
                   std::span<const Column> predicted) {
  try {
    const auto [rows, scores] = score_new_rows(data, origin, table, predicted);
    if (scores.empty()) return;
    std::vector<std::string> parts;
    parts.reserve(scores.size());
    for (const auto& [name, score] : scores) parts.push_back(fmt::format("{} {:.5g}", name, score));
    std::cerr << report::wrapped(
        fmt::format("{} on {}: {}", data.row_weights.empty() ? "Scores" : "Unweighted scores",
                    counted(rows, "labelled row"), fmt::join(parts, ", ")),
        "");
  } catch (const UserError& error) {
    add_note(fmt::format("the predictions are not scored: {}", error.what()));
  }
}

void apply_pipeline(const Invocation& invocation) {
  const auto [stored, data] = chosen_pipeline(invocation);
  const bool predict = invocation.has("predict");
  std::vector<std::string> shown;
  for (const std::string& list : invocation.values("with")) {
    std::istringstream names(list);
    for (std::string name; std::getline(names, name, ',');) shown.push_back(name);
  }
  const bool computes = predict || (!stored->extractor.name.empty() && !stored->encoder.codes.empty());
  if (!computes) std::ranges::transform(stored->encoder.codes, std::back_inserter(shown), &FeatureCode::name);
  const input::NewRows rows =
      input::read_new_rows(invocation.operands[1], read_options_of(invocation), stored->origin, data.reading,
                           computes ? stored->needed() : stored->encoder.codes, shown);
  const auto& [table, sources, shown_names, shown_columns] = rows;
  std::ranges::for_each(table.notes, add_note);

  std::vector<Printed> output;
  std::set<int> printed;
  for (int j = 0; j < size_of(shown_names); ++j) {
    if (!printed.insert(shown_columns[j]).second) continue;
    const Column& typed = table.columns[shown_columns[j]];
    const auto spelled = table.verbatim.find(typed.name);
    output.push_back({shown_names[j], &typed, spelled == table.verbatim.end() ? nullptr : &spelled->second});
  }
  std::vector<Column> computed;
  if (computes) computed = predict ? predictions_of(*stored, rows) : components_of(*stored, rows);
  for (const Column& column : computed) output.push_back({column.name, &column, nullptr});
  if (stored->encoder.codes.empty())
    add_note("no features are kept, since none was shown to predict the target");
  if (!output.empty()) print_columns(output, table.rows());
  if (predict && std::cout.flush()) report_scores(data, stored->origin, table, computed);
}

}  // namespace

Command apply_command() {
  return {"apply",
          {"DIR", "DATA"},
          "print the selected columns, the components or the predictions for new rows",
          {{"method", "LABEL", "whose final pipeline to use, in place of the recommendation"},
           {"dataset", "NAME", "on which data set it was trained, if there are several"},
           {"predict", "", "print predictions, with class probabilities"},
           {"with", "COLUMNS", "carry these columns along, separated by commas; may be repeated", true},
           transpose_option(),
           join_option(),
           set_option()},
          apply_pipeline};
}

}  // namespace pare::cli
