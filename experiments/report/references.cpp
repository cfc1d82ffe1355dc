#include "experiments/report/references.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <regex>

namespace pare::report {

std::string References::cite(const std::string& source, const Parameters::Arguments& arguments) {
  static const std::regex kPaper(R"((?:the [a-z ]+ of |([a-z ]+), )?(.+?) \((\d{4})\), (.+?)\.?)");
  if (source.empty()) return "";
  std::vector<std::string> cited;
  for (const auto part : std::views::split(source, std::string_view("; "))) {
    std::smatch paper;
    if (!std::regex_match(part.begin(), part.end(), paper, kPaper)) continue;
    std::string option = paper.str(1);
    std::ranges::replace(option, ' ', '_');
    if (!option.empty() && !(arguments.contains(option) && arguments.at(option) == "true")) continue;
    const std::string authors = paper.str(2);
    const std::size_t comma = authors.find(", ");
    cited.push_back(fmt::format("{}{}, {}", authors.substr(0, comma),
                                comma == std::string::npos ? "" : " et al.", paper.str(3)));
    entries_.insert(fmt::format("{} ({}). {}.", authors, paper.str(3), paper.str(4)));
  }
  return fmt::format(" ({})", fmt::join(cited.empty() ? std::vector{source} : cited, "; "));
}

std::vector<std::string> References::list() const {
  std::vector<std::string> entries(entries_.begin(), entries_.end());
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  std::ranges::stable_sort(entries, [&](const std::string& a, const std::string& b) {
    return std::ranges::lexicographical_compare(a, b, {}, lower, lower);
  });
  return entries;
}

}  // namespace pare::report
