#pragma once

#include <string>
#include <vector>

#include "experiments/study/results.hpp"

namespace pare::report {

/// How a study was run, for the methods section of a paper. It is plain text, without any markup.
struct MethodsParagraph {
  std::string text;
  std::vector<std::string> references;
};

MethodsParagraph methods_paragraph(const Results& results);

}  // namespace pare::report
