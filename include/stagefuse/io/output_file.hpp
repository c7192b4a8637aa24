#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include <stagefuse/core/error.hpp>
#include <stagefuse/platform/random_access_file.hpp>

namespace stagefuse::detail {

/// A file that a save is to create.
struct file_to_write {
  std::filesystem::path path;  // where to write it now
  std::string name;            // what it will be called, for messages
};

/// A new file, written front to back.
class output_file {
 public:
  STAGEFUSE_COLD explicit output_file(const file_to_write& where)
      : name_(where.name), file_(where.path, file_use::create, failure_) {
    check(failure_);
  }

  void write(std::string_view bytes) {
    check(file_.write_at(size_, std::as_bytes(std::span(bytes))));
    size_ += std::ssize(bytes);
  }

  /// The file is not whole until this has returned.
  void close() { check(file_.close()); }

  std::int64_t size() const noexcept { return size_; }

 private:
  STAGEFUSE_NOINLINE void check(std::error_code failure) const {
    if (failure) fail<io_error>({"cannot write ", quote(name_), ": ", failure.message()});
  }

  std::string name_;
  std::error_code failure_;
  random_access_file file_;
  std::int64_t size_ = 0;
};

}  // namespace stagefuse::detail
