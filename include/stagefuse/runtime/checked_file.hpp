#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>

#include <stagefuse/core/checksum.hpp>
#include <stagefuse/core/error.hpp>
#include <stagefuse/platform/random_access_file.hpp>

namespace stagefuse::detail {

/// A file of our own, in which every failure is an `io_error` that says which file, and every read is
/// verified.
class checked_file {
 public:
  STAGEFUSE_COLD checked_file(const std::filesystem::path& path, file_use use, std::string description)
      : description_(std::move(description)), file_(path, use, failure_) {
    check(use == file_use::read || use == file_use::update ? "cannot open " : "cannot create ", failure_);
  }

  void write(std::int64_t offset, std::span<const std::byte> bytes) const {
    check("cannot write ", file_.write_at(offset, bytes));
  }
  void start_sync(std::int64_t offset, std::int64_t length) const noexcept {
    file_.start_sync(offset, length);
  }
  void sync() const { check("cannot write ", file_.sync()); }
  void discard(std::int64_t offset, std::int64_t length) const noexcept { file_.discard(offset, length); }
  std::int64_t size() const { return file_.size(); }

  void read_unverified(std::int64_t offset, std::span<std::byte> into) const {
    check("cannot read ", file_.read_at(offset, into));
  }

  STAGEFUSE_NOINLINE void read(std::int64_t offset, std::span<std::byte> into, std::uint64_t checksum) const {
    read_unverified(offset, into);
    if (checksum_of(into) != checksum)
      fail<io_error>({description_, " is corrupt: the checksum at byte ", offset, " does not match"});
  }

 private:
  STAGEFUSE_NOINLINE void check(const char* attempt, std::error_code cause) const {
    if (cause) fail<io_error>({attempt, description_, ": ", cause.message()});
  }

  std::string description_;
  std::error_code failure_;
  random_access_file file_;
};

}  // namespace stagefuse::detail
