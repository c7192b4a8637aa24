#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <memory>
#include <optional>

using namespace test;

namespace {

/// Every join's rows in one form: the key, then both values, where -1 is a missing one.
using row = std::array<number, 3>;
using rows = std::vector<row>;

template <class Joined>
rows rows_of(const Joined& joined) {
  rows result;
  for (const auto& [key, both] : joined | sf::collect)
    result.push_back({key, std::optional(both.first).value_or(-1), std::optional(both.second).value_or(-1)});
  return result;
}

rows by_key(rows all) {
  std::stable_sort(all.begin(), all.end(), [](const row& a, const row& b) { return a[0] < b[0]; });
  return all;
}

numbers values_of(number key, const entries& side) {
  numbers values;
  for (const entry& each : side) {
    if (each.first == key) values.push_back(each.second);
  }
  return values;
}

rows nested_loops(const entries& left, const entries& right, bool keep_left, bool keep_right) {
  rows result;
  for (const auto& [key, value] : left) {
    const numbers partners = values_of(key, right);
    for (const number partner : partners) result.push_back({key, value, partner});
    if (partners.empty() && keep_left) result.push_back({key, value, -1});
  }
  for (const auto& [key, value] : right) {
    if (keep_right && values_of(key, left).empty()) result.push_back({key, -1, value});
  }
  return result;
}

/// Sides with repeats and unmatched keys, with either or both empty, and with one key that fills many blocks.
const std::vector<std::pair<entries, entries>>& sides() {
  static const std::vector<std::pair<entries, entries>> all{
      {random_entries(200, 150, 1), random_entries(150, 150, 2)},
      {{}, random_entries(2000, 1, 3)},
      {random_entries(20, 5, 4), {}},
      {{}, {}},
      {random_entries(3, 1, 5), random_entries(1500, 2, 6)}};
  return all;
}

}  // namespace

TEST_CASE("the four joins match nested loops, in the order of both sides within a key") {
  for (const auto& [left_records, right_records] : sides()) {
    const auto model = [&](bool keep_left, bool keep_right) {
      return by_key(nested_loops(left_records, right_records, keep_left, keep_right));
    };
    const std::array expected{model(false, false), model(true, false), model(false, true), model(true, true)};
    for_each_layout([&](const sf::context& ctx, number partitions) {
      const auto left = spread(ctx, left_records, partitions);
      const auto right = spread(ctx, right_records, 3);
      CHECK(by_key(rows_of(left | sf::join(right))) == expected[0]);
      CHECK(by_key(rows_of(left | sf::leftOuterJoin(right))) == expected[1]);
      CHECK(by_key(rows_of(left | sf::rightOuterJoin(right))) == expected[2]);
      CHECK(by_key(rows_of(left | sf::fullOuterJoin(right))) == expected[3]);
    });
  }
}

TEST_CASE("broadcastJoin gives the records of join in the input's order, shuffling only the other side") {
  for (const auto& [left, right] : sides()) {
    const sf::context ctx = make_context({.threads = 8});
    CHECK(rows_of(spread(ctx, left, 7) | sf::broadcastJoin(spread(ctx, right, 3))) ==
          nested_loops(left, right, false, false));
    CHECK(last_job_tasks(ctx) == std::vector<std::size_t>{3, 7});
    CHECK(rows_of(spread(ctx, left, 7) | sf::broadcastLeftOuterJoin(spread(ctx, right, 3))) ==
          nested_loops(left, right, true, false));
  }
}

TEST_CASE("a broadcast side that is indexed in parallel keeps each key's values in order") {
  entries left;
  entries right;
  for (number i = 0; i < 30'000; ++i) right.emplace_back(i % 9'000, i);
  // Blocks that mostly match, and then blocks that mostly do not.
  for (number i = 0; i < 20'000; ++i) left.emplace_back(i < 6'000 || i % 50 == 0 ? i % 9'000 : -i, i);
  rows expected;
  for (const auto& [key, value] : left) {
    if (key < 0) expected.push_back({key, value, -1});
    for (number other = key; other >= 0 && other < 30'000; other += 9'000)
      expected.push_back({key, value, other});
  }
  const sf::context ctx = make_context();
  for (const std::int64_t partitions : {1, 5, 100}) {
    const bool same = rows_of(spread(ctx, left, 2) |
                              sf::broadcastLeftOuterJoin(spread(ctx, right, partitions))) == expected;
    CHECK(same);
  }
}

TEST_CASE("a dataset with no partitions joins as an empty one") {
  const auto pairs = spread(make_context(), entries{{1, 2}}, 2);
  const auto nothing = sf::emptyDataset<entry>();
  CHECK(rows_of(pairs | sf::broadcastJoin(nothing)).empty());
  CHECK(rows_of(pairs | sf::broadcastLeftOuterJoin(nothing)) == rows{{1, 2, -1}});
  CHECK(rows_of(nothing | sf::fullOuterJoin(pairs)) == rows{{1, -1, 2}});
  CHECK(rows_of(nothing | sf::join(nothing)).empty());
}

TEST_CASE("a join streams a key with ten billion matches") {
  const auto hot = spread(make_context(), random_entries(100'000, 1, 7), 2);
  CHECK((hot | sf::join(hot) | sf::take(3)).size() == 3);
}

// Its records count their copies through a pointer, which ranks refuse.
TEST_CASE("a join does not hold all the matches of one record at once", "[one_process]") {
  const sf::context ctx = make_context();
  const std::vector left{std::pair{number{0}, std::make_shared<int>()}};
  const auto copies = [](const std::shared_ptr<int>& value, number) { return value.use_count(); };
  CHECK((left | sf::join(spread(ctx, random_entries(100'000, 1, 7), 2)) | sf::values | sf::map(copies) |
         sf::max) < 5000);
}

TEST_CASE("a view key joins a string key, and a plain range is a side") {
  const std::string long_key(40, 'k');
  const std::map<std::string_view, number> left{{"a", 1}, {long_key, 2}, {"c", 3}};
  const std::map<std::string, std::string_view> right{{"a", "x"}, {long_key, "y"}};
  const auto joined = sf::parallelize(make_context(), left) | sf::join(right, 61) | sf::values | sf::collect;
  CHECK(std::map(joined.begin(), joined.end()) == std::map<number, std::string>{{1, "x"}, {2, "y"}});
}

TEST_CASE("cogroup lists each side's values in order, for every key of any side") {
  const std::array inputs{random_entries(90, 60, 8), random_entries(40, 70, 9), random_entries(700, 5, 10)};
  std::map<number, std::tuple<numbers, numbers, numbers>> expected;
  for (const entries& input : inputs) {
    for (const auto& [key, value] : input)
      expected[key] = {values_of(key, inputs[0]), values_of(key, inputs[1]), values_of(key, inputs[2])};
  }
  for_each_layout([&](const sf::context& ctx, number partitions) {
    const auto groups = spread(ctx, inputs[0], partitions) |
                        sf::cogroup(spread(ctx, inputs[1], 2), spread(ctx, inputs[2], 3), 5) | sf::collect;
    CHECK(groups.size() == expected.size());
    CHECK((std::map(groups.begin(), groups.end()) == expected));
    CHECK(last_job(ctx).stages.back().tasks.size() == 5);
  });
}

TEST_CASE("a join refuses a count below 1") {
  const auto pairs = spread(make_context(), entries{}, 1);
  CHECK_FAILS(sf::error, "leftOuterJoin: the number of partitions", pairs | sf::leftOuterJoin(pairs, 0));
}
