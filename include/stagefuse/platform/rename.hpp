#pragma once

// Renames that either happen whole or not at all. Where the system or the file system has no such call, they
// report `not_supported`.

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <stagefuse/platform/file.hpp>

namespace stagefuse::detail {

enum class renaming : std::uint8_t {
  never_replace,  // fails with `file_exists`
  exchange        // the two swap names, be they files or folders
};

inline std::error_code rename_atomically([[maybe_unused]] const std::filesystem::path& from,
                                         [[maybe_unused]] const std::filesystem::path& to,
                                         [[maybe_unused]] renaming how) noexcept {
#if STAGEFUSE_POSIX && defined(RENAME_EXCHANGE)
  const unsigned flags = how == renaming::exchange ? RENAME_EXCHANGE : RENAME_NOREPLACE;
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), flags) == 0) return {};
  if (errno != EINVAL && errno != ENOSYS) return last_system_error();
#endif
  return make_error_code(std::errc::not_supported);
}

}  // namespace stagefuse::detail
