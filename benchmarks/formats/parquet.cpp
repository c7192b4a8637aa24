// Totals by city from Parquet; the same from plain records in memory; and libparquet alone, decoding the same
// columns on as many threads.

#include "common/program.hpp"
#include "formats/sales.hpp"

#include <stagefuse/parquet.hpp>

#include <array>
#include <set>
#include <string>
#include <vector>

namespace {

template <class Reader>
std::int64_t decode_column(parquet::RowGroupReader& group, const std::string& name) {
  constexpr std::size_t batch = 1024;
  const auto column =
      std::static_pointer_cast<Reader>(group.Column(group.metadata()->schema()->ColumnIndex(name)));
  std::array<std::int16_t, batch> levels{};
  std::array<typename Reader::T, batch> values{};
  std::int64_t total = 0;
  for (std::int64_t count = 0; column->ReadBatch(batch, levels.data(), nullptr, values.data(), &count) != 0;)
    total += count;
  return total;
}

std::int64_t decode_all(const std::string& path) {
  parquet::ReaderProperties properties;
  properties.enable_buffered_stream();
  const auto file = parquet::ParquetFileReader::OpenFile(path, /*memory_map=*/false, properties);
  const int groups = file->metadata()->num_row_groups();
  const auto decode_group = [&](std::int64_t index) {
    const auto group = file->RowGroup(static_cast<int>(index));
    return decode_column<parquet::ByteArrayReader>(*group, "city") +
           decode_column<parquet::Int64Reader>(*group, "quantity") +
           decode_column<parquet::DoubleReader>(*group, "price");
  };
  return sf::range(0, groups, 1, groups) | sf::map(decode_group) | sf::sum;
}

}  // namespace

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, {"whole|plain|library", "INPUT_FOLDER"}, [](const bench::program& self) {
    const std::string path = self.input("sales.parquet");
    const auto rows = sf::parquetFile<bench::sale>(path);
    if (self.argument(0) == "library")
      return self.measure([&] { return decode_all(path); }, bench::answer::of_number);
    if (self.argument(0) == "whole")
      return self.measure([&] { return bench::totals_by_city(rows); }, bench::answer::of_totals);

    std::set<std::string> cities;
    std::vector<bench::sale> sales;
    rows | sf::coalesce(1) | sf::foreach ([&](const bench::sale& sale) {
      sales.push_back({*cities.insert(std::string(sale.city)).first, sale.quantity, sale.price});
    });
    self.measure([&] { return bench::totals_by_city(sales); }, bench::answer::of_totals);
  });
}
