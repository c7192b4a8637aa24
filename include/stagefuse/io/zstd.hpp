#pragma once

#include <memory>
#include <new>
#include <string>
#include <utility>

#include <zstd.h>

#include <stagefuse/core/error.hpp>
#include <stagefuse/io/codec.hpp>

namespace stagefuse::detail {

/// Calls `step(out, in)` with zstd's spelling of the two buffers.
template <class Step>
std::size_t run_zstd(std::string_view& input, std::span<char>& room, Step step) {
  ZSTD_inBuffer in{input.data(), input.size(), 0};
  ZSTD_outBuffer out{room.data(), room.size(), 0};
  const std::size_t status = step(&out, &in);
  input.remove_prefix(in.pos);
  room = room.subspan(out.pos);
  return status;
}

class zstd_decoder final : public codec {
 public:
  explicit zstd_decoder(std::string path) : path_(std::move(path)) {
    if (!state_) throw std::bad_alloc();
  }

  bool convert(std::string_view& input, std::span<char>& room, bool) override {
    if (between_frames_ && input.empty()) return true;
    const std::size_t status = run_zstd(
        input, room, [&](auto* out, auto* in) { return ::ZSTD_decompressStream(state_.get(), out, in); });
    if (::ZSTD_isError(status) != 0) {
      fail<io_error>(
          {"cannot read ", quote(path_), ": it is corrupt, or not zstd: ", ::ZSTD_getErrorName(status)});
    }
    between_frames_ = status == 0;
    return between_frames_;
  }

 private:
  std::string path_;
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> state_{::ZSTD_createDCtx(), ::ZSTD_freeDCtx};
  bool between_frames_ = false;
};

class zstd_encoder final : public codec {
 public:
  zstd_encoder() {
    if (!state_) throw std::bad_alloc();
    checked(::ZSTD_CCtx_setParameter(state_.get(), ZSTD_c_checksumFlag, 1));
  }

  bool convert(std::string_view& input, std::span<char>& room, bool is_last) override {
    const std::size_t unwritten = checked(run_zstd(input, room, [&](auto* out, auto* in) {
      return ::ZSTD_compressStream2(state_.get(), out, in, is_last ? ZSTD_e_end : ZSTD_e_continue);
    }));
    return is_last && unwritten == 0;
  }

 private:
  static std::size_t checked(std::size_t status) {
    if (::ZSTD_isError(status) != 0) fail({"cannot compress with zstd: ", ::ZSTD_getErrorName(status)});
    return status;
  }

  std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> state_{::ZSTD_createCCtx(), ::ZSTD_freeCCtx};
};

}  // namespace stagefuse::detail
