// db-benchmark, group-by 6: the median and standard deviation of v3 by id4 and id5.

#include "question.hpp"

#include <numeric>

struct row {
  std::int32_t id4;
  std::int32_t id5;
  double v3;
};

double median(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle : (*std::max_element(values.begin(), middle) + *middle) / 2;
}

double deviation(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / (count - 1));
}

auto query(const std::vector<row>& x) {
  return x | sf::map([](const row& r) { return std::pair{std::pair{r.id4, r.id5}, r.v3}; }) |
         sf::groupByKey() | sf::mapValues([](std::vector<double> values) {
           return std::pair{median(values), deviation(values)};
         });
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto x = bench::read_rows<row>(self, "x", {"id4", "id5", "v3"});
    bench::measure_collect(self, [&] { return query(x); }, bench::answer::of_table);
  });
}
