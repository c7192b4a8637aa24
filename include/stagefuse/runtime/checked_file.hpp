#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>

#include <stagefuse/core/bytes.hpp>
#include <stagefuse/core/error.hpp>
#include <stagefuse/platform/random_access_file.hpp>

namespace stagefuse::detail {

/// Each step is one-to-one, so a change within any one word is certain to show. Stored files depend on this.
STAGEFUSE_NOINLINE inline std::uint64_t checksum_of(std::span<const std::byte> bytes) noexcept {
  const auto step = [](std::uint64_t state, std::uint64_t word) {
    return std::rotl((state ^ word) * 0x9e3779b97f4a7c15, 29);
  };
  std::array<std::uint64_t, 4> lanes{1, 2, 3, 4};
  const auto absorb = [&](const std::byte* at) {
    lanes = {step(lanes[0], load<std::uint64_t>(at)), step(lanes[1], load<std::uint64_t>(at + 8)),
             step(lanes[2], load<std::uint64_t>(at + 16)), step(lanes[3], load<std::uint64_t>(at + 24))};
  };
  const std::size_t whole = bytes.size() / sizeof lanes * sizeof lanes;
  for (std::size_t at = 0; at < whole; at += sizeof lanes) absorb(bytes.data() + at);
  std::array<std::byte, sizeof lanes> tail{};
  std::copy_n(bytes.data() + whole, bytes.size() - whole, tail.data());
  absorb(tail.data());
  return step(step(step(step(bytes.size(), lanes[0]), lanes[1]), lanes[2]), lanes[3]);
}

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
