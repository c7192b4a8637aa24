#pragma once

// What the machine, and the container around this process, allow.

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

#include <stagefuse/platform/file.hpp>

#ifdef __linux__
#include <sys/vfs.h>
#endif

namespace stagefuse::detail {

struct machine_limits {
  static constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();

  std::int64_t cores = none;
  std::int64_t memory_bytes = none;
};

/// Empty if it cannot be read.
STAGEFUSE_COLD inline std::string read_system_file(const std::string& path) {
  std::error_code failure;
  native_input input(path, 0, failure);
  std::array<char, 4096> block;
  return {block.data(), failure ? 0 : input.read_some(block.data(), block.size(), failure)};
}

/// Tightens `limits` by one control group's files, of either version. "max" and -1 set no limit.
STAGEFUSE_COLD inline void apply_control_group(const std::string& folder, machine_limits& limits) {
  const auto number_in = [&](const char* name, bool second_word = false) {
    const std::string text = read_system_file(folder + name);
    std::int64_t number = 0;
    std::from_chars(text.data() + (second_word ? text.find(' ') + 1 : 0), text.data() + text.size(), number);
    return number;
  };
  for (const char* name : {"/memory.max", "/memory.high", "/memory.limit_in_bytes"}) {
    if (const std::int64_t bytes = number_in(name); bytes > 0)
      limits.memory_bytes = std::min(limits.memory_bytes, bytes);
  }
  const std::int64_t quota = std::max(number_in("/cpu.max"), number_in("/cpu.cfs_quota_us"));
  const std::int64_t period =
      quota > 0 ? std::max(number_in("/cpu.max", true), number_in("/cpu.cfs_period_us")) : 0;
  if (period > 0) limits.cores = std::min(limits.cores, (quota + period - 1) / period);
}

/// The tightest limits of this process's control groups and their ancestors. `root` is for tests.
STAGEFUSE_COLD inline machine_limits control_group_limits(const std::string& root = {}) {
  machine_limits limits;
  const std::string groups = read_system_file(root + "/proc/self/cgroup");
  for (std::size_t start = 0, end = 0; (end = groups.find('\n', start)) != std::string::npos;
       start = end + 1) {
    // number:controllers:path, where version 2 names no controllers
    std::string group = groups.substr(start, end - start);
    group.erase(0, group.find(':') + 1);
    const std::size_t colon = group.find(':');
    if (colon == std::string::npos) continue;
    if (colon != 0 && group.rfind("cpu", colon) == std::string::npos && !group.starts_with("memory"))
      continue;
    std::string folder = root + "/sys/fs/cgroup/" + group.erase(colon, 1);
    for (const std::size_t top = folder.size() - group.size() + colon; folder.size() >= top;
         folder.erase(folder.rfind('/'))) {
      apply_control_group(folder, limits);
    }
  }
  return limits;
}

inline std::int64_t physical_memory_bytes() noexcept {
#if STAGEFUSE_POSIX
  return std::int64_t{::sysconf(_SC_PHYS_PAGES)} * ::sysconf(_SC_PAGESIZE);
#else
  return std::int64_t{8} << 30;  // standard C++ cannot tell
#endif
}

/// A path that opens the running executable, on systems that have one.
inline constexpr const char* own_executable = "/proc/self/exe";

/// The system's folder for temporary files, unless that is held in memory.
STAGEFUSE_COLD inline std::filesystem::path temporary_folder_on_disk() {
  std::error_code failure;
  std::filesystem::path folder = std::filesystem::temp_directory_path(failure);
#ifdef __linux__
  constexpr long tmpfs = 0x01021994;
  struct statfs system{};
  if (::statfs(folder.c_str(), &system) != 0 || system.f_type == tmpfs) folder = "/var/tmp";
#endif
  return folder;
}

}  // namespace stagefuse::detail
