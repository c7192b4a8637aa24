// Saves a table that is in memory as CSV. The answer comes from reading it again.

#include "common/program.hpp"
#include "formats/sales.hpp"

#include <chrono>
#include <filesystem>
#include <string>

namespace {

struct whole_sale {
  BOOST_HANA_DEFINE_STRUCT(whole_sale, (std::int64_t, id), (std::chrono::sys_days, day), (std::string, city),
                           (std::int64_t, quantity), (double, price));
};

/// Writes the files, and removes them when it goes, which is after the clock has stopped.
struct saved_sales {
  static constexpr const char* folder = "saved-sales";

  explicit saved_sales(const std::vector<whole_sale>& sales) { sales | sf::saveAsCsvFile(folder); }
  saved_sales(const saved_sales&) = delete;
  saved_sales& operator=(const saved_sales&) = delete;
  ~saved_sales() { std::filesystem::remove_all(folder); }
};

}  // namespace

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, {"write", "INPUT_FOLDER"}, [](const bench::program& self) {
    const auto sales = sf::csvFile<whole_sale>(self.input_folder()) | sf::collect;
    self.measure([&] { return saved_sales(sales); },
                 [](const saved_sales&) {
                   return bench::answer::of_totals(
                       bench::totals_by_city(sf::csvFile<whole_sale>(saved_sales::folder)));
                 });
  });
}
