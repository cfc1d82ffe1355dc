#pragma once

#include "experiments/report/tables.hpp"

namespace pare::report {

/// "days, with the event status = dead in 57 of 200 rows"
std::string survival_text(const std::vector<Column>& targets, const input::Reading& reading);

/// What the tests of a method's features and its shuffles of the target have shown, as sentences.
std::vector<std::string> evidence_on(const DataOutcome& outcome, const MethodOutcome& method);

/// The q-values of the methods' final selections, and the hazard ratios of their fits and of the
/// recommendation's.
std::vector<TextTable> feature_tables(const DataOutcome& outcome);

/// Whether any coefficients of that method are logarithms of hazard ratios.
bool has_hazard_ratios(const DataSummary& data, const std::string& method);

/// "confirmed" or "tentative", from a test that has those; otherwise empty.
std::string_view decision_on(const Findings& findings, int feature);

}  // namespace pare::report
