// db-benchmark, join 3: left outer, with 10,000 rows, on an integer.

#include "h2o_joins.hpp"

auto query(const std::vector<large_row>& x, const std::vector<medium_row>& medium) {
  return x | sf::keyBy(&large_row::id2) | sf::broadcastLeftOuterJoin(medium | sf::map(medium_by_id2)) |
         sf::values;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = read_x(self);
    const auto medium = read_medium(self);
    bench::measure_collect(self, [&] { return query(x, medium); }, bench::answer::of_table);
  });
}
