#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include <stagefuse/platform/compiler.hpp>

#if STAGEFUSE_POSIX
#include <sys/mman.h>
#endif

namespace stagefuse::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
inline constexpr std::size_t cache_line_bytes = 64;

constexpr std::size_t round_up(std::size_t value, std::size_t unit) noexcept {
  return (value + unit - 1) / unit * unit;
}

inline std::size_t bytes_to_alignment(const void* address, std::size_t alignment) noexcept {
  return (0 - std::bit_cast<std::uintptr_t>(address)) & (alignment - 1);
}

/// Asks for huge pages under an untouched range: faulting it in is then many times cheaper.
inline void advise_huge_pages([[maybe_unused]] void* begin, [[maybe_unused]] std::size_t size) noexcept {
#if STAGEFUSE_POSIX && defined(MADV_HUGEPAGE)
  const std::size_t lead = bytes_to_alignment(begin, huge_page_bytes);
  if (size < lead + huge_page_bytes) return;
  ::madvise(static_cast<std::byte*>(begin) + lead, (size - lead) / huge_page_bytes * huge_page_bytes,
            MADV_HUGEPAGE);
#endif
}

#if STAGEFUSE_POSIX

// Mapped directly, since malloc may keep what is freed and the process would not shrink.
inline std::byte* map_huge_pages(std::size_t wanted) {
  const std::size_t size = round_up(wanted, huge_page_bytes);
  void* mapping =
      ::mmap(nullptr, size + huge_page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const std::size_t lead = bytes_to_alignment(mapping, huge_page_bytes);
  std::byte* aligned = static_cast<std::byte*>(mapping) + lead;
  if (lead != 0) ::munmap(mapping, lead);
  ::munmap(aligned + size, huge_page_bytes - lead);
  advise_huge_pages(aligned, wanted);  // a tail stays in small pages, or all of it would be resident
  return aligned;
}

inline void unmap_huge_pages(std::byte* begin, std::size_t size) noexcept {
  ::munmap(begin, round_up(size, huge_page_bytes));
}

#else

inline std::byte* map_huge_pages(std::size_t size) {
  return static_cast<std::byte*>(::operator new(size, std::align_val_t{huge_page_bytes}));
}

inline void unmap_huge_pages(std::byte* begin, std::size_t) noexcept {
  ::operator delete(begin, std::align_val_t{huge_page_bytes});
}

#endif

/// Whether any run of huge pages can be unmapped in one call, however they were mapped.
inline constexpr bool unmaps_any_run = STAGEFUSE_POSIX != 0;

STAGEFUSE_NOINLINE inline std::byte* allocate_bytes(std::size_t size, std::size_t alignment = 1) {
  if (size >= huge_page_bytes) return map_huge_pages(size);
  return static_cast<std::byte*>(alignment > alignof(std::max_align_t)
                                     ? ::operator new(size, std::align_val_t{alignment})
                                     : ::operator new(size));
}

STAGEFUSE_NOINLINE inline void free_bytes(void* begin, std::size_t size, std::size_t alignment = 1) noexcept {
  if (size >= huge_page_bytes) {
    unmap_huge_pages(static_cast<std::byte*>(begin), size);
  } else if (alignment > alignof(std::max_align_t)) {
    ::operator delete(begin, std::align_val_t{alignment});
  } else {
    ::operator delete(begin);
  }
}

}  // namespace stagefuse::detail
