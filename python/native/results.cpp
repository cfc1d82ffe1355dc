#include "experiments/study/results.hpp"
#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <sstream>
#include "experiments/input/columns.hpp"
#include "experiments/report/comparison.hpp"
#include "experiments/report/csv_writer.hpp"
#include "experiments/report/files.hpp"
#include "experiments/report/page.hpp"
#include "experiments/report/save.hpp"
#include "python/native/arrays.hpp"
#include "python/native/bindings.hpp"
#include "python/native/frame.hpp"

namespace pare::python {

namespace {

nb::list datasets_of(const Results& results) {
  nb::list all;
  for (const DataOutcome& outcome : results.datasets) {
    const DataSummary& data = *outcome.data;
    std::vector<std::string> standing;
    for (const int method : outcome.standing()) standing.push_back(outcome.methods[method].name);
    std::vector<std::string> set_aside(data.reading.set_aside.size());
    std::ranges::transform(data.reading.set_aside, set_aside.begin(), &input::SetAside::column);
    nb::dict facts;
    facts["name"] = text_of(data.name);
    facts["task"] = name_of(data.task);
    facts["metric"] = data.metric->name();
    facts["features"] = data.features;
    facts["set_aside"] = set_aside;
    facts["targets"] = input::names_of(data.targets);
    facts["outputs"] = data.outputs();
    facts["standing"] = standing;
    facts["recommended"] = outcome.recommendation ? nb::cast(outcome.recommendation->features) : nb::none();
    all.append(facts);
  }
  return all;
}

nb::dict selection_of(const Results& results, const std::string& label, int dataset) {
  const Selection& selection = results.method(label, dataset).final->selection;
  std::map<int, double> by_size;
  for (const Selection::Point& point : selection.by_size) by_size[point.size] = point.score;
  nb::dict facts;
  facts["features"] = selection.features;
  facts["search_score"] = selection.search_score;
  facts["weights"] = array_of(selection.weights);
  facts["q_values"] = array_of(selection.findings.q_values);
  facts["by_size"] = by_size;
  facts["evaluations"] = selection.evaluations;
  facts["setting"] = selection.setting;
  facts["setting_words"] = selection.setting_words;
  return facts;
}

/// One of the files of a results folder, as a program would read it.
nb::bytes file_of(const Results& results, const Call& call, const std::string& name) {
  const std::string bytes = call.run([&] {
    std::vector<report::ResultFile> files = report::data_files();
    files.push_back({"report.html", report::write_report_page});
    const auto file = std::ranges::find(files, name, &report::ResultFile::name);
    if (file == files.end()) throw UserError("the results have no file " + name);
    std::ostringstream out;
    report::CsvWriter::write_verbatim(out);
    file->write(out, results);
    return std::move(out).str();
  });
  return nb::bytes(bytes.data(), bytes.size());
}

nb::list predict(const Results& results, const Call& call, nb::handle rows, const std::string& label,
                 int dataset) {
  const bool in_file = nb::isinstance<nb::bytes>(rows);
  const std::filesystem::path path = in_file ? nb::borrow<nb::bytes>(rows).c_str() : "";
  const std::optional<Frame> frame = in_file ? std::nullopt : std::optional(Frame(rows));
  nb::list columns;
  for (Column& column : call.run([&] {
         return frame ? results.predict(label, frame->table(), dataset, call.context())
                      : results.predict_file(label, path, dataset, call.context());
       }))
    columns.append(nb::make_tuple(column.name, array_of(std::move(column.values.own())), column.levels));
  return columns;
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<Results>(module, "Results")
      .def("datasets", datasets_of)
      .def("selection", selection_of)
      .def("file", file_of)
      .def("predict", predict)
      .def("notes", [](const Results& results) { return texts_of(results.notes()); })
      .def("method_notes",
           [](const Results& results) {
             return texts_of(
                 std::span<const std::string>(results.notes()).subspan(results.study->notes.size()));
           })
      .def("raise_failure",
           [](const Results& results) {
             if (results.failure) std::rethrow_exception(results.failure);
           })
      .def("text",
           [](const Results& results, const Call& call) {
             return text_of(call.run([&] { return report::comparison_text(results); }));
           })
      .def("save", [](const Results& results, const Call& call, const nb::bytes& folder) {
        const std::filesystem::path path = folder.c_str();
        const nb::gil_scoped_release released;
        call.context().enter([&] { report::save(results, path, add_note); });
      });
  module.def("load", [](const Call& call, const nb::bytes& folder) {
    const std::filesystem::path path = folder.c_str();
    return call.run([&] { return load_results(path); });
  });
}

}  // namespace pare::python
