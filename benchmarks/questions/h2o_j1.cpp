// db-benchmark, join 1: inner, with 10 rows, on an integer.

#include "h2o_joins.hpp"

struct small_row {
  std::int32_t id1;
  bench::category id4;
  double v2;
};

auto query(const std::vector<large_row>& x, const std::vector<small_row>& small) {
  const auto by_id1 = [](const small_row& r) { return std::pair{r.id1, std::tuple{r.id4, r.v2}}; };
  return x | sf::keyBy(&large_row::id1) | sf::broadcastJoin(small | sf::map(by_id1)) | sf::values;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = read_x(self);
    const auto small = bench::read_rows<small_row>(self, "small", {"id1", "id4", "v2"});
    bench::measure_collect(self, [&] { return query(x, small); }, bench::answer::of_table);
  });
}
