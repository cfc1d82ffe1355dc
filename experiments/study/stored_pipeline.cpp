#include "experiments/study/stored_pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/input/paths.hpp"
#include "framework/search/constant_fit.hpp"

namespace pare {

StoredPipeline StoredPipeline::of(const Pipeline& pipeline, const Method& method, const Dataset& data,
                                  const input::Origin& origin) {
  StoredPipeline stored{.origin = origin,
                        .task = data.task,
                        .outputs = output_names(data.task, data.targets),
                        .encoder = pipeline.encoder,
                        .extractor = Recipe::of(method.extractor.get()),
                        .model = Recipe::of(method.model.get()),
                        .state = pipeline.fitted->save(),
                        .preprocessor_states = pipeline.preprocessing.states,
                        .spectrum = pipeline.preprocessing.inputs};
  for (const auto& step : method.preprocessors) stored.preprocessors.push_back(Recipe::of(step.get()));
  return stored;
}

StoredPipeline StoredPipeline::cut_to(int size) const {
  const auto found = std::ranges::find(shorter, size, &Shorter::size);
  if (found == shorter.end())
    throw UserError(
        fmt::format("the stored pipeline of {} features is absent; run the experiment again", size));
  StoredPipeline cut = *this;
  cut.encoder = found->encoder;
  cut.state = found->state;
  cut.shorter.clear();
  return cut;
}

StoredPipeline StoredPipeline::predicting(const RowVector& values) const {
  return {.origin = origin,
          .task = task,
          .outputs = outputs,
          .state = ConstantFit(values, Output::kValues).save()};
}

std::vector<FeatureCode> StoredPipeline::needed() const {
  std::vector<FeatureCode> codes = encoder.codes;
  codes.insert(codes.end(), spectrum.codes.begin(), spectrum.codes.end());
  return codes;
}

Pipeline StoredPipeline::revive() const {
  if (encoder.codes.empty()) {
    const auto fit = std::make_shared<ConstantFit>(state);
    return {.fitted = fit, .output = fit->output()};
  }
  Method method{.extractor = extractor.make<Extractor>(), .model = model.make<Model>()};
  for (const Recipe& step : preprocessors) method.preprocessors.push_back(step.make<Preprocessor>());
  return {encoder,
          method.whole_model()->restore(state),
          method.model->output(task),
          method.whole_model()->traits().takes_originals,
          {method.preprocessors, preprocessor_states, spectrum}};
}

}  // namespace pare
