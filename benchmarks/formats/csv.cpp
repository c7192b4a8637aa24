// Totals by city from a folder of CSV files. The job `quoted` adds up the lengths of a column of free text.

#include "common/program.hpp"
#include "formats/sales.hpp"

struct noted_sale {
  BOOST_HANA_DEFINE_STRUCT(noted_sale, (std::string_view, city), (double, price), (std::string_view, note));
};

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, {"scan|quoted", "INPUT_FOLDER"}, [](const bench::program& self) {
    const auto scan = [&] { return bench::totals_by_city(sf::csvFile<bench::sale>(self.input_folder())); };
    const auto quoted = [&] {
      return bench::totals_by_city(sf::csvFile<noted_sale>(self.input_folder()),
                                   [](const noted_sale& sale) { return std::ssize(sale.note); });
    };
    self.measure([&] { return self.argument(0) == "quoted" ? quoted() : scan(); }, bench::answer::of_totals);
  });
}
