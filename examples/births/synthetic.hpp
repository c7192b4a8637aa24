#pragma once

// Stand-ins for the Social Security Administration's files: the same shape and size, and invented numbers.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace births {

inline constexpr int first_synthetic_year = 1880;
inline constexpr int last_synthetic_year = 2014;

/// A different pronounceable name for each number.
inline std::string invented_name(std::size_t number) {
  constexpr std::string_view consonants = "bdfgjklmnprstvz";
  constexpr std::string_view vowels = "aeiou";
  std::string name;
  do {
    name += consonants[number % consonants.size()];
    number /= consonants.size();
    name += vowels[number % vowels.size()];
    number /= vowels.size();
  } while (number > 0);
  name.front() = static_cast<char>(name.front() - 'a' + 'A');
  return name;
}

inline void write_synthetic_year(const std::filesystem::path& folder, int year) {
  // Both the names in use and the births grow over the years, the births in waves.
  const double age = year - first_synthetic_year;
  const auto names = static_cast<int>(1000 + 90 * age);
  const double most_popular = (10'000 + 1300 * age) * (1 + 0.2 * std::sin(age / 5));
  constexpr int fewest_published = 5;
  constexpr std::size_t three_syllables = 10'000;

  const auto path = folder / ("yob" + std::to_string(year) + ".txt");
  std::ofstream file{path, std::ios::binary};
  for (const char sex : {'F', 'M'}) {
    for (int rank = 1; rank <= names; ++rank) {
      const int births = std::max(static_cast<int>(most_popular / rank), fewest_published);
      file << invented_name(static_cast<std::size_t>(rank) + three_syllables) << ',' << sex << ',' << births
           << "\r\n";
    }
  }
  file.close();
  if (!file) throw std::runtime_error{"cannot write " + path.string()};
}

inline void write_synthetic_files(const std::filesystem::path& folder) {
  for (int year = first_synthetic_year; year <= last_synthetic_year; ++year)
    write_synthetic_year(folder, year);
}

}  // namespace births
