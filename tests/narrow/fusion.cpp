#include "support/datasets.hpp"
#include "support/scratch_folder.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

using namespace test;

namespace {

std::atomic<number> allocations = 0;

/// How many more allocations a job makes for a hundred times the records.
number extra_allocations(const std::function<void(number)>& run_job) {
  const auto count_for = [&](number size) {
    const number before = allocations;
    run_job(size);
    return allocations - before;
  };
  count_for(1000);
  const number few = count_for(1000);
  return count_for(100'000) - few;
}

}  // namespace

// Out of line, or GCC sees `free` meet `new` and warns.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(std::max<std::size_t>(size, 1))) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(std::max<std::size_t>(size, 1));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

TEST_CASE("a narrow chain allocates nothing per record") {
  const sf::context ctx = make_context();
  const auto chain = sf::filter([](number n) { return n % 2 == 0; }) |
                     sf::flatMap([](number n) { return std::array{n, n}; }) | sf::keyBy(std::negate{}) |
                     sf::mapValues([](number) { return 1; }) | sf::values;
  CHECK(extra_allocations([&](number size) { CHECK((sf::range(ctx, 0, size) | chain | sf::sum) == size); }) ==
        0);

  SECTION("and the count would show it if one did") {
    const auto long_text = sf::map([](number) { return std::string(40, 'x'); });
    CHECK(extra_allocations([&](number size) { sf::range(ctx, 0, size) | long_text | sf::collect; }) >=
          99'000);
  }
}

TEST_CASE("lines, tokens and fields are pushed as views, and allocate nothing per record") {
  const scratch_folder folder;
  for (const number size : {1000, 100'000}) {
    std::string text;
    for (number i = 0; i < size; ++i) text += "a-word-too-long-for-a-short-string;1 b;2\n";
    folder.write(std::to_string(size), text);
  }
  const sf::context ctx = make_context();
  const auto read = [](std::string_view token) { return sf::parse<int>(sf::fields<2>(token, ';')[1]); };
  const number extra = extra_allocations([&](number size) {
    CHECK((sf::textFile(ctx, folder.path(std::to_string(size)), 1) | sf::flatMap(sf::tokens) | sf::map(read) |
           sf::sum) == 3 * size);
  });
  CHECK(extra < 10);  // the read buffer grows to its full size
}

TEST_CASE("a record passes through the whole chain before the next is made, and each function sees it once") {
  std::string calls;
  const auto note_map = [&](number n) {
    calls += 'm';
    return n;
  };
  const auto note_filter = [&](number n) {
    calls += 'f';
    return n % 2 == 0;
  };
  const auto chain = sf::range(make_context(), 0, 5, 1, 1) | sf::map(note_map) | sf::filter(note_filter);
  CHECK(calls.empty());
  CHECK((chain | sf::collect) == numbers{0, 2, 4});
  on_one_rank([&] { CHECK(calls == "mfmfmfmfmf"); });
}
