#include "support/key_checks.hpp"

#include <bit>
#include <chrono>
#include <limits>
#include <set>

using namespace std::literals;
using namespace test;

TEST_CASE("floats are keys, where the zeros are one and the NaNs are one that sorts last") {
  using limits = std::numeric_limits<double>;
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  const std::vector nans{limits::quiet_NaN(), -limits::quiet_NaN(),
                         std::bit_cast<double>(bits(limits::quiet_NaN()) + 5)};
  check_key_spellings<double>({{-limits::infinity()},
                               {-1.5},
                               {-limits::denorm_min()},
                               {0.0, -0.0},
                               {limits::denorm_min()},
                               {limits::max()},
                               {limits::infinity()},
                               nans},
                              [&](double a, double b) { return bits(a) == bits(b); });
}

TEST_CASE("strings of any length and any bytes are keys") {
  std::set<std::string> keys{""};
  for (const std::size_t size : {1U,  2U,  3U,  4U,  5U,  6U,  7U,  8U,   9U,   13U,  14U,    15U,
                                 16U, 17U, 31U, 32U, 33U, 56U, 57U, 254U, 255U, 256U, 40'000U}) {
    for (const char filler : {'\0', '\xff'}) {
      keys.insert(std::string(size, filler));
      for (const std::size_t changed : {std::size_t{0}, size / 2, size - 1})
        keys.insert(std::string(size, filler).replace(changed, 1, "\x7f"));
    }
  }
  check_keys(strings(keys.begin(), keys.end()));
}

TEST_CASE("tuples of small and large integers, strings and optionals are keys") {
  using key = std::tuple<std::int8_t, std::string, std::optional<std::uint64_t>>;
  std::vector<key> keys;
  for (const int small : {-128, 0, 127}) {
    for (const std::string& text : {""s, "\0"s, "1234567"s, "1234567\0"s, std::string(70, 'x')}) {
      keys.emplace_back(small, text, std::nullopt);
      for (const std::uint64_t large : {0ULL, 1ULL << 63, ~0ULL}) keys.emplace_back(small, text, large);
    }
  }
  check_keys(keys);
}

TEST_CASE("nested tuples of strings and narrow numbers are keys") {
  using key = std::tuple<std::string, std::pair<std::int8_t, std::string>, std::int16_t>;
  const strings texts{"", "\0"s, "fifteen letters", "sixteen letters.", std::string(300, 'x')};
  std::vector<key> keys;
  for (const std::string& outer : texts) {
    for (const int small : {-1, 1}) {
      for (const std::string& inner : texts) {
        for (const int last : {-1, 255}) keys.emplace_back(outer, std::pair(small, inner), last);
      }
    }
  }
  check_keys(keys);
}

TEST_CASE("vectors are keys, and where one element ends matters") {
  check_keys<strings>(
      {{}, {""}, strings(2, ""), strings(254, ""), strings(255, ""), strings(256, ""), {"a", "b"}, {"ab"}});
}

TEST_CASE("dates and durations are keys") {
  using namespace std::chrono;
  check_keys<std::pair<year_month_day, milliseconds>>({{year{-1} / 12 / 31, 0ms},
                                                       {1999y / 12 / 31, -1ms},
                                                       {1999y / 12 / 31, 1ms},
                                                       {2000y / 1 / 31, 0ms},
                                                       {2000y / 2 / 1, 0ms}});
}
