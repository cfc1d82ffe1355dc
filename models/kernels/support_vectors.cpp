#include "models/kernels/support_vectors.hpp"

#include <libsvm/svm.h>

#include <algorithm>

#include "framework/parallel.hpp"
#include "framework/products.hpp"
#include "models/kernels/rbf.hpp"

namespace pare {
namespace {

/// LIBSVM prints as it works. Its hook is also the only place where a long fit can be stopped.
[[maybe_unused]] const bool kLibsvmSilenced =
    (svm_set_print_string_function([](const char*) { stop_if_requested(); }), true);

std::vector<std::pair<int, int>> class_pairs(int classes) {
  std::vector<std::pair<int, int>> pairs;
  for (int a = 0; a < classes; ++a) {
    for (int b = a + 1; b < classes; ++b) pairs.emplace_back(a, b);
  }
  return pairs;
}

}  // namespace

SvmRows::SvmRows(Matrix x, Indices labels, const SvmSettings& settings, Matrix inner)
    : x_(std::move(x)), settings_(settings), places_(x_.rows()) {
  const Index n = x_.rows();
  const bool precomputed = precomputes(static_cast<int>(n));
  if (precomputed && inner.size() == 0) inner = outer_gram(x_);
  if (precomputed && settings.gamma)
    to_rbf(inner, Vector(inner.diagonal()), Vector(inner.diagonal()), *settings.gamma);
  Rows order = sequence(size_of(places_));
  if (!labels.empty()) std::ranges::stable_sort(order, {}, [&](int row) { return labels[row]; });
  for (int place = 0; place < n; ++place) places_[order[place]] = place;
  const Index width = precomputed ? n : x_.cols();
  stride_ = width + 2;
  nodes_ = std::make_unique_for_overwrite<svm_node[]>(n * stride_);  // NOLINT(*-avoid-c-arrays)
  parallel_blocks(n, 1 + (1 << 16) / stride_, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      svm_node* row = &nodes_[i * stride_];
      row[0] = {0, precomputed ? places_[i] + 1.0 : 0};
      for (int j = 0; j < width; ++j) row[j + 1] = {j + 1, precomputed ? inner(order[j], i) : x_(i, j)};
      row[width + 1] = {-1, 0};
    }
  });
}

SvmRows::~SvmRows() = default;

Vector SvmRows::solve_one(Indices rows, std::vector<double> y, bool classes) const {
  Vector solution = Vector::Zero(size_of(rows) + 1);
  if (std::ranges::adjacent_find(y, std::not_equal_to{}) == y.end()) {
    solution(size_of(rows)) = y.empty() ? 0 : y.front();
    return solution;
  }
  std::vector<svm_node*> x;
  for (const int row : rows) x.push_back(&nodes_[row * stride_]);
  const svm_problem problem{size_of(rows), y.data(), x.data()};
  svm_parameter parameter{};
  parameter.svm_type = classes ? C_SVC : EPSILON_SVR;
  parameter.kernel_type =
      precomputes(static_cast<int>(x_.rows())) ? PRECOMPUTED : (settings_.gamma ? RBF : LINEAR);
  parameter.gamma = settings_.gamma.value_or(0);
  parameter.cache_size = 100;
  parameter.eps = 1e-3;
  parameter.C = settings_.c;
  parameter.p = settings_.epsilon;
  parameter.shrinking = 1;
  const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
  const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameter));
  const double sign = classes ? model->label[0] : 1;  // its values are positive for its first label
  for (int i = 0; i < model->l; ++i) solution(model->sv_indices[i] - 1) = sign * model->sv_coef[0][i];
  solution(size_of(rows)) = -sign * model->rho[0];
  return solution;
}

Machines SvmRows::solve(Indices rows, const Target& target) const {
  const bool classes = target.classification();
  const auto pairs = class_pairs(classes ? target.outputs() : 2);
  Matrix all = Matrix::Zero(size_of(rows) + 1, size_of(pairs));
  parallel_within_memory(size_of(pairs), bytes(2 * size_of(rows) / target.outputs()) / 4, [&](int machine) {
    const auto [a, b] = pairs[machine];
    std::vector<int> places;
    Rows used;
    std::vector<double> y;
    for (int i = 0; i < size_of(rows); ++i) {
      if (classes && target.labels[rows[i]] != a && target.labels[rows[i]] != b) continue;
      places.push_back(i);
      used.push_back(rows[i]);
      y.push_back(classes ? 2 * target.values(rows[i], b) - 1 : target.values(rows[i], 0));
    }
    places.push_back(size_of(rows));
    all.col(machine)(Indices(places)) = solve_one(used, std::move(y), classes);
  });
  std::vector<int> places = sequence(size_of(rows));
  std::erase_if(places, [&](int i) { return all.row(i).isZero(0); });
  return {pick(Rows(rows.begin(), rows.end()), places), all(Indices(places), Eigen::all), all.bottomRows(1)};
}

Matrix SvmRows::kernel(Indices rows, Indices others) const {
  if (!precomputes(static_cast<int>(x_.rows()))) {
    const Matrix a = x_(rows, Eigen::all);
    const Matrix b = x_(others, Eigen::all);
    return settings_.gamma ? rbf(a, b, *settings_.gamma) : product(a, Matrix(b.transpose()));
  }
  return Matrix::NullaryExpr(size_of(rows), size_of(others), [&](Index i, Index j) {
    return nodes_[others[j] * stride_ + 1 + places_[rows[i]]].value;
  });
}

Matrix SvmRows::values(const Machines& machines, Indices rows) const {
  Matrix values(rows.size(), machines.offsets.size());
  parallel_blocks(size_of(rows), 256, [&](Index first, Index count) {
    values.middleRows(first, count) =
        product(kernel(rows.subspan(first, count), machines.support), machines.coefficients).rowwise() +
        machines.offsets;
  });
  return values;
}

Matrix SvmRows::sensitivity(const Machines& machines) const {
  if (!settings_.gamma) {
    Matrix duals = Matrix::Zero(x_.rows(), machines.coefficients.cols());
    duals(Indices(machines.support), Eigen::all) = machines.coefficients;
    return cross_product(x_, duals);
  }
  // At a, the slope is -2 gamma times the sum over b of alpha(b) K(a, b) (x(a) - x(b)).
  const Matrix x = x_(Indices(machines.support), Eigen::all);
  constexpr Index kBlock = 512;
  Matrix slopes = Matrix::Zero(x.cols(), machines.coefficients.cols());
  for (Index machine = 0; machine < slopes.cols(); ++machine) {
    std::vector<int> used = sequence(size_of(machines.support));
    std::erase_if(used, [&](int i) { return machines.coefficients(i, machine) == 0; });
    const Rows support = pick(machines.support, used);
    const Vector alpha = machines.coefficients.col(machine)(Indices(used));
    const Matrix points = x(Indices(used), Eigen::all);
    for (Index first = 0; first < alpha.size(); first += kBlock) {
      const Index count = std::min(kBlock, alpha.size() - first);
      const Matrix m = kernel(Indices(support).subspan(first, count), support) * alpha.asDiagonal();
      const auto own = points.middleRows(first, count);
      const Vector sums = m.rowwise().sum();
      slopes.col(machine) +=
          (sums.asDiagonal() * own - product(m, points)).colwise().squaredNorm() / alpha.size();
    }
  }
  return 2 * *settings_.gamma * slopes.cwiseSqrt();
}

Matrix class_scores(const Matrix& values, int classes) {
  Matrix scores = Matrix::Zero(values.rows(), classes);
  if (classes == 2) {
    scores.col(1) = values;
    return scores;
  }
  Eigen::ArrayXXd sums = scores;
  int machine = 0;
  for (const auto& [a, b] : class_pairs(classes)) {
    const auto value = values.col(machine++).array();
    scores.col(a).array() += (value <= 0).cast<double>();
    scores.col(b).array() += (value > 0).cast<double>();
    sums.col(a) -= value;
    sums.col(b) += value;
  }
  return scores.array() + sums / (3 * (sums.abs() + 1));
}

}  // namespace pare
