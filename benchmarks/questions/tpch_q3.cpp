// TPC-H query 3: the ten unshipped orders of most value.

#include "question.hpp"

using namespace std::chrono_literals;

struct customer {
  std::int32_t key;
  std::string segment;
};

struct order {
  std::int32_t key, customer_key;
  bench::date placed;
  std::int32_t priority;
};

struct line_item {
  std::int32_t order_key;
  double price, discount;
  bench::date shipped;
};

auto query(const std::vector<customer>& customers, const std::vector<order>& orders,
           const std::vector<line_item>& items) {
  static constexpr bench::date day = 1995y / 3 / 15;
  const auto builders = customers | sf::filter([](const customer& c) { return c.segment == "BUILDING"; }) |
                        sf::map([](const customer& c) { return std::pair{c.key, true}; });
  const auto open_orders = orders | sf::filter([](const order& o) { return o.placed < day; }) |
                           sf::keyBy(&order::customer_key) | sf::broadcastJoin(builders) | sf::values |
                           sf::keys | sf::keyBy(&order::key);

  const auto revenue_by_order_key = [](const line_item& item) {
    return std::pair{item.order_key, item.price * (1 - item.discount)};
  };
  const auto by_order = [](double revenue, const order& o) {
    return std::pair{std::tuple{o.key, o.placed, o.priority}, revenue};
  };
  const auto richest_then_oldest = [](const auto& a, const auto& b) {
    return std::pair{-a.second, std::get<1>(a.first)} < std::pair{-b.second, std::get<1>(b.first)};
  };
  return items | sf::filter([](const line_item& item) { return item.shipped > day; }) |
         sf::map(revenue_by_order_key) | sf::broadcastJoin(open_orders) | sf::values | sf::map(by_order) |
         sf::reduceByKey(std::plus{}) | sf::takeOrdered(10, richest_then_oldest);
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto customers = bench::read_rows<customer>(self, "customer", {"c_custkey", "c_mktsegment"});
    const auto orders =
        bench::read_rows<order>(self, "orders", {"o_orderkey", "o_custkey", "o_orderdate", "o_shippriority"});
    const auto items = bench::read_rows<line_item>(
        self, "lineitem", {"l_orderkey", "l_extendedprice", "l_discount", "l_shipdate"});
    bench::measure_jobs(
        self, [&] { return query(customers, orders, items); }, bench::answer::of_ordered_table);
  });
}
