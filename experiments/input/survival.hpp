#pragma once

#include <optional>

#include "experiments/input/table.hpp"

namespace pare::input {

/// Checks a time and an event, and recodes the event as 1 or 0. Gives the value that stood for an event,
/// which is `positive` if that is given. Throws a KeyError if the column leaves it in doubt.
std::string settle_survival(std::vector<Column>& targets, const std::optional<std::string>& positive,
                            const RowPlaces& places);

/// 1 where a column has that value, and 0 where it has another.
Column events_of(const Column& column, const std::string& event);

/// Throws a KeyError if the names and values say that a numeric target is a time which one of the features
/// censors.
void require_uncensored(const Column& target, const std::vector<Column>& features);

}  // namespace pare::input
