#include "experiments/report/method_clauses.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

namespace pare::report {
namespace {

/// A method, or the variants of a sweep that have the same components.
struct MethodFamily {
  std::string name;
  std::vector<const MethodSummary*> variants;

  const MethodProtocol& first() const { return variants.front()->protocol; }

  std::vector<ComponentUse> uses(const auto& component_of) const {
    std::vector<ComponentUse> all;
    all.reserve(variants.size());
    for (const MethodSummary* variant : variants) all.push_back(std::invoke(component_of, variant->protocol));
    return all;
  }

  /// What holds of its variants, as alternatives. An empty text is one that has nothing to say.
  std::string either(const std::function<std::string(const MethodSummary&)>& text_of) const {
    std::vector<std::string> texts;
    for (const MethodSummary* variant : variants) {
      if (std::string text = text_of(*variant); !std::ranges::contains(texts, text))
        texts.push_back(std::move(text));
    }
    const bool of_some = std::erase(texts, "") > 0 && !texts.empty();
    return in_series(texts, "or") + (of_some ? " in some variants" : "");
  }
};

std::vector<MethodFamily> families_of(const DataSummary& data) {
  std::vector<MethodFamily> families;
  for (const MethodSummary& method : data.methods) {
    // A sweep labels its variants "name key=value".
    const std::size_t equals = method.label.find('=');
    const std::string name =
        method.label.substr(0, equals == std::string::npos ? equals : method.label.rfind(' ', equals));
    const auto own = std::ranges::find_if(families, [&](const MethodFamily& family) {
      return family.name == name && family.variants.front()->recipe == method.recipe;
    });
    (own == families.end() ? families.emplace_back(name) : *own).variants.push_back(&method);
  }
  return families;
}

std::string size_prose(const DataSummary& data, const MethodSummary& method) {
  const Limits& limits = method.protocol.limits;
  const bool capped = limits.max < method.candidates;
  std::string most =
      method.candidates == size_of(data.features)
          ? counted(limits.max, "feature")
          : counted(limits.max, "feature or group of features", "features or groups of features");
  if (!data.protocol.recorded()) return "features";
  if (!capped && limits.min <= 1)
    return method.candidates == size_of(data.features) ? "features" : "features or whole groups of features";
  if (limits.min == limits.max) return most;
  return limits.min <= 1 ? "up to " + most : fmt::format("{} to {}", with_commas(limits.min), most);
}

/// What constrains a search beyond its size.
Clauses search_clauses(const DataSummary& data, const MethodFamily& family) {
  return {family.either([&](const MethodSummary& method) {
            const Subset& keep = method.protocol.limits.keep;
            if (keep.empty()) return std::string();
            return fmt::format(
                "the selection always included {}{}", quoted_series(pick(data.features, keep)),
                method.protocol.strategy.name == "discover" ? ", for which the tests were adjusted" : "");
          }),
          family.either([](const MethodSummary& method) {
            return method.protocol.limits.size_rule == SizeRule::kOneStandardError
                       ? "the size followed the one-standard-error rule"
                       : "";
          }),
          family.either([](const MethodSummary& method) {
            return method.size_penalty > 0 ? fmt::format("the size penalty was {:g}", method.size_penalty)
                                           : "";
          }),
          family.either([](const MethodSummary& method) {
            return method.protocol.budget.empty() ? "" : "a search was limited to " + method.protocol.budget;
          })};
}

std::string selection_prose(const DataSummary& data, const MethodFamily& family, References& references) {
  const MethodProtocol& first = family.first();
  if (first.strategy.name.empty()) return "kept every feature";
  std::string text =
      fmt::format("selected {} by {}", family.either(std::bind_front(size_prose, std::cref(data))),
                  component_prose(family.uses(&MethodProtocol::strategy), "strategy", references));
  // A rate is worth saying even if it is the default.
  if (const auto rate = first.strategy.arguments.find("fdr");
      rate != first.strategy.arguments.end() && !text.contains("fdr ="))
    text += ", at a false discovery rate of " + rate->second;
  if (first.model_scores) text += ", guided by the model";
  if (!first.scorer.name.empty())
    text += ", guided by " + component_prose(family.uses(&MethodProtocol::scorer), "scorer", references);
  for (const std::string& clause : search_clauses(data, family)) text += clause.empty() ? "" : "; " + clause;
  return text;
}

std::string scale_clause(const MethodSummary& method) {
  const MethodProtocol& protocol = method.protocol;
  // Python's estimators get the columns as they are.
  if (protocol.model.foreign) return "";
  if (protocol.scale == Scale::kNone) return "numeric features were not scaled";
  return protocol.scale == Scale::kStandard ? "numeric features were standardised"
                                            : "numeric features were scaled to the unit interval";
}

/// The settings that methods often share, each at its own place in the list.
Clauses setting_clauses(const DataSummary& data, const MethodFamily& family, References& references) {
  const MethodProtocol& first = family.first();
  std::vector<std::string> steps(first.preprocessors.size());
  for (int i = 0; i < size_of(steps); ++i) {
    steps[i] = component_prose(family.uses([i](const MethodProtocol& own) { return own.preprocessors[i]; }),
                               "preprocessor", references);
  }
  return {
      steps.empty() ? ""
                    : fmt::format("the measurements were preprocessed by {}", fmt::join(steps, ", then by ")),
      data.protocol.recorded() ? family.either(scale_clause) : "",
      first.extractor.name.empty()
          ? ""
          : "the features were reduced to components by " +
                component_prose(family.uses(&MethodProtocol::extractor), "extractor", references),
      "predictions came from " + component_prose(family.uses(&MethodProtocol::model), "model", references),
      family.either([](const MethodSummary& method) {
        return method.balances_classes ? "the classes were given equal weight in training" : "";
      }),
      family.either([](const MethodSummary& method) {
        return method.runs > 1 ? fmt::format("each search was run {} times", method.runs) : "";
      })};
}

}  // namespace

std::string component_prose(const std::vector<ComponentUse>& variants, std::string_view role,
                            References& references) {
  const ComponentUse& first = variants.front();
  Parameters::Arguments changed = first.defaults;
  std::vector<std::string> settings;
  for (const auto& [key, usual] : first.defaults) {
    std::vector<std::string> values;
    for (const ComponentUse& variant : variants) {
      const auto own = variant.arguments.find(key);
      const std::string& value = own == variant.arguments.end() ? usual : own->second;
      if (value != usual) changed[key] = value;
      if (!std::ranges::contains(values, value)) values.push_back(value);
    }
    const char* link = changed[key].starts_with('[') ? "tuned among" : "=";
    if (changed[key] != usual)
      settings.push_back(fmt::format("{} {} {}", key, link, in_series(values, "or")));
  }
  return prose_name(first, role) + references.cite(first.source, changed) +
         (settings.empty() ? "" : " with " + in_series(settings));
}

Clauses method_clauses(const DataOutcome& outcome, References& references) {
  const DataSummary& data = *outcome.data;
  const std::vector<MethodFamily> families = families_of(data);
  std::vector<Clauses> settings;
  settings.reserve(families.size());
  for (const MethodFamily& family : families) settings.push_back(setting_clauses(data, family, references));
  Clauses common;
  for (int i = 0; families.size() > 1 && i < size_of(settings.front()); ++i) {
    const std::string clause = settings.front()[i];
    if (clause.empty() ||
        !std::ranges::all_of(settings, [&](const Clauses& own) { return own[i] == clause; }))
      continue;
    common.push_back(clause);
    for (Clauses& own : settings) own[i].clear();
  }

  Clauses clauses;
  for (int i = 0; i < size_of(families); ++i) {
    const MethodFamily& family = families[i];
    const int variants = size_of(family.variants);
    std::erase(settings[i], "");
    clauses.push_back(fmt::format(
        "the method {}{} {}{}", quoted_series({variants > 1 ? family.name : family.variants.front()->label}),
        variants > 1 ? fmt::format(", in {} variants,", variants) : "",
        selection_prose(data, family, references), settings[i].empty() ? "" : "; " + in_series(settings[i])));
  }
  if (!common.empty()) clauses.push_back("in every method, " + in_series(common));
  return clauses;
}

}  // namespace pare::report
