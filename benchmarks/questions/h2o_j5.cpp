// db-benchmark, join 5: inner, with as many rows, on an integer.

#include "h2o_joins.hpp"

auto query(const std::vector<large_row>& x, const std::vector<large_row>& big) {
  const auto by_id3 = [](const large_row& r) {
    return std::pair{r.id3, std::tuple{r.id1, r.id2, r.id4, r.id5, r.id6, r.value}};
  };
  return x | sf::keyBy(&large_row::id3) | sf::join(big | sf::map(by_id3)) | sf::values;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = read_x(self);
    const auto big =
        bench::read_rows<large_row>(self, "big", {"id1", "id2", "id3", "id4", "id5", "id6", "v2"});
    bench::measure_collect(self, [&] { return query(x, big); }, bench::answer::of_table);
  });
}
