// Pairs travel as references to their parts, and blocks are lent, but only where nobody can tell.

#include "support/datasets.hpp"

#include <atomic>
#include <string>

using namespace test;

namespace {

std::atomic<number> copies = 0;

struct counted {
  explicit counted(number n) : id(n) {}
  counted(const counted& other) : id(other.id) { ++copies; }
  counted(counted&&) noexcept = default;
  counted& operator=(const counted&) = delete;
  counted& operator=(counted&&) = delete;
  ~counted() = default;

  number id;
};

struct explicitly_copied {
  explicitly_copied() = default;
  explicit explicitly_copied(const explicitly_copied&) = default;
  explicitly_copied(explicitly_copied&&) = default;
  explicitly_copied& operator=(const explicitly_copied&) = delete;
  explicitly_copied& operator=(explicitly_copied&&) = delete;
  ~explicitly_copied() = default;
};

constexpr std::identity itself;

using shorts = std::pair<short, short>;

strings long_names() {
  strings names;
  for (int i = 0; i < 50; ++i) names.push_back("too long for a short string " + std::to_string(i % 10));
  return names;
}

}  // namespace

template <>
struct sf::serializer<shorts> {
  static void write(auto& out, const auto& both) { out.write_bytes(&both, sizeof(shorts)); }
  static shorts read(sf::byte_reader& in) { return {in.read<short>(), in.read<short>()}; }
};

TEST_CASE("keyBy and broadcastJoin copy a borrowed row only into the result", "[one_process]") {
  std::vector<counted> rows;
  rows.reserve(100);
  for (number id = 0; id < 100; ++id) rows.emplace_back(id);
  const auto keyed = sf::parallelize(make_context(), std::span(rows)) | sf::keyBy(&counted::id);
  copies = 0;
  const auto joined =
      keyed | sf::broadcastJoin(entries{{3, 30}, {7, 70}, {7, 71}}) | sf::values | sf::collect;
  REQUIRE(joined.size() == 3);
  CHECK(joined[2].first.id == 7);
  CHECK(joined[2].second == 71);
  CHECK(copies == 3);
  CHECK((keyed | sf::keys | sf::sum) == 4950);
  CHECK(copies == 3);
}

TEST_CASE("a function may move from what it is given, and the input stays whole") {
  const strings names = long_names();
  const auto input = sf::parallelize(make_context(), std::span(names), 3);
  const auto steal = [](std::string&& name) { return std::move(name); };
  const auto steal_both = [](std::pair<std::string, std::string>&& both) {
    return std::move(both.first) + std::move(both.second);
  };
  const auto steal_all = [](auto&& records) {
    strings taken;
    for (std::string& name : records) taken.push_back(std::move(name));
    return taken;
  };

  CHECK(records_of(input | sf::keyBy(itself) | sf::keys | sf::map(steal)) == names);
  CHECK(records_of(input | sf::keyBy(itself) | sf::values | sf::map(steal)) == names);
  CHECK(records_of(input | sf::keyBy(itself) | sf::map(steal_both)).back() == names.back() + names.back());
  CHECK(records_of(input | sf::mapPartitions(steal_all)) == names);
  CHECK(records_of(input | sf::cache) == names);
  CHECK((input | sf::take(50)) == names);
  CHECK(names == long_names());
}

TEST_CASE("a key that points into its record outlives the record's move") {
  const strings names = long_names();
  const auto fresh = spread(make_context(), names, 3) | sf::map([](const std::string& name) { return name; });
  for (const auto& [key, value] : fresh | sf::keyBy(itself) | sf::values | sf::keyBy(itself) | sf::collect) {
    CHECK(key == value);
    CHECK(key.starts_with("too long"));
  }
}

TEST_CASE("nested pairs in parts are shuffled as the pairs that they stand for") {
  using row = std::pair<std::pair<std::string, std::string>, std::string>;
  const strings names = long_names();
  const auto keyed =
      spread(make_context(), names, 3) | sf::keyBy([](const std::string& name) { return name.back(); });
  const std::vector<std::pair<char, std::string>> other{{'4', "four"}, {'2', "two"}};
  std::vector<row> expected(5, {{names[2], "two"}, "two"});
  expected.insert(expected.end(), 5, {{names[4], "four"}, "four"});
  const auto joined = keyed | sf::broadcastJoin(other) | sf::broadcastJoin(other);
  CHECK((records_of(joined | sf::sortByKey() | sf::values) == expected));
  CHECK((records_of(joined | sf::values | sf::partitionBy(2) | sf::sortByKey()) == expected));
}

TEST_CASE("a pair is built where its parts would not do") {
  const std::vector<shorts> left{{1, 7}};
  const std::vector<shorts> right{{1, 9}};
  CHECK(records_of(spread(make_context(), left, 1) | sf::broadcastJoin(right) | sf::partitionBy(3) |
                   sf::values) == std::vector<shorts>{{7, 9}});
  const std::vector<explicitly_copied> three(3);
  CHECK((sf::parallelize(make_context(), std::span(three)) | sf::zipWithUniqueId | sf::count) == 3);
}
