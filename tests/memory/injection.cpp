#include "memory/injection.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/types.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <new>

namespace test {
namespace {

std::atomic<site> armed_site = site::none;
fault armed_fault = fault::failure;
std::int64_t armed_index = 0;
std::atomic<std::int64_t> calls = 0;
std::atomic<std::int64_t> mapped = 0;

// Relaxed, lest these counters order the tasks and so hide a race from the thread sanitizer.
bool strikes(site where) noexcept {
  return armed_site.load(std::memory_order_relaxed) == where &&
         calls.fetch_add(1, std::memory_order_relaxed) == armed_index;
}

int fail_with(int cause) noexcept {
  errno = cause;
  return -1;
}

/// `move(size)` is the real read or write.
template <class Move>
ssize_t transfer(site where, std::size_t size, void* read_into, Move move) {
  if (!strikes(where)) return move(size);
  switch (armed_fault) {
    case fault::failure:
      return fail_with(where == site::write ? ENOSPC : EIO);
    case fault::interruption:
      return fail_with(EINTR);
    case fault::short_count:
      return move((size + 1) / 2);
    case fault::no_bytes:
      return 0;
    case fault::corruption:
      break;
  }
  const ssize_t moved = move(size);
  static_cast<std::byte*>(read_into)[armed_index % moved] ^= std::byte{1} << armed_index % 8;
  return moved;
}

}  // namespace

injection::injection(site where, fault what, std::int64_t index) noexcept {
  armed_fault = what;
  armed_index = index;
  calls = 0;
  armed_site = where;
}

injection::~injection() { armed_site = site::none; }

std::int64_t calls_seen() noexcept { return calls; }
std::int64_t mapped_bytes() noexcept { return mapped; }

void user_call() {
  if (strikes(site::user_call)) throw user_failure();
}

// The names are those of the linker's --wrap option.
extern "C" {

ssize_t __real_read(int, void*, std::size_t);
ssize_t __real_pread(int, void*, std::size_t, off_t);
ssize_t __real_pwrite(int, const void*, std::size_t, off_t);
int __real_close(int);
int __real_renameat2(int, const char*, int, const char*, unsigned);
void* __real_mmap(void*, std::size_t, int, int, int, off_t);
int __real_munmap(void*, std::size_t);
void* __real__Znwm(std::size_t);

ssize_t __wrap_read(int file, void* into, std::size_t size) {
  return transfer(site::input_read, size, into,
                  [&](std::size_t some) { return __real_read(file, into, some); });
}

ssize_t __wrap_pread(int file, void* into, std::size_t size, off_t offset) {
  return transfer(site::read, size, into,
                  [&](std::size_t some) { return __real_pread(file, into, some, offset); });
}

ssize_t __wrap_pwrite(int file, const void* bytes, std::size_t size, off_t offset) {
  return transfer(site::write, size, nullptr,
                  [&](std::size_t some) { return __real_pwrite(file, bytes, some, offset); });
}

// Thousands of runs need not wait for the disk.
int __wrap_fsync(int) { return strikes(site::sync) ? fail_with(ENOSPC) : 0; }

// Only the closing of a file with something in it can fail for lack of space.
int __wrap_close(int file) {
  const bool was_written = (::fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY && ::lseek(file, 0, SEEK_END) > 0;
  const int result = __real_close(file);
  return was_written && strikes(site::close) ? fail_with(ENOSPC) : result;
}

// As on a file system that lacks it.
int __wrap_renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
  return strikes(site::atomic_rename) ? fail_with(EINVAL)
                                      : __real_renameat2(from_folder, from, to_folder, to, flags);
}

void* __wrap_mmap(void* address, std::size_t size, int protection, int flags, int file, off_t offset) {
  if (strikes(site::mapping)) return MAP_FAILED;
  mapped.fetch_add(static_cast<std::int64_t>(size), std::memory_order_relaxed);
  return __real_mmap(address, size, protection, flags, file, offset);
}

int __wrap_munmap(void* address, std::size_t size) {
  mapped.fetch_sub(static_cast<std::int64_t>(size), std::memory_order_relaxed);
  return __real_munmap(address, size);
}

// operator new(std::size_t)
void* __wrap__Znwm(std::size_t size) {
  if (strikes(site::allocation)) throw std::bad_alloc();
  return __real__Znwm(size);
}

}  // extern "C"

}  // namespace test
