#include "experiments/report/page.hpp"

#include <algorithm>
#include <sstream>

#include "experiments/report/list_curves.hpp"
#include "experiments/report/page_parts.hpp"

/// The page up to its data, with styles and scripts. cmake/report.cmake embeds it.
extern "C" const char kPareReportShell[];  // NOLINT(modernize-avoid-c-arrays)

namespace pare::report {
namespace {

/// The names in the smaller of a selection's nested subsets.
PageValue shorter_lists(const DataSummary& data, const Selection& selection) {
  constexpr int kMostNamed = 30;
  std::vector<Selection::Nested> lists = selection.nested;
  std::erase_if(lists, [&](const auto& list) {
    return size_of(list.features) >= std::min(kMostNamed + 1, size_of(selection.features));
  });
  return PageValue::list(
      lists, [&](const auto& list) { return PageValue::list(pick(data.features, list.features)); });
}

PageValue page_dataset(const DataOutcome& outcome, PageDetail detail) {
  const DataSummary& data = *outcome.data;
  const Metric& metric = *data.metric;
  const PageRows rows(data, detail);
  const ListCurves curves = list_curves(outcome);
  const auto method_part = [&](int position) {
    const MethodOutcome& method = outcome.methods[position];
    const Subset& kept = method.final->selection.features;
    const Measure measure = data.measure_of(method.final->selection);
    return PageValue::object(
        {{"name", method.name},
         {"measure",
          PageValue::object({{"metric", measure.name}, {"largerIsBetter", measure.larger_is_better}})},
         {"splits", page_splits(data, method, detail)},
         {"sizes", page_sizes(method, measure, detail)},
         {"heldOutSizes", page_held_out_sizes(method)},
         {"trace", page_trace(method, detail)},
         {"selected",
          kept.size() == data.features.size() ? PageValue() : PageValue::list(pick(data.features, kept))},
         {"shorter", shorter_lists(data, method.final->selection)},
         {"preprocessed", data.method(method.name).preprocesses},
         {"final", page_final_features(data, *method.final)},
         {"path", page_path(data, method.final->path, detail)},
         {"shares", page_shares(method.final->description)},
         {"projection", rows.projection(method)},
         {"predictions", rows.predictions(method)},
         {"curves", page_curves(data, curves.methods[position], detail)},
         {"riskGroups", page_risk_groups(risk_groups(data, method), detail)},
         {"confusion", rows.confusion(method)}});
  };
  return PageValue::object({{"name", data.name},
                            {"metric", data.metric->name()},
                            {"largerIsBetter", metric.larger_is_better()},
                            {"grouped", data.methods.front().candidates != size_of(data.features)},
                            {"pooled", data.pooled},
                            {"tables", page_tables(outcome)},
                            {"differences", page_differences(outcome)},
                            {"frequency", page_frequency(outcome)},
                            {"spectrum", page_spectrum(outcome, detail)},
                            {"rows", rows.shared()},
                            {"time", data.task == Task::kSurvival ? data.targets.front().name : PageValue()},
                            {"advisedRiskGroups", page_risk_groups(recommended_risk_groups(outcome), detail)},
                            {"advisedCurves", page_curves(data, curves.recommendation, detail)},
                            {"methods", PageValue::list(outcome.standing(), method_part)}});
}

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

void write_report_page(std::ostream& out, const Results& results) {
  const StudyRecord& study = *results.study;
  // Unfinished methods count too, so that no colour changes when they finish.
  std::vector<std::string> names;
  int methods = 0;
  for (const DataSummary& data : study.datasets) {
    methods += size_of(data.methods);
    for (const MethodSummary& method : data.methods) {
      if (std::ranges::find(names, method.label) == names.end()) names.push_back(method.label);
    }
  }
  const auto dataset = [&](const DataOutcome& outcome) { return page_dataset(outcome, PageDetail(methods)); };
  const PageValue report =
      PageValue::object({{"name", study.name},
                         {"version", study.version},
                         {"experiment", PageValue::list(lines_in(study.experiment))},
                         {"notes", PageValue::list(study.notes)},
                         {"methods", PageValue::list(names)},
                         {"overall", results.overall ? page_overall(*results.overall) : PageValue()},
                         {"datasets", PageValue::list(results.datasets, dataset)}});
  out << kPareReportShell << R"(<script id="report" type="application/json">)" << report.text()
      << "</script>\n";
}

}  // namespace pare::report
