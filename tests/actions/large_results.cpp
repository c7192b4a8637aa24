#include "support/catch.hpp"
#include "support/contexts.hpp"

#include <string>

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
