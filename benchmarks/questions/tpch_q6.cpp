// TPC-H query 6: the revenue that small discounts gave away.

#include "question.hpp"

using namespace std::chrono_literals;

struct line_item {
  double quantity, price, discount;
  bench::date shipped;
};

auto query(const std::vector<line_item>& items) {
  static constexpr bench::date first_day = 1994y / 1 / 1;
  static constexpr bench::date last_day = 1994y / 12 / 31;
  const auto chosen = [](const line_item& item) {
    return item.shipped >= first_day && item.shipped <= last_day && item.discount >= 0.05 &&
           item.discount <= 0.07 && item.quantity < 24;
  };
  return items | sf::filter(chosen) |
         sf::map([](const line_item& item) { return item.price * item.discount; }) | sf::sum;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto items = bench::read_rows<line_item>(
        self, "lineitem", {"l_quantity", "l_extendedprice", "l_discount", "l_shipdate"});
    bench::measure_jobs(self, [&] { return std::array{query(items)}; }, bench::answer::of_ordered_table);
  });
}
