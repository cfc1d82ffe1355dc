#pragma once

#include <set>
#include <string>
#include <vector>

#include "framework/core/parameters.hpp"

namespace pare::report {

/// Collects the papers that a text cites.
class References {
 public:
  /// " (Hall, 2000; Peng et al., 2005)" for an About::source, or nothing if it is empty.
  ///
  /// Its parts are separated by semicolons, and a paper is "Authors (year), Title". Remarks are left out,
  /// also one in front, such as "the colony of". A paper after "early dropping," is cited only if the
  /// argument early_dropping is true. A source without any such paper is quoted as it is.
  std::string cite(const std::string& source, const Parameters::Arguments& arguments = {});

  /// "Hall (2000). Title.", in alphabetical order.
  std::vector<std::string> list() const;

 private:
  std::set<std::string> entries_;
};

}  // namespace pare::report
