#include "experiments/study/study.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pare {

namespace {

void check_budget(const Budget& budget) {
  if (budget.evaluations)
    require_within("budget.evaluations", static_cast<double>(*budget.evaluations), kCounts);
  if (budget.seconds) require_within("budget.seconds", *budget.seconds, kPositive);
  if (budget.patience) require_within("budget.patience", static_cast<double>(*budget.patience), kCounts);
}

void check_steps(const std::vector<Choice<Preprocessor>>& steps) {
  if (std::ranges::any_of(steps, std::logical_not()))
    throw KeyError("preprocess", "must not have an empty step");
}

void check_method(const MethodSpec& method) {
  const auto [exactly, min, max] = method.features;
  if (exactly != 0 && (min || max != 0))
    throw KeyError("features", "must be one number, or have .min and .max");
  require_within("features", exactly, {.min = 0});
  require_within("features.min", min.value_or(0), {.min = 0});
  require_within("features.max", max, {.min = 0});
  require_within("size_penalty", method.size_penalty, kSizePenalties);
  if (method.runs) require_within("runs", *method.runs, kRunCounts);
  if (method.budget) check_budget(*method.budget);
  if (method.preprocess) check_steps(*method.preprocess);
}

}  // namespace

void Study::check() const {
  std::vector<std::string> labels;
  for (const MethodSpec& method : methods) {
    if ((method.label.empty() && methods.size() > 1) || std::ranges::contains(labels, method.label))
      refuse(KeyError("methods", fmt::format("must each have a label of their own, but number {} has {}",
                                             labels.size() + 1,
                                             method.label.empty() ? "none" : method.label + " again")));
    locate({0, size_of(labels), method.label}, [&] { check_method(method); });
    labels.push_back(method.label);
  }
  for (const auto& [key, level] : {std::pair("cv.search", &search), std::pair("cv.test", &test)}) {
    try {
      if (*level) (*level)->check(level == &test);
    } catch (const KeyError& error) {
      refuse(error.under(key));
    }
  }
  locate({}, [&] {
    require_within("runs", runs, kRunCounts);
    check_budget(budget);
    check_steps(preprocess);
    require_within("permutations", permutations, kPermutationCounts);
    if (permutations > 0 && test && test->none)
      throw KeyError("permutations", "needs held-out rows, but cv.test is none");
    if (!control.empty() && !methods.empty()) parse_choice("control", control, labels);
  });
}

void Study::refuse(const KeyError& error, const StudyPart& part) const {
  if (source) throw source->located(error, part);
  if (part.method >= 0 && !part.label.empty()) throw UserError(error.under("methods." + part.label).what());
  throw UserError(part.method < 0 && part.dataset >= 0 ? error.under("data").what() : error.what());
}

}  // namespace pare
