#include "support/catch.hpp"
#include "support/contexts.hpp"

#include <array>
#include <atomic>
#include <numeric>
#include <string>

namespace {

std::atomic<std::int64_t> copies_until_failure = 0;

/// Has no move, so that a vector which grows must copy it.
struct fragile {
  fragile() = default;
  fragile(const fragile&) {
    if (--copies_until_failure == 0) throw std::bad_alloc();
  }
  fragile& operator=(const fragile&) = delete;
  ~fragile() = default;

  std::array<char, 1024> bytes{};
};

}  // namespace

// The task whose turn it is fills the vector as it goes, on a guess at the size that may be far out.
TEST_CASE("a large collect keeps its order, however unevenly the partitions yield") {
  constexpr std::int64_t size = 600'000;
  std::vector<std::int64_t> numbers(size);
  for (std::int64_t i = 0; i < size; ++i) numbers[static_cast<std::size_t>(i)] = i;
  const std::array<std::pair<std::int64_t, std::int64_t>, 3> dense{
      {{0, size}, {0, size / 8}, {size / 2, size}}};
  for (const auto& [begin, end] : dense) {
    const auto is_kept = [low = begin, high = end](std::int64_t i) {
      return (i >= low && i < high) || i % 5 == 0;
    };
    const auto spelled = [](std::int64_t i) { return std::to_string(i); };
    std::vector<std::string> expected;
    for (const std::int64_t i : numbers) {
      if (is_kept(i)) expected.push_back(spelled(i));
    }
    for (const std::int64_t partitions : {1, 4}) {
      const sf::context ctx = test::make_context();
      const bool same = (sf::parallelize(ctx, numbers, partitions) | sf::filter(is_kept) | sf::map(spelled) |
                         sf::collect) == expected;
      CHECK(same);
      CHECK(test::last_job(ctx).stages[0].output_records == std::ssize(expected));
    }
  }
}

TEST_CASE("whole blocks reach a large collect or take in order, however far out the guess at its size") {
  constexpr std::int64_t size = 3'000'000;
  std::vector<std::int64_t> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::span all(numbers);
  const sf::context ctx = test::make_context();
  for (const std::size_t cut : {0U, 300'000U, 2'900'000U}) {
    const sf::dataset<std::int64_t> kept = sf::parallelize(ctx, all.first(cut), 1) |
                                           sf::unionAll(sf::parallelize(ctx, all.subspan(cut), 1)) |
                                           sf::cache;
    CHECK(((kept | sf::collect) == numbers));
    CHECK(test::last_job(ctx).stages.back().output_records == size);
    CHECK(std::ranges::equal(kept | sf::take(400'001), all.first(400'001)));
  }
}

TEST_CASE("a take of far more than there is does not keep the room that it reserved") {
  const auto taken = sf::range(test::make_context(), 0, 100) | sf::take(std::int64_t{1} << 40);
  CHECK(taken.size() == 100);
  CHECK(taken.capacity() <= 400);
}

TEST_CASE("a copy that fails while collect's vector grows fails the job", "[one_process]") {
  constexpr std::int64_t size = 20'000;
  const sf::context ctx = test::make_context({.threads = 1});
  const auto skewed = sf::range(ctx, 0, 3000, 1, 1) | sf::unionAll(sf::range(ctx, 3000, size, 1, 1)) |
                      sf::map([](std::int64_t) { return fragile(); });
  copies_until_failure = 0;
  CHECK(std::ssize(skewed | sf::collect) == size);
  const std::int64_t copies = -copies_until_failure;
  REQUIRE(copies > 2 * size);
  for (std::int64_t unlucky = 1000; unlucky <= copies; unlucky += 2000) {
    copies_until_failure = unlucky;
    CHECK_THROWS_AS(skewed | sf::collect, std::bad_alloc);
  }
}
