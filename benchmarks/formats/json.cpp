// Totals by city from JSON lines.

#include "common/program.hpp"
#include "formats/sales.hpp"

#include <stagefuse/json.hpp>

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, {"json", "INPUT_FOLDER"}, [](const bench::program& self) {
    self.measure([&] { return bench::totals_by_city(sf::jsonLinesFile<bench::sale>(self.input_folder())); },
                 bench::answer::of_totals);
  });
}
