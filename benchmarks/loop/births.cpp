// Births per year, by hand.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

auto births_per_year(const std::string& folder) {
  std::map<int, std::int64_t> births;
  for (const auto& entry : std::filesystem::directory_iterator{folder}) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with("yob") || !name.ends_with(".txt")) continue;
    auto& total = births[std::stoi(name.substr(3))];
    auto file = bench::open(entry.path());
    for (std::string line; std::getline(file, line);) total += std::stoll(line.substr(line.rfind(',') + 1));
  }
  return births;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    self.measure([&] { return births_per_year(self.input_folder()); }, bench::answer::of_pairs);
  });
}
