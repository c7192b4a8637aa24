#pragma once

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace births {

namespace sf = stagefuse;

using totals = std::vector<std::pair<int, std::int64_t>>;

/// The year in a path such as "names/yob1880.txt".
inline int year_of(const std::filesystem::path& path) {
  constexpr std::string_view prefix = "yob";
  const auto year = sf::try_parse<int>(path.stem().string().substr(prefix.size()));
  if (!year) throw std::runtime_error{path.string() + " has no year in its name"};
  return *year;
}

/// Each year with its number of births, from the `name,sex,births` lines of the folder's yob*.txt files.
inline totals per_year(sf::context& ctx, const std::string& folder) {
  const auto dated_file = [](std::string_view path, std::string_view text) {
    return std::pair{year_of(path), text};
  };
  const auto dated_lines = [](int year, std::string_view text) {
    return sf::lines(text) |
           std::views::transform([year](std::string_view line) { return std::pair{year, line}; });
  };
  const auto dated_births = [](int year, std::string_view line) {
    const auto [name, sex, births] = sf::fields<3>(line, ',');
    return std::pair{year, sf::parse<std::int64_t>(births)};
  };

  return sf::wholeTextFiles(ctx, folder + "/yob*.txt", 40)  //
         | sf::map(dated_file)                              //
         | sf::flatMap(dated_lines)                         //
         | sf::map(dated_births)                            //
         | sf::reduceByKey(std::plus{})                     //
         | sf::collect;
}

}  // namespace births
