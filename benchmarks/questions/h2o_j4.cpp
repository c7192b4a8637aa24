// db-benchmark, join 4: inner, with 10,000 rows, on a category.

#include "h2o_joins.hpp"

auto query(const std::vector<large_row>& x, const std::vector<medium_row>& medium) {
  const auto by_id5 = [](const medium_row& r) {
    return std::pair{r.id5, std::tuple{r.id1, r.id2, r.id4, r.v2}};
  };
  return x | sf::keyBy(&large_row::id5) | sf::broadcastJoin(medium | sf::map(by_id5)) | sf::values;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = read_x(self);
    const auto medium = read_medium(self);
    bench::measure_collect(self, [&] { return query(x, medium); }, bench::answer::of_table);
  });
}
