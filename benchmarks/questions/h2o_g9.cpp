// db-benchmark, group-by 9: the squared correlation of v1 and v2 by id2 and id4.

#include "question.hpp"

struct row {
  bench::category id2;
  std::int32_t id4;
  std::int32_t v1;
  std::int32_t v2;
};

struct moments {
  double n, x, y, xx, yy, xy;

  static moments of(double v1, double v2) { return {1, v1, v2, v1 * v1, v2 * v2, v1 * v2}; }

  moments operator+(const moments& m) const {
    return {n + m.n, x + m.x, y + m.y, xx + m.xx, yy + m.yy, xy + m.xy};
  }

  double r_squared() const { return std::pow(n * xy - x * y, 2) / ((n * xx - x * x) * (n * yy - y * y)); }
};

auto query(const std::vector<row>& x) {
  return x | sf::map([](const row& r) {
           return std::pair{std::pair{bench::view(r.id2), r.id4}, moments::of(r.v1, r.v2)};
         }) |
         sf::reduceByKey(std::plus{}) | sf::mapValues(&moments::r_squared);
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = bench::read_rows<row>(self, "x", {"id2", "id4", "v1", "v2"});
    bench::measure_collect(self, [&] { return query(x); }, bench::answer::of_table);
  });
}
