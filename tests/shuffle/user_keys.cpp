#include "support/key_checks.hpp"

#include <atomic>
#include <cctype>
#include <cstring>
#include <list>

using namespace test;

namespace {

enum class colour : std::int8_t { red = -1, green, blue };

/// No operators at all, and padding between its members.
struct plain {
  colour shade;
  double weight;
  bool flag;
};

/// Its own equality, hash and order, which all ignore case; and its own serializer.
class caseless {
 public:
  explicit caseless(std::string text) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }

  std::string folded() const {
    std::string lower = text_;
    for (char& letter : lower) letter = static_cast<char>(std::tolower(letter));
    return lower;
  }

  bool operator==(const caseless& other) const { return folded() == other.folded(); }
  bool operator<(const caseless& other) const { return folded() < other.folded(); }

 private:
  std::string text_;
};

/// No serializer, and a hash under which all keys collide.
class opaque {
 public:
  explicit opaque(int value) : values_{value} {}

  bool operator==(const opaque&) const = default;
  bool operator<(const opaque& other) const { return values_ < other.values_; }

 private:
  std::list<int> values_;
};

std::atomic<int> caseless_reads = 0;

}  // namespace

template <>
struct std::hash<caseless> {
  std::size_t operator()(const caseless& key) const { return std::hash<std::string>{}(key.folded()); }
};

template <>
struct std::hash<opaque> {
  std::size_t operator()(const opaque&) const { return 0; }
};

template <>
struct stagefuse::serializer<caseless> {
  static void write(auto& out, const caseless& key) { out.write(key.text()); }
  static caseless read(byte_reader& in) {
    ++caseless_reads;
    return caseless(in.read<std::string>());
  }
};

TEST_CASE("a plain struct is a key by its members, whatever its padding holds") {
  const auto padded = [](int padding, colour shade, double weight, bool flag) {
    plain key;
    std::memset(&key, padding, sizeof key);
    key.shade = shade;
    key.weight = weight;
    key.flag = flag;
    return key;
  };
  check_key_spellings<plain>({{padded(0, colour::red, 9, true), padded(0xff, colour::red, 9, true)},
                              {padded(1, colour::green, 0.0, false), padded(2, colour::green, -0.0, false)},
                              {padded(0, colour::green, 0, true)},
                              {padded(0, colour::blue, -9, false)}},
                             [](const plain& a, const plain& b) {
                               return a.shade == b.shade && a.weight == b.weight && a.flag == b.flag;
                             });
}

TEST_CASE("a type's own equality, hash, order and serializer rule") {
  check_key_spellings<caseless>(
      {{caseless("a"), caseless("A")}, {caseless("Bb"), caseless("bB")}, {caseless("c")}},
      [](const caseless& a, const caseless& b) { return a.text() == b.text(); });
  CHECK(over_all_ranks(caseless_reads) > 0);
}

// Ranks refuse such a type.
TEST_CASE("a type with no serializer and a useless hash is still a key", "[one_process]") {
  std::vector<opaque> keys;
  keys.reserve(40);
  for (int i = 0; i < 40; ++i) keys.emplace_back(i);
  check_keys(keys);
}

namespace {

std::atomic<number> comparisons = 0;

struct counted_key {
  number value;

  bool operator==(const counted_key& other) const {
    ++comparisons;
    return value == other.value;
  }
};

}  // namespace

template <>
struct std::hash<counted_key> : stagefuse::memberwise_hash {};

TEST_CASE("pouring one table's output into another takes a few comparisons a key, at any size") {
  const auto key_of = [](number n) { return counted_key{n / 2 * 64}; };
  for (const number keys : {11'000, 44'000, 176'000}) {
    comparisons = 0;
    const sf::dataset<counted_key> input = sf::range(make_context(), 0, 2 * keys, 1, 2) | sf::map(key_of);
    const sf::dataset<counted_key> once = input | sf::distinct(2);
    CHECK((once | sf::distinct(1) | sf::count) == keys);
    CHECK(over_all_ranks(comparisons) >= keys);
    CHECK(over_all_ranks(comparisons) <
          keys * 3 * 2);  // a key enters a combining table three times, and may be probed twice
  }
}
