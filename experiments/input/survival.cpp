#include "experiments/input/survival.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <cmath>

#include "experiments/input/columns.hpp"
#include "experiments/input/labels.hpp"
#include "framework/core/error.hpp"
#include "framework/core/wording.hpp"

namespace pare::input {
namespace {

/// Whether one of the words of a name or label is one of these. A word may also start with a capital.
bool has_word(const std::string& text, std::initializer_list<std::string_view> words) {
  std::string spaced = " ";
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto letter = static_cast<unsigned char>(text[i]);
    if (i > 0 && std::isupper(letter) != 0 && std::islower(static_cast<unsigned char>(text[i - 1])) != 0)
      spaced += ' ';
    spaced += std::isalpha(letter) != 0 ? static_cast<char>(std::tolower(letter)) : ' ';
  }
  spaced += ' ';
  return std::ranges::any_of(
      words, [&](std::string_view word) { return spaced.contains(fmt::format(" {} ", word)); });
}

bool is_among(const std::string& level, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, folded(level));
}
bool means_no(const std::string& level) { return is_among(level, {"0", "false", "no", "f", "n"}); }
bool means_yes(const std::string& level) { return is_among(level, {"1", "true", "yes", "t", "y"}); }

/// Such a column may count either way.
bool named_for_censoring(const Column& labels) {
  return has_word(labels.name, {"cens", "censor", "censored", "censoring", "alive", "survived"});
}

/// The value that plainly stands for an event.
std::optional<std::string> plain_event(const Column& labels) {
  if (labels.levels.size() > 2) return std::nullopt;
  const auto level_that = [&](const auto& holds) {
    const auto found = std::ranges::find_if(labels.levels, holds);
    return std::ranges::count_if(labels.levels, holds) == 1 ? std::optional(*found) : std::nullopt;
  };
  auto named = level_that([](const std::string& level) {
    return has_word(level, {"dead", "deceased", "died", "death", "event"}) &&
           !has_word(level, {"no", "not", "free", "without"});
  });
  if (named || named_for_censoring(labels)) return named;
  if (labels.levels.size() == 2 && !level_that(means_no)) return std::nullopt;
  return level_that(means_yes);
}

}  // namespace

Column events_of(const Column& column, const std::string& event) {
  Column labels = as_category(column);
  std::vector<double> flags;
  flags.reserve(labels.levels.size());

  for (const std::string& level : labels.levels) flags.push_back(folded(level) == folded(event) ? 1 : 0);
  for (double& value : labels.values.own())
    value = std::isnan(value) ? value : flags[static_cast<int>(value)];
  return {column.name, std::move(labels.values), {}};
}

std::string settle_survival(std::vector<Column>& targets, const std::optional<std::string>& positive,
                            const RowPlaces& places) {
  if (targets.size() != 2)
    throw KeyError(
        "target",
        "must be {time: COLUMN, event: COLUMN} for survival; on the command line, add --event COLUMN");
  const Column& time = targets.front();
  if (time.categorical()) {
    throw KeyError("target", fmt::format("must have a numeric time, but {} has text; if those are dates, "
                                         "give the days since the start of follow-up",
                                         time.name));
  }
  if (distinct_values(time).size() <= 3 && distinct_values(targets.back()).size() > 10) {
    throw KeyError("target",
                   fmt::format("looks swapped: {} has the values of a time, and {} those of an event",
                               targets.back().name, time.name));
  }
  if (const double* least = std::ranges::min_element(time.values); *least < 0) {
    throw KeyError("target", fmt::format("must have no negative time, but {} is {} on {}", time.name, *least,
                                         places(least - time.values.begin())));
  }
  Column labels = as_category(targets.back());
  drop_unused_levels(labels);
  if (labels.levels.size() == 1 && means_no(labels.levels.front()) && !named_for_censoring(labels))
    throw KeyError(
        "target", fmt::format("must have an event, but {} is always {}", labels.name, labels.levels.front()));

  const std::optional<std::string> event =
      positive ? labels.levels[find_level(labels, "positive", *positive)] : plain_event(labels);
  if (!event) {
    throw KeyError(
        "positive",
        fmt::format("must say which value of {} stands for an event, since it has {}; rows with any "
                    "other count as censored",
                    labels.name, listed(labels.levels, 6)));
  }
  targets.back() = events_of(labels, *event);
  return *event;
}

void require_uncensored(const Column& target, const std::vector<Column>& features) {
  if (!has_word(target.name, {"time",  "futime",   "survtime", "rfstime",  "dtime",    "rtime",  "stime",
                              "ftime", "survival", "surv",     "duration", "followup", "follow", "os",
                              "pfs",   "dfs",      "rfs",      "dss",      "days",     "months"}) ||
      std::ranges::min(target.values) < 0)
    return;
  for (const Column& column : features) {
    const bool named = has_word(column.name, {"event", "dead", "death", "died", "cens", "censor", "censored",
                                              "fustat", "vital"}) ||
                       folded(column.name) == "status" ||
                       (has_word(column.name, {"os", "pfs", "dfs", "rfs", "dss", "survival", "surv"}));
    // A third value may be a competing event.
    if (!named || !std::ranges::contains(std::array{2, 3}, size_of(distinct_values(column)))) continue;
    throw KeyError(
        "target",
        fmt::format(
            "looks like a survival time that {1} censors. If so, set it to {{time: {0}, event: {1}}}, "
            "or add --event {1}; if not, set data.task to regression",
            target.name, column.name));
  }
}

}  // namespace pare::input
