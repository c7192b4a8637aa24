#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <string>
#include <system_error>
#include <utility>

#include <stagefuse/platform/file.hpp>

#if STAGEFUSE_POSIX
#include <sys/file.h>
#else
#include <mutex>
#include <random>
#endif

namespace stagefuse::detail {

enum class file_use : std::uint8_t {
  read,
  create,  // must not exist yet
  update,  // must exist
  lock,    // is created if need be
  scratch  // the path is a folder, and the file in it is private and nameless
};

#if STAGEFUSE_POSIX

/// A file that several threads read and write at offsets. It outlives its name.
class random_access_file {
 public:
  STAGEFUSE_COLD random_access_file(const std::filesystem::path& path, file_use use, std::error_code& failure)
      : descriptor_(use == file_use::scratch ? open_scratch(path)
                                             : ::open(path.c_str(), flags_for(use), 0666)) {
    if (descriptor_ < 0) failure = last_system_error();
  }
  random_access_file(const random_access_file&) = delete;
  random_access_file& operator=(const random_access_file&) = delete;
  ~random_access_file() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  std::error_code read_at(std::int64_t offset, std::span<std::byte> into) const {
    return transfer_all(into.size(), [&](std::size_t done) {
      return ::pread(descriptor_, into.data() + done, into.size() - done,
                     offset + static_cast<std::int64_t>(done));
    });
  }

  std::error_code write_at(std::int64_t offset, std::span<const std::byte> bytes) const {
    return transfer_all(bytes.size(), [&](std::size_t done) {
      return ::pwrite(descriptor_, bytes.data() + done, bytes.size() - done,
                      offset + static_cast<std::int64_t>(done));
    });
  }

  std::int64_t size() const noexcept { return ::lseek(descriptor_, 0, SEEK_END); }

  /// Lets the file system have a stretch back, where it can.
  void discard([[maybe_unused]] std::int64_t offset, [[maybe_unused]] std::int64_t length) const noexcept {
#ifdef FALLOC_FL_PUNCH_HOLE
    ::fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, length);
#endif
  }

  /// Lets the disk start on bytes that `sync` will wait for.
  void start_sync([[maybe_unused]] std::int64_t offset, [[maybe_unused]] std::int64_t length) const noexcept {
#ifdef SYNC_FILE_RANGE_WRITE
    ::sync_file_range(descriptor_, offset, length, SYNC_FILE_RANGE_WRITE);
#endif
  }

  /// Waits until what was written would survive a power cut.
  std::error_code sync() const { return ::fsync(descriptor_) == 0 ? std::error_code() : last_system_error(); }

  /// Some file systems report a failed write only now.
  std::error_code close() {
    return ::close(std::exchange(descriptor_, -1)) == 0 ? std::error_code() : last_system_error();
  }

  /// Takes a lock that lasts until the file is closed or the process dies, unless someone else has it.
  std::error_code try_lock() const {
    return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 ? std::error_code() : last_system_error();
  }

 private:
  static int flags_for(file_use use) noexcept {
    if (use == file_use::read) return O_CLOEXEC | O_RDONLY;
    if (use == file_use::update) return O_CLOEXEC | O_RDWR;
    return O_CLOEXEC | O_RDWR | O_CREAT | (use == file_use::create ? O_EXCL : O_NOFOLLOW);
  }

  // With no name, nothing is left behind even by SIGKILL.
  static int open_scratch(const std::filesystem::path& folder) {
#ifdef O_TMPFILE
    const int nameless = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
    if (nameless >= 0) return nameless;
#endif
    std::string name = folder.string() + "/stagefuse-XXXXXX";
    const int named = ::mkostemp(name.data(), O_CLOEXEC);
    if (named >= 0) ::unlink(name.c_str());
    return named;
  }

  template <class Transfer>
  static std::error_code transfer_all(std::size_t size, Transfer transfer) {
    for (std::size_t done = 0; done < size;) {
      const auto moved = uninterrupted([&] { return transfer(done); });
      if (moved <= 0) return moved < 0 ? last_system_error() : make_error_code(std::errc::io_error);
      done += static_cast<std::size_t>(moved);
    }
    return {};
  }

  int descriptor_;
};

#else

class random_access_file {
 public:
  random_access_file(const std::filesystem::path& path, file_use use, std::error_code& failure)
      : scratch_(use == file_use::scratch ? path / ("stagefuse-" + std::to_string(std::random_device{}()))
                                          : ""),
        stream_(
            scratch_.empty() ? path : scratch_,
            std::ios::binary | (use == file_use::read     ? std::ios::in
                                : use == file_use::update ? std::ios::in | std::ios::out
                                                          : std::ios::in | std::ios::out | std::ios::trunc)) {
    if (!stream_) failure = last_system_error();
  }
  random_access_file(const random_access_file&) = delete;
  random_access_file& operator=(const random_access_file&) = delete;
  ~random_access_file() {
    stream_.close();
    std::error_code ignored;
    if (!scratch_.empty()) std::filesystem::remove(scratch_, ignored);
  }

  std::error_code read_at(std::int64_t offset, std::span<std::byte> into) const {
    const std::lock_guard lock(mutex_);
    stream_.seekg(offset).read(static_cast<char*>(static_cast<void*>(into.data())), std::ssize(into));
    return outcome();
  }

  std::error_code write_at(std::int64_t offset, std::span<const std::byte> bytes) const {
    const std::lock_guard lock(mutex_);
    stream_.seekp(offset)
        .write(static_cast<const char*>(static_cast<const void*>(bytes.data())), std::ssize(bytes))
        .flush();
    return outcome();
  }

  std::int64_t size() const {
    const std::lock_guard lock(mutex_);
    return stream_.seekg(0, std::ios::end).tellg();
  }

  static void discard(std::int64_t, std::int64_t) noexcept {}
  static void start_sync(std::int64_t, std::int64_t) noexcept {}
  static std::error_code sync() noexcept { return {}; }
  static std::error_code try_lock() noexcept { return make_error_code(std::errc::not_supported); }

  std::error_code close() {
    stream_.close();
    return outcome();
  }

 private:
  std::error_code outcome() const {
    const bool failed = stream_.fail();
    stream_.clear();
    return failed ? make_error_code(std::errc::io_error) : std::error_code();
  }

  std::filesystem::path scratch_;
  mutable std::mutex mutex_;
  mutable std::fstream stream_;
};

#endif

}  // namespace stagefuse::detail
