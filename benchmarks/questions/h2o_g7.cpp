// db-benchmark, group-by 7: the greatest v1 less the least v2 by id3.

#include "question.hpp"

struct row {
  bench::category id3;
  std::int32_t v1;
  std::int32_t v2;
};

struct extremes {
  std::int32_t max_v1, min_v2;
};

auto query(const std::vector<row>& x) {
  const auto widen = [](extremes a, extremes b) {
    return extremes{std::max(a.max_v1, b.max_v1), std::min(a.min_v2, b.min_v2)};
  };
  return x | sf::map([](const row& r) { return std::pair{bench::view(r.id3), extremes{r.v1, r.v2}}; }) |
         sf::reduceByKey(widen) | sf::mapValues([](extremes e) { return e.max_v1 - e.min_v2; });
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = bench::read_rows<row>(self, "x", {"id3", "v1", "v2"});
    bench::measure_collect(self, [&] { return query(x); }, bench::answer::of_table);
  });
}
