#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <new>
#include <string>
#include <utility>

#include <zlib.h>

#include <stagefuse/core/error.hpp>
#include <stagefuse/io/codec.hpp>

namespace stagefuse::detail {

class zlib_codec : public codec {
 protected:
  static constexpr int gzip_window = 16 + MAX_WBITS;

  static void check_started(int status) {
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK) fail({"cannot start zlib: ", ::zError(status)});
  }

  /// Calls `inflate` or `deflate`.
  int run(int (*step)(z_streamp, int), int flush, std::string_view& input, std::span<char>& room) {
    constexpr std::size_t most = std::numeric_limits<uInt>::max();
    stream.next_in = std::bit_cast<Bytef*>(input.data());  // not written to, though not declared const
    stream.avail_in = static_cast<uInt>(std::min(input.size(), most));
    stream.next_out = std::bit_cast<Bytef*>(room.data());
    stream.avail_out = static_cast<uInt>(std::min(room.size(), most));
    const int status = step(&stream, flush);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    input.remove_prefix(std::min(input.size(), most) - stream.avail_in);
    room = room.subspan(std::min(room.size(), most) - stream.avail_out);
    return status;
  }

  z_stream stream{};
};

class gzip_decoder final : public zlib_codec {
 public:
  explicit gzip_decoder(std::string path) : path_(std::move(path)) {
    check_started(inflateInit2(&stream, gzip_window));
  }
  ~gzip_decoder() override { ::inflateEnd(&stream); }

  bool convert(std::string_view& input, std::span<char>& room, bool) override {
    if (between_members_) {
      // Tape archivers pad with zeros, which gzip itself passes over.
      input.remove_prefix(std::min(input.find_first_not_of('\0'), input.size()));
      if (input.empty()) return true;
      ::inflateReset(&stream);
    }
    const int status = run(::inflate, Z_NO_FLUSH, input, room);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      fail<io_error>({"cannot read ", quote(path_), ": it is corrupt, or not gzip: ",
                      stream.msg != nullptr ? stream.msg : ::zError(status)});
    }
    between_members_ = status == Z_STREAM_END;
    return between_members_;
  }

 private:
  std::string path_;
  bool between_members_ = false;
};

class gzip_encoder final : public zlib_codec {
 public:
  gzip_encoder() {
    constexpr int default_memory_level = 8;
    check_started(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, default_memory_level,
                               Z_DEFAULT_STRATEGY));
  }
  ~gzip_encoder() override { ::deflateEnd(&stream); }

  bool convert(std::string_view& input, std::span<char>& room, bool is_last) override {
    return run(::deflate, is_last ? Z_FINISH : Z_NO_FLUSH, input, room) == Z_STREAM_END;
  }
};

}  // namespace stagefuse::detail
