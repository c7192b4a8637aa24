// Reads records in one format and saves them in another, for test_exchange.py.

#include <stagefuse/json.hpp>
#include <stagefuse/parquet.hpp>
#include <stagefuse/stagefuse.hpp>

#include <chrono>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

namespace sf = stagefuse;

namespace {

template <class T>
using maybe = std::optional<T>;

struct flat {
  BOOST_HANA_DEFINE_STRUCT(flat, (int, id), (maybe<std::string>, text), (maybe<std::int64_t>, whole),
                           (maybe<double>, number), (maybe<bool>, flag),
                           (maybe<std::chrono::year_month_day>, day),
                           (maybe<std::chrono::sys_time<std::chrono::microseconds>>, moment));
};

struct nested {
  BOOST_HANA_DEFINE_STRUCT(nested, (int, id), (maybe<flat>, one), (maybe<std::vector<maybe<flat>>>, many));
};

template <class T>
sf::dataset<T> read(const std::string& format, const std::string& path) {
  if (format == "parquet") return sf::parquetFile<T>(path);
  if (format == "json") return sf::jsonLinesFile<T>(path, {.allow_bare_nan = true});
  if constexpr (std::same_as<T, flat>) {
    if (format == "csv") return sf::csvFile<T>(path);
    if (format == "spark-csv") return sf::csvFile<T>(path, {.escape = '\\'});
  }
  throw std::invalid_argument("cannot read " + format);
}

template <class T>
void save(const sf::dataset<T>& records, const std::string& format, const std::string& path) {
  if (format == "parquet") return records | sf::saveAsParquetFile(path);
  if (format == "json") return records | sf::saveAsJsonLinesFile(path);
  if constexpr (std::same_as<T, flat>) {
    if (format == "csv") return records | sf::saveAsCsvFile(path);
  }
  throw std::invalid_argument("cannot write " + format);
}

}  // namespace

int main(int argc, char* argv[]) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 5) throw std::invalid_argument("usage: relay flat|nested FORMAT INPUT FORMAT OUTPUT");
  if (words[0] == "flat")
    save(read<flat>(words[1], words[2]), words[3], words[4]);
  else
    save(read<nested>(words[1], words[2]), words[3], words[4]);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return EXIT_FAILURE;
}
