#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/error.hpp>
#include <stagefuse/core/function_ref.hpp>
#include <stagefuse/io/compression.hpp>
#include <stagefuse/io/transcoder.hpp>
#include <stagefuse/platform/file.hpp>

namespace stagefuse::detail {

/// A file as it was when an action listed it.
struct listed_file {
  std::string path;
  std::int64_t size = 0;   // as stored, and a guide only: files under /proc and /sys misstate theirs
  bool is_stream = false;  // a pipe or device, which can be read once and from its start
  bool is_standard_input = false;
  compression packing = compression::none;
  std::string encoding{};  // empty: the bytes are read as they are

  /// Whether reading may begin anywhere but at its start.
  bool is_seekable() const noexcept { return !is_stream && packing == compression::none && encoding.empty(); }
};

[[noreturn]] STAGEFUSE_COLD inline void fail_to_read(const std::string& path, const std::error_code& cause) {
  fail<io_error>({"cannot read ", quote(path), ": ", cause.message()});
}

/// There is one for the whole process, and a second reader would take what the first left for all of it.
STAGEFUSE_COLD inline native_input claim_standard_input(std::error_code& failure) {
  static std::mutex mutex;
  static std::optional<std::array<std::uint64_t, 2>> claimed;
  const standard_input_state now = state_of_standard_input();
  const std::lock_guard lock(mutex);
  if (std::exchange(claimed, now.identity) == now.identity && !now.is_rewound)
    fail<io_error>({"cannot read standard input again; add | cache to use it twice"});
  return native_input::standard(failure);
}

/// A file's bytes as they are stored. It is never mapped: a mapped file that shrinks kills its reader.
class stored_input {
 public:
  stored_input(const listed_file& file, std::int64_t offset)
      : file_(&file),
        offset_(offset),
        input_(file.is_standard_input ? claim_standard_input(failure_)
                                      : native_input(file.path, offset, failure_)) {
    if (failure_) fail_to_read(file.path, failure_);
  }

  /// Returns 0 only at the end of the file.
  STAGEFUSE_NOINLINE std::size_t read_some(std::span<char> into) {
    if (at_end_) return 0;
    const std::size_t got = input_.read_some(into.data(), into.size(), failure_);
    if (failure_) fail_to_read(file_->path, failure_);
    offset_ += static_cast<std::int64_t>(got);
    if (got == 0 && offset_ < file_->size && status_of(file_->path, failure_).size != file_->size) {
      fail<io_error>({"cannot read ", quote(file_->path), ": it was cut short while the job ran"});
    }
    // A read that falls short just where the file was known to end needs no other to confirm it.
    at_end_ = got < into.size() && offset_ == file_->size;
    return got;
  }

 private:
  const listed_file* file_;
  std::int64_t offset_;
  bool at_end_ = false;
  std::error_code failure_;
  native_input input_;
};

/// Pulls bytes through a codec.
class decoding {
 public:
  using supplier = function_ref<std::size_t(std::span<char>)>;

  decoding(std::unique_ptr<codec> decoder, const std::string& path)
      : codec_(std::move(decoder)), path_(&path) {
    memory_.resize(block_bytes);
  }

  /// Returns 0 only at the end.
  STAGEFUSE_NOINLINE std::size_t read_some(std::span<char> into, supplier supply) {
    if (spare_.empty()) {
      if (into.size() >= spare_memory_.size()) return decode(into, supply);
      spare_ = {spare_memory_.data(), decode(spare_memory_, supply)};
    }
    const std::size_t size = spare_.copy(into.data(), into.size());
    spare_.remove_prefix(size);
    return size;
  }

 private:
  static constexpr std::size_t block_bytes = std::size_t{128} << 10;

  std::size_t decode(std::span<char> into, supplier supply) {
    for (std::span<char> room = into;;) {
      const std::size_t before = unread_.size();
      const bool is_complete = codec_->convert(unread_, room, at_end_);
      if (room.size() != into.size()) return into.size() - room.size();
      if (unread_.size() != before) continue;
      if (!at_end_) {
        refill(supply);
      } else if (is_complete) {
        return 0;
      } else {
        fail<io_error>(
            {"cannot read ", quote(*path_), ": it is cut short, in the middle of compressed data"});
      }
    }
  }

  void refill(supplier supply) {
    const std::size_t kept = unread_.size();
    if (kept != 0) std::memmove(memory_.data(), unread_.data(), kept);
    const std::size_t got = supply(memory_.span().subspan(kept));
    unread_ = {memory_.data(), kept + got};
    at_end_ = got == 0;
  }

  std::unique_ptr<codec> codec_;
  const std::string* path_;
  buffer<char> memory_;
  std::string_view unread_;
  bool at_end_ = false;
  std::array<char, 32> spare_memory_{};  // for a caller with less room than one character may take
  std::string_view spare_;
};

/// Reads a file into the caller's memory, decompressed and transcoded. Offsets count the bytes that come out.
class input_file {
 public:
  /// `offset` must be 0 unless the file is seekable.
  STAGEFUSE_NOINLINE input_file(const listed_file& file, std::int64_t offset)
      : offset_(offset), stored_(file, offset) {
    if (file.packing != compression::none)
      unpacking_ =
          std::make_unique<decoding>(make_codec(file.packing, direction::read, file.path), file.path);
    if (!file.encoding.empty())
      transcoding_ =
          std::make_unique<decoding>(std::make_unique<transcoder>(file.encoding, file.path), file.path);
  }

  /// Returns 0 only at the end of the file, or if `size` is 0.
  STAGEFUSE_NOINLINE std::size_t read_some(char* into, std::size_t size) {
    const auto stored = [&](std::span<char> room) { return stored_.read_some(room); };
    const auto unpacked = [&](std::span<char> room) {
      return unpacking_ ? unpacking_->read_some(room, stored) : stored(room);
    };
    if (size == 0) return 0;
    const std::span room(into, size);
    const std::size_t got = transcoding_ ? transcoding_->read_some(room, unpacked) : unpacked(room);
    offset_ += static_cast<std::int64_t>(got);
    return got;
  }

  std::int64_t offset() const noexcept { return offset_; }

 private:
  std::int64_t offset_;
  stored_input stored_;
  std::unique_ptr<decoding> unpacking_;
  std::unique_ptr<decoding> transcoding_;
};

}  // namespace stagefuse::detail
