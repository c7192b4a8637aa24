#include <stagefuse/parquet.hpp>
#include <stagefuse/stagefuse.hpp>

#include "../births/temporary_folder.hpp"

#include <iostream>

namespace sf = stagefuse;

struct trip {
  BOOST_HANA_DEFINE_STRUCT(trip, (std::string, driver), (std::vector<int>, zones),
                           (std::optional<double>, tip));
};
struct only_tip {
  BOOST_HANA_DEFINE_STRUCT(only_tip, (std::optional<double>, tip));
};

int main() {
  const births::temporary_folder scratch;
  const std::filesystem::path folder = scratch.path() / "trips";

  const std::vector<trip> trips{{"Ann", {4, 7}, 2.5}, {"Bo", {}, std::nullopt}, {"Cy", {1}, 1.25}};
  trips | sf::saveAsParquetFile(folder);
  const double tips = sf::parquetFile<only_tip>(folder) | sf::flatMap(&only_tip::tip) | sf::sum;
  std::cout << tips << '\n';
}
