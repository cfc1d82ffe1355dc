#include "experiments/report/prose.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace pare::report {
namespace {

/// By the name in the registry, after the role where two kinds share it.
const std::map<std::string, std::string> kProseNames{
    {"abc", "an artificial bee colony"},
    {"annealing", "simulated annealing"},
    {"strategy auto",
     "pare's automatic search, which takes whichever of several rankings serves the model best"},
    {"backward", "sequential backward elimination"},
    {"boruta", "the Boruta algorithm"},
    {"cars", "competitive adaptive reweighted sampling"},
    {"cmim", "conditional mutual information maximisation"},
    {"de", "binary differential evolution"},
    {"decorrelate", "the removal of correlated features"},
    {"discover",
     "pare's test of features, a Bayesian additive model with a permutation test of the whole table"},
    {"ipss", "integrated path stability selection"},
    {"embedded", "embedded selection"},
    {"exhaustive", "exhaustive search"},
    {"forward", "sequential forward selection"},
    {"ga", "a genetic algorithm"},
    {"ipls", "forward selection of spectral intervals"},
    {"jmi", "joint mutual information"},
    {"mrmr", "minimum redundancy and maximum relevance"},
    {"nsga2", "the genetic algorithm NSGA-II"},
    {"pso", "binary particle swarm optimisation"},
    {"random", "random search"},
    {"rank", "ranking"},
    {"rfe", "recursive feature elimination"},
    {"splicing", "best-subset selection with splicing"},
    {"stability", "stability selection"},

    {"anova_f", "the F statistic"},
    {"cfs", "correlation-based subset merit"},
    {"chi2", "the chi-square statistic"},
    {"cox_score", "the score test of a Cox model"},
    {"entropy", "entropy"},
    {"gain_ratio", "the gain ratio"},
    {"info_gain", "information gain"},
    {"mutual_info", "mutual information"},
    {"pearson", "Pearson's correlation"},
    {"relieff", "ReliefF"},
    {"spearman", "Spearman's correlation"},
    {"variance", "variance"},

    {"auto", "an automatically chosen model"},
    {"boosting", "gradient-boosted trees"},
    {"cox", "L2-penalised Cox regression"},
    {"elastic_net", "the elastic net"},
    {"forest", "a random forest"},
    {"knn", "k-nearest neighbours"},
    {"lasso", "the lasso"},
    {"lda", "linear discriminant analysis"},
    {"linear", "least-squares regression"},
    {"logistic", "L2-penalised logistic regression"},
    {"naive_bayes", "Gaussian naive Bayes"},
    {"pls", "partial least squares"},
    {"ridge", "ridge regression"},
    {"svm", "a support vector machine"},
    {"tree", "a decision tree"},

    {"kernel_lda", "kernel discriminant analysis"},
    {"pca", "principal component analysis"},
    {"svd", "truncated singular value decomposition"},
    {"clr", "the centred log-ratio transformation"},
    {"log", "the logarithm"},
    {"msc", "multiplicative scatter correction"},
    {"savgol", "a Savitzky-Golay filter"},
    {"snv", "the standard normal variate transformation"},

    {"accuracy", "accuracy"},
    {"average_precision", "average precision"},
    {"balanced_accuracy", "balanced accuracy"},
    {"concordance", "Harrell's concordance"},
    {"f1", "the F1 score"},
    {"log_loss", "the logarithmic loss"},
    {"mae", "the mean absolute error"},
    {"mape", "the mean absolute percentage error"},
    {"mcc", "the Matthews correlation coefficient"},
    {"mse", "the mean squared error"},
    {"r2", "the coefficient of determination"},
    {"rmse", "the root mean squared error"},
    {"rmsle", "the root mean squared logarithmic error"},
    {"roc_auc", "the area under the ROC curve"},
    {"sensitivity", "sensitivity"},
    {"specificity", "specificity"},
    {"squared_correlation", "the squared correlation of predicted and actual values"},
};

}  // namespace

std::string in_series(std::vector<std::string> items, std::string_view conjunction) {
  constexpr int kMostNamed = 12;
  if (const int rest = size_of(items) - kMostNamed + 1; rest > 1) {
    items.resize(kMostNamed);
    items.back() = with_commas(rest) + " more";
  }
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} {} {}", fmt::join(items.begin(), items.end() - 1, ", "), conjunction, items.back());
}

std::string quoted_series(std::vector<std::string> names) {
  for (std::string& name : names) name = fmt::format("“{}”", name);
  return in_series(std::move(names));
}

std::string prose_name(const ComponentUse& use, std::string_view role) {
  // The one argument of a Python component is how Python shows it.
  if (use.foreign && use.arguments.size() == 1)
    return fmt::format("the Python {} {}", role, use.arguments.begin()->second);
  const std::string with_role = fmt::format("{} {}", role, use.name);
  for (const std::string& key : {with_role, use.name}) {
    if (!use.foreign && kProseNames.contains(key)) return kProseNames.at(key);
  }
  return "the " + with_role;
}

}  // namespace pare::report
