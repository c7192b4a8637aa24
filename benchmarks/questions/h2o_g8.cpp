// db-benchmark, group-by 8: the two largest v3 by id6.

#include "question.hpp"

struct row {
  std::int32_t id6;
  double v3;
};

/// Largest first, and `none` where a group has only one.
using top_two = std::array<double, 2>;
constexpr double none = -HUGE_VAL;

auto query(const std::vector<row>& x) {
  const auto merge = [](const top_two& a, const top_two& b) {
    return top_two{std::max(a[0], b[0]), std::max({std::min(a[0], b[0]), a[1], b[1]})};
  };
  return x | sf::map([](const row& r) { return std::pair{r.id6, top_two{r.v3, none}}; }) |
         sf::reduceByKey(merge) | sf::flatMapValues([](const top_two& largest) { return largest; }) |
         sf::filter([](std::int32_t, double v3) { return v3 != none; });
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = bench::read_rows<row>(self, "x", {"id6", "v3"});
    bench::measure_collect(self, [&] { return query(x); }, bench::answer::of_table);
  });
}
