#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <stagefuse/core/error.hpp>
#include <stagefuse/io/codec.hpp>

#if defined(STAGEFUSE_WITH_ZLIB) && STAGEFUSE_WITH_ZLIB
#include <stagefuse/io/gzip.hpp>
#endif
#if defined(STAGEFUSE_WITH_ZSTD) && STAGEFUSE_WITH_ZSTD
#include <stagefuse/io/zstd.hpp>
#endif

namespace stagefuse {

enum class compression : std::uint8_t { none, gzip, zstd };

namespace detail {

constexpr std::string_view extension_of(compression kind) noexcept {
  return kind == compression::none ? "" : kind == compression::gzip ? ".gz" : ".zst";
}

/// What a file's name says of its bytes, in any case. `attempt` begins the error for a kind that we lack.
STAGEFUSE_NOINLINE inline compression compression_by_name(std::string_view path, std::string_view attempt) {
  constexpr std::array<std::string_view, 14> unsupported{".7z",      ".bz2", ".deflate", ".lz",     ".lz4",
                                                         ".lzma",    ".lzo", ".rar",     ".snappy", ".tar.gz",
                                                         ".tar.zst", ".tgz", ".xz",      ".zip"};
  const auto has = [&](std::string_view extension) {
    return path.size() >= extension.size() &&
           std::equal(extension.rbegin(), extension.rend(), path.rbegin(), [](char lower, char letter) {
             return lower == ('A' <= letter && letter <= 'Z' ? letter - 'A' + 'a' : letter);
           });
  };
  for (const std::string_view extension : unsupported) {
    if (has(extension))
      fail<io_error>({attempt, quote(path), ": ", extension, " files are not supported; use .gz or .zst"});
  }
  if (has(".gz") || has(".gzip")) return compression::gzip;
  return has(".zst") || has(".zstd") ? compression::zstd : compression::none;
}

enum class direction : std::uint8_t { read, write };

/// Null for no compression. `path` is for messages.
STAGEFUSE_COLD inline std::unique_ptr<codec> make_codec(compression kind, direction way,
                                                        const std::string& path) {
  if (kind == compression::none) return nullptr;
#if defined(STAGEFUSE_WITH_ZLIB) && STAGEFUSE_WITH_ZLIB
  if (kind == compression::gzip && way == direction::read) return std::make_unique<gzip_decoder>(path);
  if (kind == compression::gzip) return std::make_unique<gzip_encoder>();
#endif
#if defined(STAGEFUSE_WITH_ZSTD) && STAGEFUSE_WITH_ZSTD
  if (kind == compression::zstd && way == direction::read) return std::make_unique<zstd_decoder>(path);
  if (kind == compression::zstd) return std::make_unique<zstd_encoder>();
#endif
  fail<io_error>({way == direction::read ? "cannot read " : "cannot write ", quote(path),
                  kind == compression::gzip
                      ? ": this build has no gzip; install zlib and turn on STAGEFUSE_WITH_ZLIB"
                      : ": this build has no zstd; install it and turn on STAGEFUSE_WITH_ZSTD"});
}

}  // namespace detail
}  // namespace stagefuse
