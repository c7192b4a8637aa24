#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/function_ref.hpp>
#include <stagefuse/io/codec.hpp>

namespace stagefuse::detail {

/// What a format writes to: a block of memory that is compressed and passed on whenever it fills.
class output {
 public:
  using receiver = function_ref<void(std::string_view)>;

  /// `compressor` may be null.
  STAGEFUSE_NOINLINE output(receiver take, std::unique_ptr<codec> compressor)
      : take_(take), compressor_(std::move(compressor)) {
    if (compressor_) compressed_.resize(block_bytes);
    grow_to(first_block_bytes);
  }

  /// Where the next bytes go, with room for at least `size`. Write them, then call `advance_to`.
  STAGEFUSE_INLINE char* room_for(std::size_t size) {
    if (static_cast<std::size_t>(block_.end() - at_) < size) [[unlikely]]
      make_room(size);
    return at_;
  }

  STAGEFUSE_INLINE void advance_to(char* end) noexcept { at_ = end; }

  STAGEFUSE_INLINE void write(char byte) {
    *room_for(1) = byte;
    ++at_;
  }

  STAGEFUSE_INLINE void write(std::string_view text) {
    advance_to(std::copy(text.begin(), text.end(), room_for(text.size())));
  }

  /// The byte written last is always still in the block, unless `flush` came after it.
  STAGEFUSE_INLINE void replace_last(char byte) noexcept { at_[-1] = byte; }

  /// Passes on what the block holds, though a compressor may keep some of it back.
  void flush() { pass_on(false); }

  /// Call once, last. Nothing is left to the destructor, which could not report a failure.
  void finish() { pass_on(true); }

  /// As passed on, and so after compression.
  std::int64_t bytes_written() const noexcept { return bytes_written_; }

 private:
  static constexpr std::size_t first_block_bytes = std::size_t{16} << 10;
  static constexpr std::size_t block_bytes = std::size_t{256} << 10;

  void grow_to(std::size_t size) {
    block_.clear();
    block_.resize(size);
    at_ = block_.data();
  }

  STAGEFUSE_NOINLINE void make_room(std::size_t size) {
    flush();
    grow_to(std::max(size, block_bytes));
  }

  STAGEFUSE_NOINLINE void pass_on(bool is_last) {
    std::string_view pending(block_.data(), static_cast<std::size_t>(at_ - block_.data()));
    at_ = block_.data();
    if (!compressor_) return deliver(pending);
    const auto compress = [&](bool finishing) {
      std::span<char> room = compressed_.span();
      const bool is_complete = compressor_->convert(pending, room, finishing);
      deliver({compressed_.data(), compressed_.size() - room.size()});
      return is_complete;
    };
    while (!pending.empty()) compress(false);
    while (is_last && !compress(true)) {
    }
  }

  void deliver(std::string_view bytes) {
    if (bytes.empty()) return;
    take_(bytes);
    bytes_written_ += std::ssize(bytes);
  }

  buffer<char> block_;
  char* at_ = nullptr;
  receiver take_;
  std::unique_ptr<codec> compressor_;
  buffer<char> compressed_;
  std::int64_t bytes_written_ = 0;
};

}  // namespace stagefuse::detail
