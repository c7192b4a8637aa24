// db-benchmark, group-by 5: the sums of v1, v2 and v3 by id6.

#include "question.hpp"

struct row {
  std::int32_t id6;
  std::int32_t v1;
  std::int32_t v2;
  double v3;
};

struct totals {
  std::int64_t v1, v2;
  double v3;

  totals operator+(const totals& other) const { return {v1 + other.v1, v2 + other.v2, v3 + other.v3}; }
};

auto query(const std::vector<row>& x) {
  return x | sf::map([](const row& r) { return std::pair{r.id6, totals{r.v1, r.v2, r.v3}}; }) |
         sf::reduceByKey(std::plus{});
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = bench::read_rows<row>(self, "x", {"id6", "v1", "v2", "v3"});
    bench::measure_collect(self, [&] { return query(x); }, bench::answer::of_table);
  });
}
