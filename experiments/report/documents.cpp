// summary.md and summary.tex.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "experiments/report/evidence.hpp"
#include "experiments/report/methods_paragraph.hpp"
#include "experiments/report/prose.hpp"
#include "experiments/report/tables.hpp"

namespace pare::report {
namespace {

/// A part of the text that follows the tables.
struct TextSection {
  std::string title;
  std::string paragraph;  ///< if it has no items
  std::vector<std::string> items;
};

std::vector<TextTable> all_tables(const Results& results) {
  constexpr int kMostSplits = 40;  // which fit on a page
  std::vector<TextTable> tables;
  for (const DataOutcome& outcome : results.datasets) {
    tables.push_back(table_of(outcome));
    if (TextTable splits = split_table(outcome, kMostSplits); !splits.rows.empty())
      tables.push_back(std::move(splits));
    tables.append_range(feature_tables(outcome));
  }
  if (results.overall) tables.push_back(table_of(*results.overall));
  return tables;
}

std::string selection_item(const DataSummary& data, const std::string& owner, const Subset& features) {
  constexpr int kMostNamed = 200;
  if (features.empty()) return owner + ": no features were found.";
  const std::string count = counted(size_of(features), "feature");
  if (features.size() == data.features.size()) return fmt::format("{}: all {}.", owner, count);
  return fmt::format("{}, {}: {}{}.", owner, count, listed(pick(data.features, features), kMostNamed),
                     size_of(features) > kMostNamed ? " in results.json" : "");
}

std::vector<TextSection> all_sections(const Results& results) {
  std::vector<TextSection> sections;
  for (const DataOutcome& outcome : results.datasets) {
    const DataSummary& data = *outcome.data;
    TextSection section{"Selected features" + (results.datasets.size() > 1 ? " of " + data.name : "")};
    if (has_advice(outcome))
      section.items.push_back(selection_item(data, "Recommendation", outcome.recommendation->features));
    for (const MethodOutcome& method : outcome.methods)
      section.items.push_back(
          selection_item(data, "Method " + quoted_series({method.name}), method.final->selection.features));
    if (!section.items.empty()) sections.push_back(std::move(section));
  }
  MethodsParagraph methods = methods_paragraph(results);
  sections.push_back({"Methods", std::move(methods.text)});
  if (!methods.references.empty())
    sections.push_back({.title = "References", .items = std::move(methods.references)});
  return sections;
}

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("\\`*_[]<>|#&~$").contains(letter)) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string markdown_list(const std::vector<std::string>& items) {
  std::string text;
  for (const std::string& item : items) text += "- " + markdown_text(item) + "\n";
  return text;
}

std::string advice_markdown(const Advice& advice) {
  if (advice.headline.empty()) return "";
  std::string text = "**" + markdown_text(advice.headline) + "**\n\n";
  if (!advice.names.empty()) text += markdown_text(fmt::to_string(fmt::join(advice.names, ", "))) + "\n\n";
  return text + markdown_list(advice.sentences) + "\n";
}

std::string latex_text(std::string_view text) {
  static const std::map<char, std::string> kWords{{'\\', "\\textbackslash{}"},
                                                  {'~', "\\textasciitilde{}"},
                                                  {'^', "\\textasciicircum{}"},
                                                  {'<', "\\textless{}"},
                                                  {'>', "\\textgreater{}"},
                                                  {'|', "\\textbar{}"},
                                                  {'[', "{[}"},
                                                  {']', "{]}"},
                                                  {'*', "{*}"}};
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '-' && escaped.ends_with('-')) escaped += "{}";  // two would become a dash
    if (std::string_view("&%$#_{}").contains(letter)) escaped += '\\';
    escaped += kWords.contains(letter) ? kWords.at(letter) : std::string(1, letter);
  }
  return escaped;
}

/// The cells of a row, escaped, and in the `bold` format if it is the best.
std::vector<std::string> cells_of(const TextTable& table, int row, std::string (*escape)(std::string_view),
                                  const std::string& bold) {
  std::vector<std::string> cells(table.rows[row].size());
  std::ranges::transform(table.rows[row], cells.begin(), escape);
  if (std::ranges::contains(table.best, row - 1)) cells[1] = fmt::format(fmt::runtime(bold), cells[1]);
  return cells;
}

}  // namespace

std::string markdown_of(const Results& results) {
  std::string text = fmt::format("# {}\n", markdown_text(results.study->name));
  for (const TextTable& table : all_tables(results)) {
    text += fmt::format("\n## {}\n\n{}{}\n\n", markdown_text(table.title), advice_markdown(table.advice),
                        markdown_text(table.caption));
    for (int row = 0; row < size_of(table.rows); ++row) {
      text += fmt::format("| {} |\n", fmt::join(cells_of(table, row, markdown_text, "**{}**"), " | "));
      if (row == 0)
        text += fmt::format("|---|{}\n",
                            fmt::join(std::vector<std::string>(table.rows[0].size() - 1, "--:|"), ""));
    }
    if (!table.verdict.empty()) text += "\n" + markdown_list(table.verdict);
  }
  for (const auto& [title, paragraph, items] : all_sections(results)) {
    text += fmt::format("\n## {}\n\n{}", markdown_text(title),
                        items.empty() ? markdown_text(paragraph) + "\n" : markdown_list(items));
  }
  return text;
}

std::string latex_of(const Results& results) {
  std::string text = "% Needs \\usepackage{booktabs}.\n";
  for (const TextTable& table : all_tables(results)) {
    text += fmt::format(
        "\n\\begin{{table}}\n\\centering\n\\caption{{{}. {}.}}\n\\begin{{tabular}}{{l{}}}\n\\toprule\n",
        latex_text(table.title), latex_text(table.caption), std::string(table.rows[0].size() - 1, 'r'));
    for (int row = 0; row < size_of(table.rows); ++row) {
      text += fmt::format("{} \\\\\n{}", fmt::join(cells_of(table, row, latex_text, "\\textbf{{{}}}"), " & "),
                          row == 0 ? "\\midrule\n" : "");
    }
    text += "\\bottomrule\n\\end{tabular}\n\\end{table}\n";
  }
  for (const auto& [title, paragraph, items] : all_sections(results)) {
    text += fmt::format("\n\\subsection*{{{}}}\n", latex_text(title));
    text += items.empty() ? latex_text(paragraph) + "\n" : "\\begin{itemize}\n";
    for (const std::string& item : items) text += "\\item " + latex_text(item) + "\n";
    if (!items.empty()) text += "\\end{itemize}\n";
  }
  return text;
}

}  // namespace pare::report
