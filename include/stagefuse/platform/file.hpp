#pragma once

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <stagefuse/platform/compiler.hpp>

#if STAGEFUSE_POSIX
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#else
#include <fstream>
#include <iostream>
#endif

namespace stagefuse::detail {

inline std::error_code last_system_error() noexcept { return {errno, std::generic_category()}; }

enum class file_kind : std::uint8_t { regular, folder, stream };

struct file_status {
  file_kind kind = file_kind::regular;
  std::int64_t size = 0;  // of a regular file
};

struct standard_input_state {
  std::array<std::uint64_t, 2> identity{};  // of the pipe, device or file behind it
  bool is_rewound = false;                  // it is a file, and stands at its start
};

#if STAGEFUSE_POSIX

/// Repeats a system call that a signal interrupted.
template <class Call>
auto uninterrupted(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

/// The names in a folder, in no order. Not through directory_iterator, which in libstdc++ ends the program if
/// memory runs out.
STAGEFUSE_COLD inline std::vector<std::string> names_in(const std::string& folder, std::error_code& failure) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
  std::vector<std::string> names;
  while (listing) {
    errno = 0;
    const dirent* entry = ::readdir(listing.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  failure = last_system_error();
  return names;
}

/// Follows links. It is one system call, where std::filesystem takes two and parses the path for each.
inline file_status status_of(const std::string& path, std::error_code& failure) noexcept {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) failure = last_system_error();
  if (S_ISREG(status.st_mode)) return {file_kind::regular, status.st_size};
  return {S_ISDIR(status.st_mode) ? file_kind::folder : file_kind::stream};
}

/// Numbers that change when a file is replaced or written to, even by a tool that restores its time. Zeros if
/// they cannot be had.
inline std::array<std::int64_t, 3> file_stamp(const std::string& path) noexcept {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
#ifdef __APPLE__
  const timespec changed = status.st_ctimespec;
#else
  const timespec changed = status.st_ctim;
#endif
  return {static_cast<std::int64_t>(status.st_ino), changed.tv_sec, changed.tv_nsec};
}

inline standard_input_state state_of_standard_input() noexcept {
  struct stat status{};
  if (::fstat(STDIN_FILENO, &status) != 0) return {};
  return {{static_cast<std::uint64_t>(status.st_dev), static_cast<std::uint64_t>(status.st_ino)},
          ::lseek(STDIN_FILENO, 0, SEEK_CUR) == 0};
}

/// A file open for reading, front to back from a starting offset.
class native_input {
 public:
  native_input(const std::string& path, std::int64_t offset, std::error_code& failure)
      : native_input(uninterrupted([&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); }), failure) {
    if (!failure && offset != 0 && ::lseek(descriptor_, offset, SEEK_SET) < 0) failure = last_system_error();
  }
  native_input(const native_input&) = delete;
  native_input& operator=(const native_input&) = delete;
  ~native_input() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  /// Standard input, from wherever it stands.
  static native_input standard(std::error_code& failure) {
    return {::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), failure};
  }

  /// Returns 0 only at the end of the file, or with `failure` set.
  std::size_t read_some(char* into, std::size_t size, std::error_code& failure) {
    const auto got = uninterrupted([&] { return ::read(descriptor_, into, size); });
    if (got < 0) failure = last_system_error();
    return got < 0 ? 0 : static_cast<std::size_t>(got);
  }

 private:
  native_input(int descriptor, std::error_code& failure) : descriptor_(descriptor) {
    if (descriptor_ < 0) failure = last_system_error();
  }

  int descriptor_;
};

#else

inline std::vector<std::string> names_in(const std::string& folder, std::error_code& failure) {
  std::vector<std::string> names;
  for (std::filesystem::directory_iterator entry(folder, failure); !failure && entry != end(entry);
       entry.increment(failure)) {
    names.push_back(entry->path().filename().string());
  }
  return names;
}

inline file_status status_of(const std::string& path, std::error_code& failure) {
  const std::filesystem::file_status status = std::filesystem::status(path, failure);
  if (!is_regular_file(status)) return {is_directory(status) ? file_kind::folder : file_kind::stream};
  return {file_kind::regular, static_cast<std::int64_t>(std::filesystem::file_size(path, failure))};
}

inline std::array<std::int64_t, 3> file_stamp(const std::string& path) {
  std::error_code failure;
  const auto written = std::filesystem::last_write_time(path, failure).time_since_epoch().count();
  return {failure ? 0 : static_cast<std::int64_t>(written), 0, 0};
}

inline standard_input_state state_of_standard_input() noexcept { return {}; }

class native_input {
 public:
  native_input(const std::string& path, std::int64_t offset, std::error_code& failure)
      : file_(path, std::ios::binary), stream_(&file_) {
    if (!file_ || (offset != 0 && !file_.seekg(offset))) failure = last_system_error();
  }

  static native_input standard(std::error_code&) { return {}; }

  std::size_t read_some(char* into, std::size_t size, std::error_code& failure) {
    if (stream_->read(into, static_cast<std::streamsize>(size)).bad())
      failure = make_error_code(std::errc::io_error);
    return static_cast<std::size_t>(stream_->gcount());
  }

 private:
  native_input() : stream_(&std::cin) {}

  std::ifstream file_;
  std::istream* stream_;
};

#endif

}  // namespace stagefuse::detail
