// db-benchmark, group-by 4: the means of v1, v2 and v3 by id4.

#include "question.hpp"

struct row {
  std::int32_t id4;
  std::int32_t v1;
  std::int32_t v2;
  double v3;
};

struct totals {
  std::int64_t v1, v2;
  double v3;
  std::int64_t count;

  totals operator+(const totals& other) const {
    return {v1 + other.v1, v2 + other.v2, v3 + other.v3, count + other.count};
  }

  std::array<double, 3> means() const {
    const auto n = static_cast<double>(count);
    return {static_cast<double>(v1) / n, static_cast<double>(v2) / n, v3 / n};
  }
};

auto query(const std::vector<row>& x) {
  return x | sf::map([](const row& r) { return std::pair{r.id4, totals{r.v1, r.v2, r.v3, 1}}; }) |
         sf::reduceByKey(std::plus{}) | sf::mapValues(&totals::means);
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = bench::read_rows<row>(self, "x", {"id4", "v1", "v2", "v3"});
    bench::measure_collect(self, [&] { return query(x); }, bench::answer::of_table);
  });
}
