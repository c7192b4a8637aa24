// Users' functions and types, where a conversion or a default of ours could silently overrule them.

#include "support/contexts.hpp"
#include "support/failures.hpp"

#include <boost/hana/adapt_struct.hpp>

#include <map>
#include <ranges>

namespace {

using number = std::int64_t;

struct tagged {
  int id;
  int tag;

  bool operator==(const tagged& other) const { return id == other.id; }
};

struct ranked {
  int id;
  int rank;

  bool operator>(const ranked& other) const { return rank > other.rank; }
};

struct running_total {
  void add(number amount) { total += amount; }
  void merge(const running_total& other) { total += other.total; }

  number total = 0;
};

struct label {
  explicit label(std::string_view words) : text(words) {}

  std::string_view text;
};

}  // namespace

BOOST_HANA_ADAPT_STRUCT(label, text);

template <>
struct std::hash<tagged> {
  std::size_t operator()(const tagged& key) const { return static_cast<std::size_t>(key.id); }
};

static_assert(!sf::detail::self_contained<label>);

TEST_CASE("a reducer's result that overflows inside a pair is an error") {
  const auto add = [](auto so_far, number next) { return std::pair{so_far.first + next, so_far.second + 1}; };
  const auto merge = [](auto a, auto b) { return std::pair{number{a.first} + b.first, a.second + b.second}; };
  const auto total = [&](number end) {
    return sf::range(test::make_context(), 0, end) | sf::aggregate(std::pair{0, 0}, add, merge);
  };
  CHECK(total(100) == std::pair{4950, 100});
  CHECK_FAILS(sf::error, "does not fit its 32-bit value", total(100'000));
}

TEST_CASE("member functions are reducers, and fold gives its function two values of one type") {
  const auto numbers = sf::range(test::make_context(), 0, 10);
  CHECK((numbers | sf::aggregate(running_total{}, &running_total::add, &running_total::merge)).total == 45);
  const auto larger = [](auto a, auto b) { return std::max(a, b); };
  CHECK((std::vector{3, 8, 5} | sf::fold(number{0}, larger)) == 8);
}

TEST_CASE("a view into a record that came from a literal or a map stays valid") {
  const std::string sentence = "long enough to be held on the heap";
  const auto tail = [](const std::string& text) { return std::string_view(text).substr(5); };
  CHECK((sf::parallelize({"long enough to be held on the heap"}) | sf::map(tail) | sf::first) ==
        sentence.substr(5));

  const std::map<std::string, int> table{{sentence, 1}};
  const auto key = [](const std::pair<std::string, int>& entry) { return std::string_view(entry.first); };
  CHECK((table | sf::map(key) | sf::first) == sentence);
}

TEST_CASE("std::greater uses a key's own operator>") {
  CHECK((std::vector<ranked>{{9, 1}, {1, 9}} | sf::takeOrdered(1, std::greater{})).at(0).rank == 9);
}

TEST_CASE("a sort gives no partitioner where keys that are equal may sort apart") {
  const auto keyed = [](number n) {
    return std::pair{tagged{static_cast<int>(n % 2), static_cast<int>(n)}, 1};
  };
  const auto sorted = sf::range(test::make_context(), 0, 100) | sf::map(keyed) | sf::sortByKey(4);
  CHECK_FALSE(sorted | sf::hasPartitioner);
  CHECK((sorted | sf::countByKey).size() == 2);
}

TEST_CASE("an endless view stays endless through views::keys") {
  const auto doubled = std::views::iota(0) | std::views::transform([](int n) { return std::pair{2 * n, n}; });
  CHECK((doubled | std::views::keys | sf::take(2)) == std::vector{0, 2});
}
