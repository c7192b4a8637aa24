// db-benchmark, group-by 3: the sum of v1 and the mean of v3 by id3.

#include "question.hpp"

struct row {
  bench::category id3;
  std::int32_t v1;
  double v3;
};

struct totals {
  std::int64_t v1;
  double v3;
  std::int64_t count;

  totals operator+(const totals& other) const { return {v1 + other.v1, v3 + other.v3, count + other.count}; }
};

auto query(const std::vector<row>& x) {
  return x | sf::map([](const row& r) { return std::pair{bench::view(r.id3), totals{r.v1, r.v3, 1}}; }) |
         sf::reduceByKey(std::plus{}) |
         sf::mapValues([](const totals& t) { return std::pair{t.v1, t.v3 / static_cast<double>(t.count)}; });
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = bench::read_rows<row>(self, "x", {"id3", "v1", "v3"});
    bench::measure_collect(self, [&] { return query(x); }, bench::answer::of_table);
  });
}
