#pragma once

// Makes one chosen call fail. The linker sends this program's own calls of the system and of operator new
// through injection.cpp, so the library needs no seam, and sanitizers still see every call that goes ahead.

#include <cstdint>
#include <stdexcept>

namespace test {

enum class site : std::uint8_t {
  none,
  input_read,
  read,
  write,
  sync,
  close,
  atomic_rename,
  allocation,
  mapping,
  user_call
};

enum class fault : std::uint8_t {
  failure,       // as suits the site: EIO, ENOSPC, EINVAL, bad_alloc or a user_failure
  interruption,  // EINTR
  short_count,   // half of the bytes move
  no_bytes,      // as if the file ended
  corruption,    // one bit differs
};

/// While it lives, call number `index` at `where`, from any thread, meets the fault.
class injection {
 public:
  injection(site where, fault what, std::int64_t index) noexcept;
  injection(const injection&) = delete;
  injection& operator=(const injection&) = delete;
  ~injection();
};

/// The calls that the last injection saw at its site.
std::int64_t calls_seen() noexcept;

/// Mapped and not yet unmapped.
std::int64_t mapped_bytes() noexcept;

struct user_failure : std::runtime_error {
  user_failure() : runtime_error("the user's function failed") {}
};

/// For the user's functions to call.
void user_call();

}  // namespace test
