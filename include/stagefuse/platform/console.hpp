#pragma once

// What the program can tell of the place that it was started from.

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include <stagefuse/platform/compiler.hpp>

#if STAGEFUSE_POSIX
#include <unistd.h>
#endif

namespace stagefuse::detail {

/// Empty if the variable is not set.
inline std::string_view environment_variable(const char* name) noexcept {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Whether standard error is a terminal that can redraw a line. Standard C++ cannot tell.
inline bool standard_error_is_terminal() noexcept {
#if STAGEFUSE_POSIX
  return ::isatty(STDERR_FILENO) == 1 && environment_variable("TERM") != "dumb";
#else
  return false;
#endif
}

/// A number that other running processes are unlikely to share.
inline std::int64_t process_tag() noexcept {
#if STAGEFUSE_POSIX
  return ::getpid();
#else
  return std::chrono::system_clock::now().time_since_epoch().count();
#endif
}

}  // namespace stagefuse::detail
