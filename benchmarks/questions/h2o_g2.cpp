// db-benchmark, group-by 2: the sum of v1 by id1 and id2.

#include "question.hpp"

struct row {
  bench::category id1;
  bench::category id2;
  std::int32_t v1;
};

auto query(const std::vector<row>& x) {
  return x | sf::map([](const row& r) {
           return std::pair{std::pair{bench::view(r.id1), bench::view(r.id2)}, std::int64_t{r.v1}};
         }) |
         sf::reduceByKey(std::plus{});
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = bench::read_rows<row>(self, "x", {"id1", "id2", "v1"});
    bench::measure_collect(self, [&] { return query(x); }, bench::answer::of_table);
  });
}
