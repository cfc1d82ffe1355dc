#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "framework/samples.hpp"

struct svm_node;  // NOLINT(readability-identifier-naming): LIBSVM's name

namespace pare {

struct SvmSettings {
  double c = 1;
  double epsilon = 0.1;
  std::optional<double> gamma;  ///< nothing for the linear kernel
};

/// Solved machines: one for regression, or one for each pair of classes (a, b) with a < b, in that order,
/// which is positive for b. Their values are kernel(x, support) coefficients + offsets.
struct Machines {
  Rows support;
  Matrix coefficients;
  RowVector offsets;
};

/// Some rows as LIBSVM takes them: as a kernel matrix while that fits kCacheBytes, else as their columns.
class SvmRows {
 public:
  static constexpr double kCacheBytes = 256e6;
  static double bytes(int rows) { return std::min(kCacheBytes, kBytesPerPair * rows * rows); }
  static bool precomputes(int rows) { return bytes(rows) < kCacheBytes; }

  /// `x` is centred, and `labels` are empty for regression. `inner` is x x' if the caller has it.
  SvmRows(Matrix x, Indices labels, const SvmSettings& settings, Matrix inner = {});
  SvmRows(const SvmRows&) = delete;
  SvmRows& operator=(const SvmRows&) = delete;
  ~SvmRows();

  const Matrix& x() const { return x_; }
  /// Trains on those rows; `target` is that of all rows.
  Machines solve(Indices rows, const Target& target) const;
  Matrix kernel(Indices rows, Indices others) const;
  /// The machines' values for those rows.
  Matrix values(const Machines& machines, Indices rows) const;
  /// The slope of each machine's value along each column: the weight vector under the linear kernel, and
  /// under RBF its
  /// root mean square over the support vectors.
  Matrix sensitivity(const Machines& machines) const;

 private:
  static constexpr double kBytesPerPair = 16;

  /// One machine: its coefficient for each of `rows`, and then its offset.
  Vector solve_one(Indices rows, std::vector<double> y, bool classes) const;

  Matrix x_;
  SvmSettings settings_;
  /// Of each row among the kernel's columns. These go class by class, since a machine reads two classes only.
  std::vector<int> places_;
  Index stride_ = 0;
  std::unique_ptr<svm_node[]> nodes_;  // NOLINT(*-avoid-c-arrays): left uninitialised
};

/// A score for each class from the machines' values: the signed value for two classes, and beyond that the
/// votes, with the summed values squashed in to break their ties.
Matrix class_scores(const Matrix& values, int classes);

}  // namespace pare
