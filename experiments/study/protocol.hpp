#pragma once

#include <string>
#include <vector>

#include "framework/core/parameters.hpp"
#include "framework/search/method.hpp"

// What a write-up needs to know of a study, beyond its results. It is stored, so that it holds for the
// version that ran, and without the plugins that were loaded then.

namespace pare {

struct DataPlan;

/// A component as it ran. An empty name is none.
struct ComponentUse {
  std::string name;
  std::string source;  ///< as in About
  bool foreign = false;
  Parameters::Arguments arguments;
  Parameters::Arguments defaults;

  /// Without arguments, and without a source if the registry lacks it.
  template <class Kind>
  static ComponentUse named(const std::string& name) {
    const auto entry = Registry<Kind>::entries().find(name);
    return {name, entry == Registry<Kind>::entries().end() ? "" : entry->second.about.source};
  }
};

struct MethodProtocol {
  std::vector<ComponentUse> preprocessors;
  ComponentUse strategy;  ///< none if it keeps every feature
  ComponentUse scorer;
  ComponentUse extractor;
  ComponentUse model;

  // These are known only if DataProtocol::recorded() holds.
  bool model_scores = false;  ///< whether the model stands in for a scorer
  Limits limits;              ///< whose `keep` counts features, and not their groups
  Scale scale = Scale::kStandard;
  std::string budget;  ///< "1,000 evaluations or 5 seconds"; empty for no limit
};

struct DataProtocol {
  std::string search;  ///< these two in prose: "stratified 5-fold cross-validation"
  std::string test;
  ComponentUse metric;
  int groups = 0;
  int categorical = 0;  ///< these three count features
  int many_levelled = 0;
  int incomplete = 0;

  /// False for the results of a version that stored no protocol.
  bool recorded() const { return !search.empty(); }
};

DataProtocol protocol_of(const DataPlan& set);
MethodProtocol protocol_of(const DataPlan& set, const Method& method);
/// The components that a MethodSummary::recipe names, for results that have no more than that.
MethodProtocol protocol_in(const std::string& recipe);

}  // namespace pare
