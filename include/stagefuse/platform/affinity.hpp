#pragma once

#include <bitset>
#include <cstddef>

#ifdef __linux__
#include <sched.h>
#endif

namespace stagefuse::detail {

using core_set = std::bitset<1024>;

/// The cores that this thread may run on; all, where the system does not say.
inline core_set allowed_cores() noexcept {
  core_set cores;
#ifdef __linux__
  cpu_set_t mask{};
  if (::sched_getaffinity(0, sizeof mask, &mask) == 0) {
    for (std::size_t i = 0; i < cores.size(); ++i) cores[i] = CPU_ISSET(i, &mask);
  }
#endif
  return cores.any() ? cores : ~cores;
}

}  // namespace stagefuse::detail
