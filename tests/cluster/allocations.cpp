#include "support/datasets.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

using namespace test;

namespace {

/// The allocation that brings it to 0 fails.
std::atomic<number> countdown = 0;

}  // namespace

// Out of line, or GCC sees `free` meet `new` and warns.
[[gnu::noinline]] void* operator new(std::size_t size) {
  void* const memory = --countdown == 0 ? nullptr : std::malloc(std::max<std::size_t>(size, 1));
  return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  return std::malloc(std::max<std::size_t>(size, 1));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

// It is hidden, since it runs a job for each allocation and once is enough.
TEST_CASE("whichever allocation fails on one rank, all ranks throw", "[.allocations]") {
  const sf::context ctx = make_context({.threads = 1});
  const sf::accumulator<number> seen(ctx);
  const sf::dataset<number> input =
      spread(ctx, up_to(6), 2) | sf::filter([=](number) { return seen.add(1), true; });
  const bool is_last = ctx.rank() == ctx.ranks() - 1;
  number failures = 0;
  for (number allowed = 0;; ++allowed) {
    CAPTURE(allowed);
    const sf::dataset<number> cached = input | sf::cache;
    const sf::dataset<number> job = cached | sf::unionAll(cached) | sf::sortBy(std::identity{}, 2);
    numbers result;
    countdown = is_last ? allowed + 1 : 0;
    try {
      result = records_of(job);
    } catch (const std::exception&) {
      ++failures;
    }
    const bool was_injected = countdown.exchange(0) <= 0 && is_last;
    REQUIRE(over_all_ranks(failures) == failures * ctx.ranks());
    if (over_all_ranks(was_injected ? 1 : 0) != 0) continue;
    CHECK(result == numbers{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5});
    break;
  }
  CHECK(failures > 100);
}
