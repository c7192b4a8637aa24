#include <stagefuse/json.hpp>
#include <stagefuse/stagefuse.hpp>

#include <iostream>

namespace sf = stagefuse;

struct item {
  BOOST_HANA_DEFINE_STRUCT(item, (std::string, name), (double, price));
};
struct order {
  BOOST_HANA_DEFINE_STRUCT(order, (std::int64_t, id), (std::chrono::sys_seconds, placed),
                           (std::optional<std::string>, coupon), (std::vector<item>, items));
};

int main() {
  const auto complain = [](const sf::bad_row& row) {
    std::cout << row.line << ':' << row.column << ": " << row.reason << '\n';
  };
  const auto orders = sf::jsonLinesFile<order>("orders.jsonl", {.on_bad_row = complain});
  const double takings = orders | sf::flatMap(&order::items) | sf::map(&item::price) | sf::sum;
  std::cout << takings << '\n';
}
