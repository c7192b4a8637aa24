#include <stagefuse/stagefuse.hpp>

#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace sf = stagefuse;

struct town {
  BOOST_HANA_DEFINE_STRUCT(town, (std::string, name), (std::string, postcode), (std::optional<double>, rain));
};

int main() {
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("stagefuse-saving-" + std::to_string(std::random_device{}()));

  const std::vector<town> towns{{"Görlitz", "02826", 646.5}, {"Halle, Saale", "06108", std::nullopt}};
  towns | sf::saveAsCsvFile(folder / "towns.csv", {.single_file = true});
  towns | sf::saveForSpreadsheet(folder / "for-people.csv");
  towns | sf::saveAsObjectFile(folder / "towns", {.overwrite = true});
  sf::objectFile<town>(folder / "towns") | sf::map(&town::name) | sf::saveToStandardOutput;

  sf::textFile({folder / "towns.csv", folder / "for-people.csv"}) | sf::saveToStandardOutput;
  remove_all(folder);
}
