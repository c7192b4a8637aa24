#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>

#include <stagefuse/core/error.hpp>
#include <stagefuse/platform/file.hpp>

namespace stagefuse::detail {

/// A file as it was when an action listed it.
struct listed_file {
  std::string path;
  std::int64_t size = 0;   // a guide only: files under /proc and /sys misstate theirs
  bool is_stream = false;  // a pipe or device, which can be read once and from its start
};

[[noreturn]] STAGEFUSE_COLD inline void fail_to_read(const std::string& path, const std::error_code& cause) {
  fail<io_error>({"cannot read ", quote(path), ": ", cause.message()});
}

/// Reads a file into the caller's memory. It is never mapped: a mapped file that shrinks kills its reader.
class input_file {
 public:
  input_file(const listed_file& file, std::int64_t offset)
      : file_(&file), offset_(offset), input_(file.path, offset, failure_) {
    if (failure_) fail_to_read(file.path, failure_);
  }

  /// Returns 0 only at the end of the file.
  STAGEFUSE_NOINLINE std::size_t read_some(char* into, std::size_t size) {
    const std::size_t got = input_.read_some(into, size, failure_);
    if (failure_) fail_to_read(file_->path, failure_);
    offset_ += static_cast<std::int64_t>(got);
    if (got == 0 && offset_ < file_->size && has_changed_size()) {
      fail<io_error>({"cannot read ", quote(file_->path), ": it was cut short while the job ran"});
    }
    return got;
  }

  std::int64_t offset() const noexcept { return offset_; }

 private:
  bool has_changed_size() {
    return std::filesystem::file_size(file_->path, failure_) != static_cast<std::uintmax_t>(file_->size);
  }

  const listed_file* file_;
  std::int64_t offset_;
  std::error_code failure_;
  native_input input_;
};

}  // namespace stagefuse::detail
