// Totals by city from compressed CSV files; the same from plain ones; and zlib alone, on as many threads.

#include "common/program.hpp"
#include "formats/sales.hpp"

#include <zlib.h>

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

std::int64_t inflated_bytes(const std::string& path) {
  constexpr unsigned block_bytes = 256 << 10;
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw std::runtime_error("cannot open " + path);
  gzbuffer(file.get(), block_bytes / 2);  // so that zlib inflates straight into the block
  std::vector<char> block(block_bytes);
  std::int64_t total = 0;
  while (const int got = gzread(file.get(), block.data(), block_bytes)) {
    if (got < 0) throw std::runtime_error("cannot inflate " + path);
    total += got;
  }
  return total;
}

std::int64_t inflate_all(const std::string& folder) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".gz") files.push_back(entry.path().string());
  }
  return sf::parallelize(files, std::ssize(files)) | sf::map(inflated_bytes) | sf::sum;
}

}  // namespace

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, {"whole|plain|library", "INPUT_FOLDER"}, [](const bench::program& self) {
    if (self.argument(0) == "library")
      return self.measure([&] { return inflate_all(self.input_folder()); }, bench::answer::of_number);
    const std::string files = self.input(self.argument(0) == "plain" ? "*.csv" : "*.csv.gz");
    self.measure([&] { return bench::totals_by_city(sf::csvFile<bench::sale>(files)); },
                 bench::answer::of_totals);
  });
}
