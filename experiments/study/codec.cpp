#include "experiments/study/codec.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cstring>
#include <nlohmann/json.hpp>

#include "experiments/study/digest.hpp"
#include "experiments/study/migration.hpp"

static_assert(std::endian::native == std::endian::little, "arrays are stored as they lie in memory");

namespace pare {
namespace {

using Cbor = nlohmann::json;

// Each fields() calls visit(name, member) for every stored member, and so serves both writing and reading.
// clang-format off
#define PARE_FIELD(member) visit(#member, value.member);
#define PARE_STORED(Type, ...) \
  template <class Visit> void fields(Type& value, const Visit& visit) { NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(PARE_FIELD, __VA_ARGS__)) }
PARE_STORED(Column, name, values, levels)
PARE_STORED(Fold, rows, validation, unused)
PARE_STORED(input::SetAside, column, reason)
PARE_STORED(input::Reading, how, task_reason, set_aside, row_numbers, notes, event)
PARE_STORED(ComponentUse, name, source, foreign, arguments, defaults)
PARE_STORED(Limits, min, max, keep, size_rule, size_penalty, may_be_empty)
PARE_STORED(MethodProtocol, preprocessors, strategy, scorer, extractor, model, model_scores, limits, scale, budget)
PARE_STORED(DataProtocol, search, test, metric, groups, categorical, many_levelled, incomplete)
PARE_STORED(MethodSummary, label, recipe, baseline, extractor, model, balances_classes, preprocesses, runs, size_penalty, candidates, key, protocol)
PARE_STORED(Tolerance, amount, share)
PARE_STORED(DataSummary, name, task, reading, metric_recipe, features, targets, groups, times, row_weights, search_rule, test_rule, pooled, repeats,
            test_splits, holds_back, parts, methods, tolerance, split_column, split_names, protocol, permutations)
PARE_STORED(StudyRecord, format, name, version, experiment, control, notes, datasets, seed)
PARE_STORED(Selection::Point, evaluations, size, score)
PARE_STORED(Selection::Option, features, score)
PARE_STORED(Selection::Nested, size, features, setting, setting_words, search_score)
PARE_STORED(Findings, q_values, fdr, error_bound, confirmed, tentative)
PARE_STORED(Selection, features, search_score, setting, setting_words, nested, weights, evaluations, trace, by_size, front, merit_name, notes, findings)
PARE_STORED(Description, coefficients, intercept, explained, explained_target, loadings)
PARE_STORED(ShorterFit, size, description, columns)
PARE_STORED(PathStep, penalty, active, weights)
PARE_STORED(Scatterplot, rows, points)
PARE_STORED(ClassCurves, label, sensitivity, precision, roc_area, average_precision, bins)
PARE_STORED(SizeTrial, size, score, predictions, without_parts, features, curves)
PARE_STORED(StandIn, selected, other, correlation)
PARE_STORED(JobRecord, failure, selection, predictions, size_trials, shorter_fits, stand_ins, output, seconds, description, columns, selected_weights, correlated,
            correlations, path, trained_on, held_out, shuffled_score)
PARE_STORED(Scaling, centre, spread)
PARE_STORED(FeatureCode, name, categorical, levels, flags_missing, median, scaling, effects)
PARE_STORED(Encoder, codes)
PARE_STORED(Recipe, name, arguments, code)
PARE_STORED(input::Conventions, separator, decimal, sheet, has_header, top_line, positional_columns, turned, has_totals, units)
PARE_STORED(input::Origin, extension, format, encoding, matrix, missing, case_matters, headerless_columns, target_positions,
            conventions, has_conventions)
PARE_STORED(StoredPipeline::Shorter, size, encoder, state)
PARE_STORED(StoredPipeline, origin, task, outputs, encoder, extractor, model, state, preprocessors,
            preprocessor_states, spectrum, shorter)
// clang-format on

template <class T>
concept Dense = requires(T array) { array.derived(); };
template <class T>
concept NumberList =
    std::is_same_v<T, std::vector<double>> || std::is_same_v<T, std::vector<int>> || std::is_same_v<T, Cells>;
template <class T>
concept Mapping = requires { typename T::mapped_type; };
template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>;

template <class Array>
Cbor binary_of(const Array& array) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(array.data());
  return Cbor::binary({first, first + array.size() * sizeof(*array.data())});
}

template <class T>
Cbor to_cbor(const T& value) {
  Cbor out;
  if constexpr (Scalar<T>) {
    out = value;
  } else if constexpr (Optional<T>) {
    if (value) out = to_cbor(*value);
  } else if constexpr (Dense<T>) {
    out = {{"rows", value.rows()}, {"columns", value.cols()}, {"cells", binary_of(value)}};
  } else if constexpr (NumberList<T>) {
    out = binary_of(value);
  } else if constexpr (std::is_same_v<T, State>) {
    out = {{"matrices", to_cbor<State::Matrices>(value)}, {"bytes", Cbor::object()}};
    for (const auto& [key, bytes] : value.bytes) out["bytes"][key] = binary_of(bytes);
  } else if constexpr (Mapping<T>) {
    out = Cbor::object();
    for (const auto& [key, item] : value) out[key] = to_cbor(item);
  } else if constexpr (std::ranges::range<T>) {
    out = Cbor::array();
    for (const auto& item : value) out.push_back(to_cbor(item));
  } else {
    fields(const_cast<T&>(value), [&](const char* name, const auto& member) { out[name] = to_cbor(member); });
  }
  return out;
}

template <class Array>
void fill_from(const Cbor& binary, Array& array) {
  const auto& bytes = binary.get_binary();
  if (bytes.size() != array.size() * sizeof(*array.data()))
    throw std::out_of_range("an array has the wrong size");
  if (!bytes.empty()) std::memcpy(array.data(), bytes.data(), bytes.size());
}

template <class T>
void from_cbor(const Cbor& in, T& value) {
  if constexpr (Scalar<T>) {
    in.get_to(value);
  } else if constexpr (Optional<T>) {
    if (!in.is_null()) from_cbor(in, value.emplace());
  } else if constexpr (Dense<T>) {
    value.resize(in.at("rows").get<Index>(), in.at("columns").get<Index>());
    fill_from(in.at("cells"), value);
  } else if constexpr (std::is_same_v<T, Cells>) {
    from_cbor(in, value.own());
  } else if constexpr (std::is_same_v<T, State>) {
    from_cbor<State::Matrices>(in.at("matrices"), value);
    for (const auto& item : in.at("bytes").items())
      value.bytes[item.key()].assign(item.value().get_binary().begin(), item.value().get_binary().end());
  } else if constexpr (NumberList<T>) {
    value.resize(in.get_binary().size() / sizeof(typename T::value_type));
    fill_from(in, value);
  } else if constexpr (Mapping<T>) {
    for (const auto& item : in.items()) from_cbor(item.value(), value[item.key()]);
  } else if constexpr (std::ranges::range<T>) {
    for (const Cbor& item : in) from_cbor(item, value.emplace_back());
  } else {
    fields(value, [&](const char* name, auto& member) {
      if (in.contains(name)) from_cbor(in.at(name), member);
    });
  }
}

}  // namespace

template <class Stored>
std::string encoded(const Stored& value, const std::string& signature) {
  Cbor tree = to_cbor(value);
  if (!signature.empty()) tree["signature"] = signature;
  std::string body;
  Cbor::to_cbor(tree, body);
  return fmt::format("pare {} {}\n", kResultsFormat, digest_of(body)) + body;
}

template <class Stored>
std::optional<Stored> decoded(std::string_view bytes, const std::string& signature) {
  const std::size_t head = bytes.find('\n');
  int format = 0;
  if (head == std::string_view::npos || !bytes.starts_with("pare ")) return std::nullopt;
  std::from_chars(bytes.data() + 5, bytes.data() + head, format);
  if (format > kResultsFormat) {
    throw UserError(
        fmt::format("these results have format {}, but this pare reads up to format {}; use a newer pare",
                    format, kResultsFormat));
  }
  const std::string_view body = bytes.substr(head + 1);
  if (!bytes.substr(0, head).ends_with(digest_of(body))) return std::nullopt;
  try {
    Cbor tree = Cbor::from_cbor(body);
    if (format == 1) migrate_fields(tree);
    if (tree.value("signature", "") != signature) return std::nullopt;
    Stored value;
    from_cbor(tree, value);
    if constexpr (std::is_same_v<Stored, StudyRecord>) infer_protocol(value);
    return value;
  } catch (const Cbor::exception&) {
    return std::nullopt;
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
}

template std::string encoded(const StudyRecord&, const std::string&);
template std::string encoded(const JobRecord&, const std::string&);
template std::string encoded(const StoredPipeline&, const std::string&);
template std::optional<StudyRecord> decoded(std::string_view, const std::string&);
template std::optional<JobRecord> decoded(std::string_view, const std::string&);
template std::optional<StoredPipeline> decoded(std::string_view, const std::string&);

}  // namespace pare
