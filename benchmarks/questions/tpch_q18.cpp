// TPC-H query 18: the customers who placed the largest orders.

#include "question.hpp"

struct customer {
  std::int32_t key;
  std::string name;
};

struct order {
  std::int32_t key, customer_key;
  bench::date placed;
  double price;
};

struct line_item {
  std::int32_t order_key;
  double quantity;
};

struct large_order {
  std::string customer_name;
  std::int32_t customer_key, key;
  bench::date placed;
  double price, quantity;
};

auto query(const std::vector<customer>& customers, const std::vector<order>& orders,
           const std::vector<line_item>& items) {
  const auto quantities =
      items | sf::map([](const line_item& item) { return std::pair{item.order_key, item.quantity}; }) |
      sf::reduceByKey(std::plus{}) | sf::filter([](std::int32_t, double quantity) { return quantity > 300; });
  const auto by_customer = orders | sf::keyBy(&order::key) | sf::broadcastJoin(quantities) | sf::values |
                           sf::keyBy([](const order& o, double) { return o.customer_key; });

  const auto report = [](const customer& c, const std::pair<order, double>& found) {
    const auto& [o, quantity] = found;
    return large_order{c.name, c.key, o.key, o.placed, o.price, quantity};
  };
  const auto dearest_then_oldest = [](const large_order& a, const large_order& b) {
    return std::pair{-a.price, a.placed} < std::pair{-b.price, b.placed};
  };
  return customers | sf::keyBy(&customer::key) | sf::broadcastJoin(by_customer) | sf::values |
         sf::map(report) | sf::takeOrdered(100, dearest_then_oldest);
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto customers = bench::read_rows<customer>(self, "customer", {"c_custkey", "c_name"});
    const auto orders =
        bench::read_rows<order>(self, "orders", {"o_orderkey", "o_custkey", "o_orderdate", "o_totalprice"});
    const auto items = bench::read_rows<line_item>(self, "lineitem", {"l_orderkey", "l_quantity"});
    bench::measure_jobs(
        self, [&] { return query(customers, orders, items); }, bench::answer::of_ordered_table);
  });
}
