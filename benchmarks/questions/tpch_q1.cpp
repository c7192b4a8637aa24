// TPC-H query 1: the pricing summary report.

#include "question.hpp"

using namespace std::chrono_literals;

struct line_item {
  char return_flag, line_status;
  double quantity, price, discount, tax;
  bench::date shipped;
};

struct totals {
  double quantity, price, discounted, charge, discount;
  std::int64_t count;

  static totals of(const line_item& item) {
    const double net = item.price * (1 - item.discount);
    return {item.quantity, item.price, net, net * (1 + item.tax), item.discount, 1};
  }

  totals operator+(const totals& t) const {
    return {quantity + t.quantity, price + t.price,       discounted + t.discounted,
            charge + t.charge,     discount + t.discount, count + t.count};
  }

  auto report() const {
    const auto n = static_cast<double>(count);
    return std::tuple{quantity, price, discounted, charge, quantity / n, price / n, discount / n, count};
  }
};

auto query(const std::vector<line_item>& items) {
  static constexpr bench::date last_day = 1998y / 9 / 2;
  const auto by_status = [](const line_item& item) {
    return std::pair{std::pair{item.return_flag, item.line_status}, totals::of(item)};
  };
  return items | sf::filter([](const line_item& item) { return item.shipped <= last_day; }) |
         sf::map(by_status) | sf::reduceByKey(std::plus{}) |
         sf::mapValues([](const totals& t) { return t.report(); }) | sf::sortByKey() | sf::collect;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto items = bench::read_rows<line_item>(self, "lineitem",
                                                   {"l_returnflag", "l_linestatus", "l_quantity",
                                                    "l_extendedprice", "l_discount", "l_tax", "l_shipdate"});
    bench::measure_jobs(self, [&] { return query(items); }, bench::answer::of_ordered_table);
  });
}
