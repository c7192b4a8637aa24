#include "support/failures.hpp"
#include "support/model.hpp"

#include <stagefuse/text/parse.hpp>

#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

namespace sf = stagefuse;

namespace {

template <class T>
bool agrees_with_from_chars(const std::string& text) {
  T expected{};
  const char* const end = text.data() + text.size();
  const auto [stop, status] = std::from_chars(text.data(), end, expected);
  const std::optional<T> found = sf::try_parse<T>(text);
  if (status != std::errc{} || stop != end) return !found;
  return found == expected && std::signbit(*found) == std::signbit(expected);
}

}  // namespace

TEST_CASE("parse reads numbers up to the limits of their type") {
  CHECK(sf::parse<int>("-12") == -12);
  CHECK(sf::parse<int>("+5") == 5);
  CHECK(sf::parse<int>("010") == 10);
  CHECK(sf::parse<std::uint8_t>("255") == 255);
  CHECK(sf::parse<std::int64_t>("-9223372036854775808") == std::numeric_limits<std::int64_t>::min());
  CHECK(sf::parse<std::uint64_t>("18446744073709551615") == std::numeric_limits<std::uint64_t>::max());
  CHECK(sf::parse<double>("1234567.891") == 1234567.891);
  CHECK(sf::parse<double>("-1.5e3") == -1500);
  CHECK(sf::parse<float>("0.1") == 0.1F);
}

TEST_CASE("try_parse gives nothing unless all of the text is a number") {
  for (const char* text : {"", "+", "-", "12x", " 1", "1 ", "+-1", "++1", "0x10", "1,5", "1e"}) {
    CAPTURE(text);
    CHECK_FALSE(sf::try_parse<int>(text).has_value());
    CHECK_FALSE(sf::try_parse<double>(text).has_value());
  }
  CHECK_FALSE(sf::try_parse<int>("1.5").has_value());
  CHECK_FALSE(sf::try_parse<unsigned>("-1").has_value());
  CHECK(sf::try_parse<int>(std::string_view("123", 2)).value_or(0) == 12);
}

TEST_CASE("a parse error quotes the text and says what was wrong") {
  CHECK_FAILS(sf::parse_error, "\"12x\" is not a valid integer", sf::parse<int>("12x"));
  CHECK_FAILS(sf::parse_error, "\"300\" is out of range", sf::parse<std::uint8_t>("300"));
  CHECK_FAILS(sf::parse_error, "\"1e999\" is out of range", sf::parse<double>("1e999"));
  CHECK_FAILS(sf::parse_error, "\"7\\x0d\"", sf::parse<int>("7\r"));
  CHECK_FAILS(sf::parse_error, "xxx\"...", sf::parse<int>(std::string(10'000, 'x')));
}

TEST_CASE("try_parse agrees with from_chars on random digits with a stray byte or two") {
  test::dice random(1);
  test::strings differing;
  for (int round = 0; round < 200'000; ++round) {
    std::string text = test::random_text(random, 1 + random.below(round % 2 == 0 ? 9 : 22), "00123456789");
    for (test::number strays = random.below(3); strays > 0; --strays) {
      text.at(static_cast<std::size_t>(random.below(std::ssize(text)))) =
          random.pick(std::string_view(".....-e/:,\0\xb5\xae", 13));
    }
    if (random.below(3) == 0) text.front() = '-';
    const bool agrees = agrees_with_from_chars<int>(text) && agrees_with_from_chars<unsigned>(text) &&
                        agrees_with_from_chars<std::int64_t>(text) &&
                        agrees_with_from_chars<std::uint64_t>(text) && agrees_with_from_chars<float>(text) &&
                        agrees_with_from_chars<double>(text);
    if (!agrees && differing.size() < 10) differing.push_back(text);
  }
  CAPTURE(differing);
  CHECK(differing.empty());
}
