// TPC-H query 5: revenue from local suppliers, for each nation of Asia.

#include "question.hpp"

using namespace std::chrono_literals;

struct region {
  std::int32_t key;
  std::string name;
};

struct nation {
  std::int32_t key, region_key;
  std::string name;
};

/// A customer or a supplier.
struct party {
  std::int32_t key, nation_key;
};

struct order {
  std::int32_t key, customer_key;
  bench::date placed;
};

struct line_item {
  std::int32_t order_key, supplier_key;
  double price, discount;
};

struct tables {
  std::vector<region> regions;
  std::vector<nation> nations;
  std::vector<party> suppliers, customers;
  std::vector<order> orders;
  std::vector<line_item> items;
};

auto query(const tables& all) {
  static constexpr bench::date first_day = 1994y / 1 / 1;
  static constexpr bench::date last_day = 1994y / 12 / 31;
  const auto asia =
      all.regions | sf::filter([](const region& r) { return r.name == "ASIA"; }) | sf::keyBy(&region::key);
  const auto nation_names = all.nations | sf::keyBy(&nation::region_key) | sf::broadcastJoin(asia) |
                            sf::values | sf::keys |
                            sf::map([](const nation& n) { return std::pair{n.key, n.name}; });
  const auto nation_of_customer = all.customers | sf::keyBy(&party::nation_key) |
                                  sf::broadcastJoin(nation_names) | sf::values | sf::keys |
                                  sf::map([](const party& c) { return std::pair{c.key, c.nation_key}; });
  const auto nation_of_order =
      all.orders | sf::filter([](const order& o) { return o.placed >= first_day && o.placed <= last_day; }) |
      sf::map([](const order& o) { return std::pair{o.customer_key, o.key}; }) |
      sf::broadcastJoin(nation_of_customer) | sf::values;
  const auto local_suppliers = all.suppliers | sf::map([](const party& s) {
                                 return std::pair{std::pair{s.key, s.nation_key}, s.nation_key};
                               });

  const auto by_supplier_and_nation = [](const line_item& item, std::int32_t nation_key) {
    return std::pair{std::pair{item.supplier_key, nation_key}, item.price * (1 - item.discount)};
  };
  const auto swapped = sf::values | sf::map([](const auto& a, const auto& b) { return std::pair{b, a}; });
  return all.items | sf::keyBy(&line_item::order_key) | sf::broadcastJoin(nation_of_order) | sf::values |
         sf::map(by_supplier_and_nation) | sf::broadcastJoin(local_suppliers) | swapped |
         sf::reduceByKey(std::plus{}) | sf::broadcastJoin(nation_names) | swapped |
         sf::sortBy([](const std::string&, double revenue) { return revenue; }, std::greater{}) | sf::collect;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const tables all{
        bench::read_rows<region>(self, "region", {"r_regionkey", "r_name"}),
        bench::read_rows<nation>(self, "nation", {"n_nationkey", "n_regionkey", "n_name"}),
        bench::read_rows<party>(self, "supplier", {"s_suppkey", "s_nationkey"}),
        bench::read_rows<party>(self, "customer", {"c_custkey", "c_nationkey"}),
        bench::read_rows<order>(self, "orders", {"o_orderkey", "o_custkey", "o_orderdate"}),
        bench::read_rows<line_item>(self, "lineitem",
                                    {"l_orderkey", "l_suppkey", "l_extendedprice", "l_discount"}),
    };
    bench::measure_jobs(self, [&] { return query(all); }, bench::answer::of_ordered_table);
  });
}
