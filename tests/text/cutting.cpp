#include "support/failures.hpp"
#include "support/model.hpp"

#include <stagefuse/text/lines.hpp>
#include <stagefuse/text/split.hpp>
#include <stagefuse/text/tokens.hpp>

#include <ranges>
#include <sstream>

namespace sf = stagefuse;
using namespace std::literals;
using namespace test;

namespace {

strings copied(const auto& pieces) {
  strings result;
  for (const std::string_view piece : pieces) result.emplace_back(piece);
  return result;
}

strings tokens_in(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

strings pieces_in(const std::string& text, std::string_view separator) {
  strings pieces;
  std::size_t start = 0;
  for (std::size_t stop = text.find(separator); stop != std::string::npos;
       stop = text.find(separator, start)) {
    pieces.push_back(text.substr(start, stop - start));
    start = stop + separator.size();
  }
  pieces.push_back(text.substr(start));
  return pieces;
}

/// Texts of every length across three scanning windows, with dense and with sparse delimiters. Each view has
/// an allocation of its exact size, so that a sanitizer sees any read outside it.
void for_random_texts(const std::string& alphabet,
                      const std::function<void(std::string_view, const std::string&)>& check) {
  dice random(1);
  for (number size = 0; size <= 200; ++size) {
    for (const std::size_t filler : {0U, 1U, 10U, 300U}) {
      const std::string text = random_text(random, size, alphabet + std::string(filler, 'x'));
      const std::vector<char> exact(text.begin(), text.end());
      CAPTURE(text);
      check({exact.data(), exact.size()}, text);
    }
  }
}

template <class Text>
concept has_fields = requires { sf::fields<2>(std::declval<Text>(), ','); };

}  // namespace

static_assert(std::ranges::forward_range<decltype(sf::tokens(""sv))>);
static_assert(std::ranges::view<decltype(sf::split(""sv, ','))>);
static_assert(has_fields<std::string&> && has_fields<std::string_view> && !has_fields<std::string>);

TEST_CASE("a line ends with LF, CRLF or CR, and the last needs no ending") {
  CHECK(copied(sf::lines("a\r\nbb\n\rc")) == strings{"a", "bb", "", "c"});
  CHECK(copied(sf::lines("")).empty());
  CHECK(copied(sf::lines("\n")) == strings{""});
  for_random_texts("\r\n\0\x8a"s, [](std::string_view view, const std::string& text) {
    REQUIRE(copied(sf::lines(view)) == lines_in(text));
  });
}

TEST_CASE("lines drops a byte-order mark only at the start") {
  CHECK(copied(sf::lines("\xEF\xBB\xBFx\n\xEF\xBB\xBFy")) == strings{"x", "\xEF\xBB\xBFy"});
}

TEST_CASE("tokens are the runs of bytes between ASCII white space") {
  for_random_texts(" \t\n\v\f\r\b\x0e\0\x85\xa0\x89"s, [](std::string_view view, const std::string& text) {
    REQUIRE(copied(sf::tokens(view)) == tokens_in(text));
  });
}

TEST_CASE("split keeps empty pieces, whatever the separator") {
  for_random_texts(",,;\0\xff"s, [](std::string_view view, const std::string& text) {
    for (const char separator : {',', '\0', '\xff'})
      REQUIRE(copied(sf::split(view, separator)) == pieces_in(text, {&separator, 1}));
    for (const std::string_view separator : {","sv, ",,"sv, ",;,"sv, "xx,"sv})
      REQUIRE(copied(sf::split(view, separator)) == pieces_in(text, separator));
  });
}

TEST_CASE("split refuses an empty separator") {
  CHECK_FAILS(sf::error, "split: the separator is empty", sf::split("abc", ""));
}

TEST_CASE("a text range owns a temporary string, also after it is moved") {
  auto words = sf::tokens("a b"s);
  const auto moved = std::move(words);
  words = sf::tokens("c d"s);
  const auto pieces = sf::split("too long for a short string--y"s, "--"s);
  CHECK(copied(moved) == strings{"a", "b"});
  CHECK(copied(pieces) == strings{"too long for a short string", "y"});
}

TEST_CASE("fields gives the first pieces, ignores the rest and throws on too few") {
  CHECK(copied(sf::fields<3>("a,,c", ',')) == strings{"a", "", "c"});
  CHECK(copied(sf::fields<2>("a::b::c", "::")) == strings{"a", "b"});
  CHECK(copied(sf::fields<1>("", ',')) == strings{""});
  CHECK_FAILS(sf::parse_error, "expected 3 fields but found 2 in \"a,b\"", sf::fields<3>("a,b", ','));
}
