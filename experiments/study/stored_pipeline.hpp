#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/input/origin.hpp"
#include "experiments/study/recipe.hpp"
#include "framework/search/job.hpp"

namespace pare {

/// A final fit as it is stored. It needs nothing of the training file.
struct StoredPipeline {
  input::Origin origin;
  Task task = Task::kRegression;
  std::vector<std::string> outputs;  ///< classes, or targets
  Encoder encoder;
  Recipe extractor;
  Recipe model;
  State state;
  std::vector<Recipe> preprocessors;
  std::vector<State> preprocessor_states;
  Encoder spectrum;  ///< the columns that those need

  /// The same fit to one of the selection's nested subsets.
  struct Shorter {
    int size = 0;
    Encoder encoder;
    State state;
  };
  std::vector<Shorter> shorter;

  static StoredPipeline of(const Pipeline& pipeline, const Method& method, const Dataset& data,
                           const input::Origin& origin);

  /// The one for a size among the shorter ones. Throws a UserError if there is none.
  StoredPipeline cut_to(int size) const;
  /// One that needs no feature.
  StoredPipeline predicting(const RowVector& values) const;

  /// The features that new rows must have.
  std::vector<FeatureCode> needed() const;
  /// Throws a UserError if this program lacks one of its components.
  Pipeline revive() const;
};

}  // namespace pare
