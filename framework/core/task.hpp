#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>

namespace pare {

/// Stored by its number, so a new one comes last.
enum class Task : std::uint8_t { kClassification, kRegression, kSurvival };

inline constexpr std::array kTaskNames{"classification", "regression", "survival"};

inline const char* name_of(Task task) { return kTaskNames.at(static_cast<std::size_t>(task)); }

/// A set of tasks.
class Tasks {
 public:
  constexpr Tasks(std::same_as<Task> auto... tasks) : bits_((0U | ... | bit_of(tasks))) {}

  bool operator==(const Tasks&) const = default;
  constexpr bool contains(Task task) const { return (bits_ & bit_of(task)) != 0; }
  constexpr Tasks with(Task task) const {
    Tasks more = *this;
    more.bits_ |= bit_of(task);
    return more;
  }
  /// Its task, if it has just one.
  constexpr std::optional<Task> only() const {
    return std::has_single_bit(bits_) ? std::optional(static_cast<Task>(std::countr_zero(bits_)))
                                      : std::nullopt;
  }

 private:
  static constexpr unsigned bit_of(Task task) { return 1U << static_cast<unsigned>(task); }

  unsigned bits_;
};

/// What a component serves unless it says otherwise.
inline constexpr Tasks kClassesAndNumbers{Task::kClassification, Task::kRegression};
inline constexpr Tasks kAllTasks = kClassesAndNumbers.with(Task::kSurvival);

struct Dataset;

/// What a component may know of the data when an experiment is checked.
struct Shape {
  Task task = Task::kRegression;
  int outputs = 1;      ///< classes, or numeric targets
  int rows = 0;         ///< the most that any fit will see
  int fewest_rows = 0;  ///< the fewest that any fit will see
  int features = 0;     ///< a group of them counts as one

  int varying = 0;                ///< features that are not constant
  int columns = 0;                ///< numeric columns, once categories are encoded
  bool pooled = false;            ///< whether the search folds leave one out
  bool weighted = false;          ///< whether the rows have weights
  const Dataset* data = nullptr;  ///< for a check that must see the numbers, such as that of their rank
};

}  // namespace pare
