#include "experiments/report/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "experiments/report/csv_writer.hpp"
#include "experiments/report/evidence.hpp"
#include "experiments/report/json.hpp"
#include "experiments/report/list_curves.hpp"

namespace pare::report {
namespace {

using Outcomes = std::span<const DataOutcome>;

constexpr const char* kRecommendationLabel = "(recommendation)";

void for_each_method(Outcomes outcomes,
                     const std::function<void(const DataSummary&, const MethodOutcome&)>& body) {
  for (const DataOutcome& outcome : outcomes) {
    for (const MethodOutcome& method : outcome.methods) body(*outcome.data, method);
  }
}

std::string split_cell(const JobRecord& record) {
  return record.id.split == kFinal ? "final" : std::to_string(record.id.split + 1);
}

/// Ends the rows of a file that lists splits. If those of some data set have names, a last column gives them.
class HeldOutColumn {
 public:
  explicit HeldOutColumn(Outcomes outcomes)
      : present_(std::ranges::any_of(
            outcomes, [](const DataOutcome& outcome) { return !outcome.data->split_names.empty(); })) {}

  void end_headings(CsvWriter& csv) const { end(csv, "held_out"); }
  void end_row(CsvWriter& csv, const DataSummary& data, int split) const {
    end(csv, split == kFinal || data.split_names.empty() ? std::string_view() : data.split_names[split]);
  }

 private:
  void end(CsvWriter& csv, std::string_view cell) const {
    if (present_) csv.cell(cell);
    csv.end_row();
  }

  bool present_;
};

std::string selected_cell(const DataSummary& data, const JobRecord& record) {
  return fmt::to_string(fmt::join(pick(data.features, record.selection.features), "|"));
}

void write_summary(CsvWriter csv, Outcomes outcomes) {
  const bool shuffled = outcomes.front().data->permutations > 0;
  csv.cells("dataset", "method", "metric", "test_mean", "test_std", "search_score", "features", "evaluations",
            "seconds", "final_search_score", "final_features", "final_selected", "stability", "optimism",
            "runs", "runs_std", "runs_best", "runs_worst");
  if (shuffled) csv.cell("p_chance");
  csv.end_row();
  for_each_method(outcomes, [&](const DataSummary& data, const MethodOutcome& method) {
    const Selection& final = method.final->selection;
    csv.cells(data.name, method.name, data.metric->name(), method.test_mean, method.test_deviation,
              method.search_score, method.features, method.evaluations, method.seconds, final.search_score,
              final.features.size(), selected_cell(data, *method.final), method.stability, method.optimism,
              method.finals.size(), method.runs.deviation, method.runs.best, method.runs.worst);
    if (shuffled) csv.cell(method.p_chance);
    csv.end_row();
  });
}

void write_folds(CsvWriter csv, Outcomes outcomes) {
  const HeldOutColumn held_out(outcomes);
  csv.cells("dataset", "method", "split", "test_score", "search_score", "features", "evaluations", "seconds",
            "selected", "run");
  held_out.end_headings(csv);
  for_each_method(outcomes, [&](const DataSummary& data, const MethodOutcome& method) {
    for (int i = 0; i < size_of(method.splits); ++i) {
      const JobRecord* record = method.splits[i];
      const Selection& selection = record->selection;
      csv.cells(data.name, method.name, split_cell(*record), method.record_scores[i], selection.search_score,
                selection.features.size(), selection.evaluations, record->seconds,
                selected_cell(data, *record), record->id.run + 1);
      held_out.end_row(csv, data, record->id.split);
    }
  });
}

void write_splits(CsvWriter csv, Outcomes outcomes) {
  const HeldOutColumn held_out(outcomes);
  csv.cells("dataset", "split", "row", "role");
  held_out.end_headings(csv);
  for (const DataOutcome& outcome : outcomes) {
    const DataSummary& data = *outcome.data;
    for (int split = 0; split < size_of(data.test_splits); ++split) {
      const auto write = [&](const Rows& rows, std::string_view role) {
        for (const int row : rows) {
          csv.cells(data.name, split + 1, data.row_number(row), role);
          held_out.end_row(csv, data, split);
        }
      };
      write(data.test_splits[split].validation, "test");
      write(data.test_splits[split].unused, "unused");
    }
  }
}

void write_trace(CsvWriter csv, Outcomes outcomes) {
  const HeldOutColumn held_out(outcomes);
  csv.cells("dataset", "method", "split", "run", "evaluations", "features", "search_score", "fitness",
            "measure");
  held_out.end_headings(csv);
  for_each_method(outcomes, [&](const DataSummary& data, const MethodOutcome& method) {
    for (const JobRecord* record : method.searches()) {
      const MethodSummary& summary = data.methods[record->id.method];
      const Measure measure = data.measure_of(record->selection);
      std::vector<Selection::Point> curve = record->selection.trace;
      if (!curve.empty() && curve.back().evaluations < record->selection.evaluations)
        curve.push_back({record->selection.evaluations, curve.back().size, curve.back().score});
      for (const auto& [evaluations, size, score] : curve) {
        const double fitness = (1 - summary.size_penalty) * (measure.larger_is_better ? 1 - score : score) +
                               summary.size_penalty * size / summary.candidates;
        csv.cells(data.name, method.name, split_cell(*record), record->id.run + 1, evaluations, size, score,
                  fitness, measure.name);
        held_out.end_row(csv, data, record->id.split);
      }
    }
  });
}

void write_frequencies(CsvWriter csv, Outcomes outcomes) {
  csv.row("dataset", "method", "feature", "frequency", "final");
  for_each_method(outcomes, [&](const DataSummary& data, const MethodOutcome& method) {
    for (int j = 0; !method.baseline && j < size_of(data.features); ++j) {
      const double share = method.frequency.empty() ? kNoFigure : method.frequency[j];
      const bool final = contains(method.final->selection.features, j);
      if (share > 0 || final) csv.row(data.name, method.name, data.features[j], share, final ? 1 : 0);
    }
  });
}

void write_evidence(CsvWriter csv, Outcomes outcomes) {
  csv.row("dataset", "method", "feature", "final", "q_value", "decision");
  for_each_method(outcomes, [&](const DataSummary& data, const MethodOutcome& method) {
    const Selection& final = method.final->selection;
    for (int j = 0; j < size_of(data.features); ++j) {
      const double q = final.findings.q_values.empty() ? kNoFigure : final.findings.q_values[j];
      const std::string_view decision = decision_on(final.findings, j);
      if (q < 1 || !decision.empty())
        csv.row(data.name, method.name, data.features[j], contains(final.features, j) ? 1 : 0, q, decision);
    }
  });
}

bool any_survival(Outcomes outcomes) {
  return std::ranges::any_of(
      outcomes, [](const DataOutcome& outcome) { return outcome.data->task == Task::kSurvival; });
}

void write_coefficients(CsvWriter csv, Outcomes outcomes) {
  const auto end_row = [&, survival = any_survival(outcomes)](auto hazard_ratio) {
    if (survival) csv.cell(hazard_ratio);
    csv.end_row();
  };
  csv.cells("dataset", "method", "output", "column", "coefficient");
  end_row("hazard_ratio");
  const auto write = [&](const DataSummary& data, const MethodOutcome& method, const std::string& label,
                         const auto& fitted) {
    const Description& fit = fitted.description;
    const std::vector<std::string> outputs = data.outputs();
    const bool of_hazards = has_hazard_ratios(data, method.name);
    for (Index t = 0; t < fit.coefficients.cols(); ++t) {
      csv.cells(data.name, label, outputs[t], "(intercept)", fit.intercept(t));
      end_row(kNoFigure);
      for (Index j = 0; j < fit.coefficients.rows(); ++j) {
        csv.cells(data.name, label, outputs[t], fitted.columns[j], fit.coefficients(j, t));
        end_row(of_hazards ? std::exp(fit.coefficients(j, t)) : kNoFigure);
      }
    }
  };
  for_each_method(outcomes, [&](const DataSummary& data, const MethodOutcome& method) {
    write(data, method, method.name, *method.final);
  });
  for (const DataOutcome& outcome : outcomes) {
    const std::optional<Recommendation>& advice = outcome.recommendation;
    if (!advice || advice->features.empty()) continue;
    const MethodOutcome& method = outcome.methods[advice->method];
    if (advice->features != method.final->selection.features)
      write(*outcome.data, method, kRecommendationLabel, recommended_fit(outcome));
  }
}

void write_loadings(CsvWriter csv, Outcomes outcomes) {
  Index most = 0;
  for_each_method(outcomes, [&](const DataSummary& /*data*/, const MethodOutcome& method) {
    most = std::max(most, method.final->description.loadings.cols());
  });
  csv.cells("dataset", "method", "column");
  for (Index c = 0; c < most; ++c) csv.cell(fmt::format("component_{}", c + 1));
  csv.end_row();
  for_each_method(outcomes, [&](const DataSummary& data, const MethodOutcome& method) {
    const Matrix& loadings = method.final->description.loadings;
    write_rows(csv.stream(), static_cast<int>(loadings.rows()), 3 + static_cast<int>(most),
               [&](CsvWriter& row, int j) {
                 row.cells(data.name, method.name, method.final->columns[j]);
                 for (Index c = 0; c < most; ++c) row.cell(c < loadings.cols() ? loadings(j, c) : kNoFigure);
                 row.end_row();
               });
  });
}

/// The columns of predictions.csv that depend on the tasks. Data sets share them, and leave empty what is not
/// theirs.
struct PredictionColumns {
  explicit PredictionColumns(Outcomes outcomes) : held_out(outcomes), event(any_survival(outcomes)) {
    for (const DataOutcome& outcome : outcomes) {
      relative_error = relative_error || outcome.data->task == Task::kRegression;
      for (const std::string& label : outcome.data->targets.front().levels) {
        if (std::ranges::find(classes, label) == classes.end()) classes.push_back(label);
      }
    }
  }

  HeldOutColumn held_out;
  bool event;
  bool relative_error = false;
  std::vector<std::string> classes;
};

void write_classes(std::ostream& out, const PredictionColumns& columns, const DataSummary& data,
                   const JobRecord& record) {
  const Column& target = data.targets.front();
  const Rows& rows = data.test_splits[record.id.split].validation;
  const Matrix predictions = record.predicted();
  const std::vector<int> guesses = predicted_labels(predictions);
  const Matrix chances = probabilities(predictions, record.output);
  std::vector<Index> own_class;
  own_class.reserve(columns.classes.size());
  for (const std::string& label : columns.classes)
    own_class.push_back(std::ranges::find(target.levels, label) - target.levels.begin());
  write_rows(out, size_of(rows), 8 + size_of(columns.classes), [&](CsvWriter& csv, int i) {
    csv.cells(data.name, data.methods[record.id.method].label, record.id.split + 1, data.row_number(rows[i]),
              target.name, target.levels[static_cast<int>(target.values[rows[i]])],
              target.levels[guesses[i]]);
    if (columns.relative_error) csv.cell(kNoFigure);
    if (columns.event) csv.cell(kNoFigure);
    for (const Index own : own_class) csv.cell(own < chances.cols() ? chances(i, own) : kNoFigure);
    csv.cell(record.id.run + 1);
    columns.held_out.end_row(csv, data, record.id.split);
  });
}

void write_responses(std::ostream& out, const PredictionColumns& columns, const DataSummary& data,
                     const JobRecord& record) {
  const Rows& rows = data.test_splits[record.id.split].validation;
  const Matrix predictions = record.predicted();
  const bool survival = data.task == Task::kSurvival;
  write_rows(out, size_of(rows), 8 * size_of(data.targets), [&](CsvWriter& csv, int i) {
    for (int t = 0; t < predictions.cols(); ++t) {
      const double actual = data.targets[t].values[rows[i]];
      const double guess = predictions(i, t);
      csv.cells(data.name, data.methods[record.id.method].label, record.id.split + 1,
                data.row_number(rows[i]), data.targets[t].name, actual, guess);
      if (columns.relative_error)
        csv.cell(actual == 0 || survival ? kNoFigure : (guess - actual) / std::abs(actual));
      if (columns.event) csv.cell(survival ? data.targets.back().values[rows[i]] : kNoFigure);
      for (int c = 0; c < size_of(columns.classes); ++c) csv.cell(kNoFigure);
      csv.cell(record.id.run + 1);
      columns.held_out.end_row(csv, data, record.id.split);
    }
  });
}

void write_predictions(CsvWriter csv, Outcomes outcomes) {
  const PredictionColumns columns(outcomes);
  csv.cells("dataset", "method", "split", "row", "target", "actual", "prediction");
  if (columns.relative_error) csv.cell("relative_error");
  if (columns.event) csv.cell("event");
  for (const std::string& label : columns.classes) csv.cell("probability_" + label);
  csv.cell("run");
  columns.held_out.end_headings(csv);
  for_each_method(outcomes, [&](const DataSummary& data, const MethodOutcome& method) {
    const auto write_split = data.task == Task::kClassification ? write_classes : write_responses;
    for (const JobRecord* record : method.splits) write_split(csv.stream(), columns, data, *record);
  });
}

void write_class_curves(CsvWriter& csv, const DataSummary& data, std::string_view method,
                        const ClassCurves& curves) {
  const auto point = [&](std::string_view curve, double x, double y, double area, double share) {
    csv.row(data.name, method, data.targets.front().levels[curves.label], curve, x, y, area, share);
  };
  const auto line = [&](std::string_view curve, const Vector& heights, double area) {
    for (int i = 0; i < size_of(heights); ++i)
      point(curve, 1.0 * i / ClassCurves::kSteps, heights(i), area, kNoFigure);
  };
  if (curves.ranks() && curves.sensitivity(0) > 0) point("roc", 0, 0, curves.roc_area, kNoFigure);
  line("roc", curves.sensitivity, curves.roc_area);
  line("precision_recall", curves.precision, curves.average_precision);
  for (const auto& [predicted, observed, share] : calibration_of(curves))
    point("calibration", predicted, observed, kNoFigure, share);
}

void write_survival_curves(CsvWriter& csv, const DataSummary& data, std::string_view method,
                           const std::vector<SurvivalCurve>& curves) {
  for (const SurvivalCurve& curve : curves) {
    for (const auto& [time, survival, at_risk] : curve.steps)
      csv.row(data.name, method, curve.name, "kaplan_meier", time, survival, kNoFigure,
              1.0 * at_risk / curve.rows);
  }
}

void write_curves(CsvWriter csv, Outcomes outcomes) {
  csv.row("dataset", "method", "class", "curve", "x", "y", "area", "share");
  for (const DataOutcome& outcome : outcomes) {
    const ListCurves all = list_curves(outcome);
    for (int i = 0; i < size_of(outcome.methods); ++i) {
      for (const ClassCurves& curves : all.methods[i])
        write_class_curves(csv, *outcome.data, outcome.methods[i].name, curves);
    }
    for (const ClassCurves& curves : all.recommendation)
      write_class_curves(csv, *outcome.data, kRecommendationLabel, curves);
    for (const MethodOutcome& method : outcome.methods)
      write_survival_curves(csv, *outcome.data, method.name, risk_groups(*outcome.data, method));
    write_survival_curves(csv, *outcome.data, kRecommendationLabel, recommended_risk_groups(outcome));
  }
}

template <void (*Write)(CsvWriter, Outcomes)>
void as_csv(std::ostream& out, const Results& results) {
  Write(CsvWriter(out), results.datasets);
}

}  // namespace

std::vector<ResultFile> data_files() {
  return {{"summary.csv", as_csv<write_summary>},
          {"folds.csv", as_csv<write_folds>},
          {"predictions.csv", as_csv<write_predictions>},
          {"curves.csv", as_csv<write_curves>},
          {"splits.csv", as_csv<write_splits>},
          {"trace.csv", as_csv<write_trace>},
          {"frequency.csv", as_csv<write_frequencies>},
          {"coefficients.csv", as_csv<write_coefficients>},
          {"loadings.csv", as_csv<write_loadings>},
          {"evidence.csv", as_csv<write_evidence>},
          {"results.json", write_results_json}};
}

}  // namespace pare::report
