#pragma once

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <stagefuse/core/error.hpp>
#include <stagefuse/platform/console.hpp>
#include <stagefuse/platform/file.hpp>
#include <stagefuse/report/escape.hpp>

namespace stagefuse::detail {

STAGEFUSE_COLD inline std::error_code write_whole_file(const std::string& path, std::string_view text) {
  std::FILE* const file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return last_system_error();
  std::error_code failure;
  if (std::fwrite(text.data(), 1, text.size(), file) != text.size()) failure = last_system_error();
  if (std::fclose(file) != 0 && !failure) failure = last_system_error();
  return failure;
}

/// Replaces the file in one step, so that a reader never sees a part. A link, pipe or device is written
/// through instead, since renaming would destroy it.
STAGEFUSE_COLD inline void write_report_file(const std::filesystem::path& path, std::string_view text) {
  static std::atomic<std::int64_t> drafts = 0;
  const std::string name = path.string();
  std::error_code failure;
  const std::filesystem::file_status found = std::filesystem::symlink_status(path, failure);
  if (exists(found) && !is_regular_file(found)) {
    failure = write_whole_file(name, text);
  } else {
    const std::string draft = message({name, ".", process_tag(), "-", drafts++, ".tmp"});
    failure = write_whole_file(draft, text);
    if (!failure) std::filesystem::rename(draft, path, failure);
    if (failure) std::remove(draft.c_str());
  }
  if (!failure) return;
  std::string shown;
  append_escaped(shown, name);
  fail<io_error>({"cannot write the report \"", shown, "\": ", failure.message()});
}

}  // namespace stagefuse::detail
