#include "framework/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>

namespace pare {

double usable_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0)
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    // A limit on any enclosing group binds too.
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      if (double most = 0; std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> most)
        bytes = std::min(bytes, most);
      if (group.empty()) break;
    }
  }
  return bytes;
}

Matrix large_matrix(Index rows, Index columns) {
  constexpr std::size_t kHugePage = 2 << 20;
  Matrix matrix(rows, columns);
  void* start = matrix.data();
  std::size_t bytes = sizeof(double) * matrix.size();
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
  return matrix;
}

}  // namespace pare
