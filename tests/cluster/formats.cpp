// The formats that need a library of their own, saved and read by several ranks.

#include "support/datasets.hpp"
#include "support/failures.hpp"
#include "support/scratch_folder.hpp"

#include <stagefuse/json.hpp>
#include <stagefuse/parquet.hpp>

using namespace test;

namespace {

struct sale {
  BOOST_HANA_DEFINE_STRUCT(sale, (number, id), (std::string, city));

  bool operator==(const sale&) const = default;
};

std::vector<sale> some_sales() {
  std::vector<sale> sales(3000);
  for (number id = 0; sale & each : sales) {
    each = {id, "city, \"" + std::to_string(id % 7) + '"'};
    ++id;
  }
  return sales;
}

/// Saves as parts and as one file, and reads each back on the ranks and in a plain context.
void check_round_trip(const std::function<void(const sf::dataset<sale>&, const std::string&, bool)>& save,
                      const std::function<sf::dataset<sale>(const sf::context&, const std::string&)>& read,
                      const std::string& ending) {
  const scratch_folder folder;
  const sf::context ctx = make_context();
  const std::vector<sale> sales = some_sales();
  for (const bool single_file : {false, true}) {
    CAPTURE(single_file, ending);
    const std::string path = folder.path(single_file ? "sales" + ending : "parts");
    save(spread(ctx, sales, 7), path, single_file);
    CHECK((records_of(read(ctx, path)) == sales));
    CHECK((records_of(read(sf::context(), path)) == sales));
  }
}

}  // namespace

TEST_CASE("JSON lines, plain or compressed, are saved and read across ranks") {
  const auto read = [](const sf::context& ctx, const std::string& path) -> sf::dataset<sale> {
    return sf::jsonLinesFile<sale>(ctx, path, 5);
  };
  for (const auto& [packing, ending] : {std::pair{sf::compression::none, ".jsonl"},
                                        {sf::compression::gzip, ".jsonl.gz"},
                                        {sf::compression::zstd, ".jsonl.zst"}}) {
    check_round_trip(
        [chosen = packing](const sf::dataset<sale>& sales, const std::string& path, bool single_file) {
          sales | sf::saveAsJsonLinesFile(path, {.compression = chosen, .single_file = single_file});
        },
        read, ending);
  }
}

TEST_CASE("Parquet is saved and read across ranks") {
  check_round_trip(
      [](const sf::dataset<sale>& sales, const std::string& path, bool single_file) {
        sales | sf::saveAsParquetFile(path, {.single_file = single_file});
      },
      [](const sf::context& ctx, const std::string& path) -> sf::dataset<sale> {
        return sf::parquetFile<sale>(ctx, path, 5);
      },
      ".parquet");
}

TEST_CASE("a bad JSON line in the last rank's part is reported on every rank, with its number") {
  const scratch_folder folder;
  std::string text;
  for (number id = 0; id < 100; ++id)
    text += R"({"id": 1, "city": "Oslo"})"
            "\n";
  folder.write("bad.jsonl", text + "{oops}\n");
  CHECK_FAILS(sf::parse_error, "101",
              records_of(sf::jsonLinesFile<sale>(make_context(), folder.path("bad.jsonl"), 8)));
}
