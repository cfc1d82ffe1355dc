#include "models/auto/chosen_model.hpp"

#include "framework/core/parallel.hpp"
#include "framework/search/validator.hpp"
#include "models/auto/calibration.hpp"

namespace pare::automatic {
namespace {

// Keys of a stored fit, beside those of the model's own.
constexpr std::string_view kArgument = "auto.argument.";
constexpr const char* kModel = "auto.model";
constexpr const char* kSlope = "auto.slope";
constexpr const char* kOffsets = "auto.offsets";

class ChosenFit : public Fitted {
 public:
  /// A calibration without offsets leaves the predictions alone.
  ChosenFit(Contender contender, std::unique_ptr<Fitted> fitted, Calibration calibration)
      : contender_(std::move(contender)), fitted_(std::move(fitted)), calibration_(std::move(calibration)) {}

  Matrix predict(const Matrix& x) const override {
    return calibrated() ? calibration_.logits(fitted_->predict(x)) : fitted_->predict(x);
  }

  Weights weights(const Layout& layout) const override { return fitted_->weights(layout); }

  Description describe() const override {
    Description description = fitted_->describe();
    if (calibrated() && description.coefficients.size() > 0) {
      description.coefficients *= calibration_.slope;
      description.intercept = calibration_.logits(description.intercept);
    }
    return description;
  }

  State save() const override {
    State state = fitted_->save();
    state.bytes[kModel] = contender_.name;
    for (const auto& [key, value] : contender_.arguments) state.bytes[std::string(kArgument) + key] = value;
    state[kSlope] = Matrix::Constant(1, 1, calibration_.slope);
    state[kOffsets] = calibration_.offsets;
    return state;
  }

 private:
  bool calibrated() const { return calibration_.offsets.size() > 0; }

  Contender contender_;
  std::unique_ptr<Fitted> fitted_;
  Calibration calibration_;
};

bool needs_calibration(const Problem& problem) {
  const Target& target = problem.samples().target();
  return target.classification() && problem.metric().needs_calibration(target.outputs(), problem.pooled());
}

/// Calibrates scores on the very rows that it judges. That flatters every model a little and alike, and
/// spares a search the inner folds of a true calibration.
class CalibratingMetric : public Metric {
 public:
  explicit CalibratingMetric(const Metric& metric)
      : Metric({.larger_is_better = metric.larger_is_better(), .reads = MetricTraits::Reads::kRanks}),
        metric_(&metric) {}

 private:
  double formula(const Target& truth, const Matrix& predictions, Output /*output*/) const override {
    return metric_->score(truth, Calibration::fit(predictions, truth, 0).logits(predictions),
                          Output::kLogits);
  }

  const Metric* metric_;
};

/// The model's own fast route.
class ChosenValidator : public Validator {
 public:
  ChosenValidator(const Model& chosen, const Model& model, const Problem& problem)
      : Validator(chosen, problem),
        calibrating_(problem.metric()),
        own_(model.validator(needs_calibration(problem) ? problem.with_metric(calibrating_) : problem)) {}

  Validation validate(const Subset& subset) const override { return own_->validate(subset); }
  Validation validate_each(std::span<const Subset> subset_of_fold) const override {
    return own_->validate_each(subset_of_fold);
  }
  std::vector<double> move_merits(const Subset& parent, Indices features) const override {
    return own_->move_merits(parent, features);
  }
  int moves_at_once(int size) const override { return own_->moves_at_once(size); }
  Weigher weigher(int fold) const override { return own_->weigher(fold); }
  int weighings_in_a_row() const override { return own_->weighings_in_a_row(); }

 private:
  CalibratingMetric calibrating_;
  std::unique_ptr<Validator> own_;
};

class ChosenModel : public Model {
 public:
  ChosenModel(Contender contender, std::shared_ptr<const Model> model, Task task)
      : Model(model->traits()), contender_(std::move(contender)), model_(std::move(model)) {
    traits_.logits = task == Task::kClassification;
    traits_.walks_by_updates = false;
  }

  Cost cost(int rows, double columns) const override { return model_->cost(rows, columns); }
  std::vector<Setting> settings(const Samples& samples) const override { return model_->settings(samples); }

  std::unique_ptr<Fitted> fit(const Samples& samples, const Setting& setting) const override {
    return fit_within(problem_on(samples), setting, false);
  }

  std::unique_ptr<Fitted> fit_within(const Problem& problem, const Setting& setting,
                                     bool only_scored) const override {
    const bool by_order = only_scored && problem.metric().traits().reads == MetricTraits::Reads::kRanks &&
                          !needs_calibration(problem) && problem.shuffled();
    const bool calibrates = problem.samples().target().task != Task::kRegression && !by_order;
    std::unique_ptr<Fitted> fitted = model_->fit(problem.samples(), setting);
    Calibration calibration = calibrates ? calibration_within(problem, setting, *fitted) : Calibration();
    return std::make_unique<ChosenFit>(contender_, std::move(fitted), std::move(calibration));
  }

  std::unique_ptr<Fitted> restore(const State& state) const override { return restore_chosen(state); }

  void predict_each(const Samples& train, Settings settings, const Matrix& x,
                    const PredictionSink& sink) const override {
    model_->predict_each(train, settings, x, sink);
  }

  std::unique_ptr<Validator> validator(const Problem& problem) const override {
    return std::make_unique<ChosenValidator>(*this, *model_, problem);
  }

  std::shared_ptr<const Model> rough() const override { return model_->rough(); }

  void spell_out(Setting& setting, SettingWords& words) const override {
    model_->spell_out(setting, words);
    for (const auto& [key, text] : contender_.arguments) spell_argument(key, text, setting, words);
    words["model"] = contender_.name;
  }

  Weights weigh(const Problem& problem) const override { return model_->weigh(problem); }
  Weights weigh_by(Importance importance, const Problem& problem) const override {
    return model_->weigh_by(importance, problem);
  }

 private:
  /// From the scores of as many folds as it takes to have rows enough. A fold's fit has an intercept of its
  /// own, which would drown the scores of a strongly penalised model, so it is moved to agree with `fitted`
  /// on average.
  Calibration calibration_within(const Problem& whole, const Setting& setting, const Fitted& fitted) const {
    constexpr int kEnoughRows = 1000;
    constexpr int kMostTrainedOn = 50'000;
    const Problem problem = whole.take_rows(sequence(std::min(whole.samples().rows(), kMostTrainedOn)));
    Rows rows;
    std::vector<Index> starts;
    for (int fold = 0; fold < std::min(problem.folds(), 5) && size_of(rows) < kEnoughRows; ++fold) {
      starts.push_back(size_of(rows));
      rows.append_range(problem.fold(fold).validation);
    }
    const Samples& samples = problem.samples();
    Matrix scores(size_of(rows), samples.target().outputs());
    const Rows common = sequence(std::min(samples.rows(), kEnoughRows / 2));
    const RowVector mean = fitted.predict(samples.take_rows(common).matrix()).colwise().mean();
    parallel_within_memory(size_of(starts), fit_bytes(samples, samples.columns()), [&](int fold) {
      Rows predicted = problem.fold(fold).validation;
      const int held = size_of(predicted);
      predicted.append_range(common);
      model_->predict_each(problem.training(fold), {&setting, 1},
                           samples.block(predicted, sequence(samples.columns())),
                           [&](int /*setting*/, const Matrix& own) {
                             const RowVector shift = mean - own.bottomRows(size_of(common)).colwise().mean();
                             scores.middleRows(starts[fold], held) = own.topRows(held).rowwise() + shift;
                           });
    });
    return Calibration::fit(scores, samples.target().take(rows), 1);
  }

  Contender contender_;
  std::shared_ptr<const Model> model_;
};

}  // namespace

std::shared_ptr<const Model> chosen_model(Contender contender, Task task) {
  std::shared_ptr<const Model> model = Registry<Model>::make(contender.name, contender.arguments);
  return std::make_shared<ChosenModel>(std::move(contender), std::move(model), task);
}

std::unique_ptr<Fitted> restore_chosen(const State& state) {
  Contender contender{state.bytes.at(kModel)};
  for (const auto& [key, value] : state.bytes) {
    if (key.starts_with(kArgument)) contender.arguments[key.substr(kArgument.size())] = value;
  }
  std::unique_ptr<Fitted> fitted = Registry<Model>::make(contender.name, contender.arguments)->restore(state);
  return std::make_unique<ChosenFit>(std::move(contender), std::move(fitted),
                                     Calibration{state.at(kSlope)(0), state.at(kOffsets)});
}

Problem problem_on(const Samples& samples) {
  static const Choice<Metric> kOfClasses("log_loss");
  static const Choice<Metric> kOfNumbers("rmse");
  static const Choice<Metric> kOfRisks("concordance");
  const Target& target = samples.target();
  return {samples,
          {.rows = sequence(samples.rows()), .labels = target.labels},
          {.folds = std::min(5, samples.rows())},
          *(target.classification() ? kOfClasses
            : target.survival()     ? kOfRisks
                                    : kOfNumbers)};
}

}  // namespace pare::automatic
