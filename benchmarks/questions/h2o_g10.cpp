// db-benchmark, group-by 10: the sum of v3 and the count by all six ids, which nearly no two rows share.

#include "question.hpp"

struct row {
  bench::category id1;
  bench::category id2;
  bench::category id3;
  std::int32_t id4;
  std::int32_t id5;
  std::int32_t id6;
  double v3;
};

struct totals {
  double v3;
  std::int64_t count;

  totals operator+(const totals& other) const { return {v3 + other.v3, count + other.count}; }
};

auto query(const std::vector<row>& x) {
  const auto by_ids = [](const row& r) {
    return std::pair{
        std::tuple{bench::view(r.id1), bench::view(r.id2), bench::view(r.id3), r.id4, r.id5, r.id6},
        totals{r.v3, 1}};
  };
  return x | sf::map(by_ids) | sf::reduceByKey(std::plus{});
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = bench::read_rows<row>(self, "x", {"id1", "id2", "id3", "id4", "id5", "id6", "v3"});
    bench::measure_collect(self, [&] { return query(x); }, bench::answer::of_table);
  });
}
