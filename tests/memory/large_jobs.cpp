// Jobs on far more data than the memory limit. CTest gives each a process of its own, whose peak is measured.

#include "memory/spill_checks.hpp"

#include <array>
#include <bit>
#include <functional>
#include <optional>
#include <string>
#include <vector>

using namespace test;

namespace {

constexpr number limit = 32 * mib;

// ---- Records ----

using readings = std::array<double, 7>;
using numeric = std::pair<number, readings>;
using textual = std::pair<std::string, std::string>;

number scrambled(number value) { return compose::operand(value) >> 8 & 0xffff'ffff'ffff; }

template <class Record>
struct kind;

template <>
struct kind<numeric> {
  static constexpr number least_bytes = 64;

  static numeric make(number key, number value) {
    return {scrambled(key), {0.1 * static_cast<double>(value), 1, 2, 3, 4, 5, -0.0}};
  }

  // Rounds differently for each order and grouping of the values.
  static readings merge(readings left, const readings& right) {
    left[0] = left[0] / 3 + right[0];
    return left;
  }
};

template <>
struct kind<textual> {
  static constexpr number least_bytes = 360;

  // Keys short and long, and values on both sides of the longest one-byte length.
  static textual make(number key, number value) {
    return {std::to_string(scrambled(key)) + (key % 2 == 0 ? "" : " and a long tail"),
            text_of(value, value % 2 == 0 ? 500 : 200)};
  }

  static std::string merge(std::string left, const std::string& right) { return left.append(right, 0, 8); }
};

/// Enough records to fill the limit so many times.
template <class Record>
constexpr number records_for(number times) {
  return times * limit / kind<Record>::least_bytes;
}

using numbering = std::function<number(number)>;

template <class Record>
sf::dataset<Record> records(const sf::context& ctx, number count, const numbering& key,
                            const numbering& value = std::identity{}, number partitions = 4) {
  return sf::range(ctx, 0, count, 1, partitions) |
         sf::map([=](number i) { return kind<Record>::make(key(i), value(i)); });
}

numbering modulo(number keys) {
  return [keys](number i) { return i % keys; };
}

// ---- Results ----

/// Hashes every bit of a record.
struct bits_of {
  static number chain(number first, number second) { return scrambled(first) ^ second ^ (second >> 32); }

  number operator()(number value) const { return value; }
  number operator()(double value) const { return std::bit_cast<number>(value); }
  number operator()(const std::string& text) const {
    return static_cast<number>(std::hash<std::string>{}(text));
  }
  template <class T>
  number operator()(const std::optional<T>& value) const {
    return value ? (*this)(*value) : -1;
  }
  template <class A, class B>
  number operator()(const std::pair<A, B>& both) const {
    return chain((*this)(both.first), (*this)(both.second));
  }
  number operator()(std::ranges::input_range auto&& elements) const
    requires(!std::convertible_to<decltype(elements), std::string>)
  {
    number hash = 0;
    for (const auto& each : elements) hash = chain(hash, (*this)(each));
    return hash;
  }
};

/// The number of records, and a hash that depends on their order.
entry digest_of(const sf::dataset<number>& hashes) {
  return hashes | sf::map([](number hash) { return entry{1, compose::operand(hash)}; }) |
         sf::reduce([](entry a, entry b) { return entry{a.first + b.first, compose{}(a.second, b.second)}; });
}

template <class Pipeline>
sf::dataset<number> hashed(Pipeline result) {
  return std::move(result) | sf::map([](const auto& record) { return bits_of{}(record); });
}

struct expectation {
  number records;
  number least_spilled = 9 * limit;
  number memory_limit = limit;
};

void check_bounded(expectation expected, const std::function<sf::dataset<number>(const sf::context&)>& job) {
  const scratch_folder temp;
  const descriptor_limit few_files(64);
  forget_peak_resident_bytes();
  const sf::context tight = make_context({.memory_limit = expected.memory_limit, .temp_dir = temp.path()});
  const entry digest = digest_of(job(tight));
  CHECK(peak_resident_bytes() <= expected.memory_limit * 5 / 4 + 64'000'000);
  CHECK(spilled_bytes(tight) >= expected.least_spilled);
  CHECK(is_unused(temp));
  CHECK(digest.first == expected.records);

  const sf::context roomy = make_context({.memory_limit = 8192 * mib});
  CHECK(digest_of(job(roomy)) == digest);
  CHECK(spilled_bytes(roomy) == 0);
}

// ---- Operators, each compiled once for a kind of record ----

template <class Record>
sf::dataset<number> reduce_all(const sf::dataset<Record>& input) {
  return hashed(input | sf::reduceByKey(kind<Record>::merge));
}

template <class Record>
sf::dataset<number> sort_all(const sf::dataset<Record>& input) {
  return hashed(input | sf::sortByKey);
}

template <class Record>
sf::dataset<number> join_all(const sf::dataset<Record>& left, const sf::dataset<Record>& right) {
  return hashed(left | sf::join(right));
}

constexpr auto hash_group = [](number key, sf::stream<readings>& values) {
  number hash = key;
  for (const readings& each : values) hash = bits_of::chain(hash, bits_of{}(each));
  return hash;
};

// ---- Large strings ----

sf::dataset<textual> large_strings(const sf::context& ctx) {
  return sf::range(ctx, 0, 300) |
         sf::map([](number i) { return textual{std::to_string(i), text_of(i, mib)}; });
}

constexpr expectation of_large_strings{.records = 300, .least_spilled = 280 * mib, .memory_limit = 16 * mib};

// ---- A hot key ----

constexpr number hot_key = -1;
constexpr number cold_records = records_for<numeric>(1) / 4;
constexpr number hot_records = records_for<numeric>(4);

/// Keys that occur once, which make a reducer give up combining, and then one key with four times the limit.
sf::dataset<numeric> skewed(const sf::context& ctx) {
  return records<numeric>(ctx, cold_records + hot_records,
                          [](number i) { return i < cold_records ? i : hot_key; });
}

/// The keys from `first` up to but not including 100.
sf::dataset<numeric> few_keys(const sf::context& ctx, number first) {
  return records<numeric>(ctx, 100 - first, [first](number i) { return first + i; });
}

constexpr expectation with_hot_key(number results) { return {results, 3 * limit}; }

}  // namespace

TEMPLATE_TEST_CASE("reduceByKey on ten times the limit", "", numeric, textual) {
  constexpr number size = records_for<TestType>(10);
  check_bounded({size / 3}, [](const sf::context& ctx) {
    return reduce_all(records<TestType>(ctx, size, modulo(size / 3)));
  });
}

TEMPLATE_TEST_CASE("groupByKey on ten times the limit", "", numeric, textual) {
  constexpr number size = records_for<TestType>(10);
  check_bounded({size / 8}, [](const sf::context& ctx) {
    return hashed(records<TestType>(ctx, size, modulo(size / 8)) | sf::groupByKey);
  });
}

TEMPLATE_TEST_CASE("sortByKey on ten times the limit", "", numeric, textual) {
  constexpr number size = records_for<TestType>(10);
  check_bounded({size}, [](const sf::context& ctx) {
    return sort_all(records<TestType>(ctx, size, modulo(size / 3)));
  });
}

TEMPLATE_TEST_CASE("join on ten times the limit", "", numeric, textual) {
  constexpr number half = records_for<TestType>(5);
  check_bounded({half}, [](const sf::context& ctx) {
    return join_all(records<TestType>(ctx, half, modulo(half / 2)),
                    records<TestType>(ctx, half, modulo(half)));
  });
}

TEMPLATE_TEST_CASE("distinct on ten times the limit", "", numeric, textual) {
  constexpr number size = records_for<TestType>(10);
  check_bounded({size / 2}, [](const sf::context& ctx) {
    return hashed(records<TestType>(ctx, size, modulo(size / 2), modulo(size / 2)) | sf::distinct);
  });
}

TEMPLATE_TEST_CASE("cache on ten times the limit", "", numeric, textual) {
  constexpr number size = records_for<TestType>(10);
  check_bounded({size}, [](const sf::context& ctx) {
    const sf::dataset<TestType> kept = records<TestType>(ctx, size, modulo(size)) | sf::cache;
    digest_of(hashed(kept));
    return hashed(kept);
  });
}

TEST_CASE("reduceByKey on ten times the limit, in 2,000 partitions") {
  constexpr number size = records_for<numeric>(10);
  check_bounded({size / 3}, [](const sf::context& ctx) {
    return reduce_all(records<numeric>(ctx, size, modulo(size / 3), std::identity{}, 2000));
  });
}

TEST_CASE("sortByKey on ten times the limit, in 2,000 partitions") {
  constexpr number size = records_for<numeric>(10);
  check_bounded({size}, [](const sf::context& ctx) {
    return sort_all(records<numeric>(ctx, size, modulo(size / 3), std::identity{}, 2000));
  });
}

TEST_CASE("mapGroups with an order on ten times the limit") {
  check_bounded({1000}, [](const sf::context& ctx) -> sf::dataset<number> {
    return records<numeric>(ctx, records_for<numeric>(10), modulo(1000), scrambled) |
           sf::mapGroups(hash_group, std::greater{});
  });
}

TEST_CASE("zipWithIndex on ten times the limit") {
  constexpr number size = records_for<numeric>(10);
  check_bounded({size}, [](const sf::context& ctx) {
    return hashed(records<numeric>(ctx, size, modulo(size)) | sf::zipWithIndex);
  });
}

TEST_CASE("repartitionAndSortWithinPartitions on ten times the limit") {
  constexpr number size = records_for<numeric>(10);
  check_bounded({size}, [](const sf::context& ctx) {
    return hashed(records<numeric>(ctx, size, modulo(size / 3)) | sf::repartitionAndSortWithinPartitions(2));
  });
}

TEST_CASE("tasks that run at once share one limit") {
  constexpr number size = records_for<numeric>(20);
  check_bounded({.records = size, .least_spilled = 18 * limit, .memory_limit = 2 * limit},
                [](const sf::context& ctx) { return sort_all(records<numeric>(ctx, size, modulo(size))); });
}

TEST_CASE("what strings hold on the heap counts in a shuffle") {
  check_bounded(of_large_strings, [](const sf::context& ctx) { return reduce_all(large_strings(ctx)); });
}

TEST_CASE("what strings hold on the heap counts in a cache") {
  check_bounded(of_large_strings,
                [](const sf::context& ctx) { return hashed(large_strings(ctx) | sf::cache); });
}

TEST_CASE("a hot key larger than the limit is sorted") {
  check_bounded(with_hot_key(cold_records + hot_records),
                [](const sf::context& ctx) { return sort_all(skewed(ctx)); });
}

TEST_CASE("a hot key larger than the limit is reduced") {
  // Other keys come first in every partition, or the hot one would be combined before the shuffle.
  constexpr number size = records_for<numeric>(5);
  constexpr number cold_each = 50'000;
  check_bounded(with_hot_key(4 * cold_each + 1), [](const sf::context& ctx) {
    return reduce_all(
        records<numeric>(ctx, size, [](number i) { return i % (size / 4) < cold_each ? i : hot_key; }));
  });
}

TEST_CASE("a hot key larger than the limit streams through mapGroups") {
  check_bounded(with_hot_key(cold_records + 1), [](const sf::context& ctx) -> sf::dataset<number> {
    return skewed(ctx) | sf::mapGroups(hash_group);
  });
}

TEST_CASE("a hot key larger than the limit is ordered for mapGroups") {
  check_bounded(with_hot_key(cold_records + 1), [](const sf::context& ctx) -> sf::dataset<number> {
    return skewed(ctx) | sf::mapGroups(hash_group, std::greater{});
  });
}

TEST_CASE("a hot key larger than the limit is joined from the left") {
  check_bounded(with_hot_key(hot_records + 100),
                [](const sf::context& ctx) { return join_all(skewed(ctx), few_keys(ctx, hot_key)); });
}

TEST_CASE("a hot key larger than the limit is joined from the right") {
  check_bounded(with_hot_key(hot_records + 100),
                [](const sf::context& ctx) { return join_all(few_keys(ctx, hot_key), skewed(ctx)); });
}

TEST_CASE("a hot key larger than the limit, with no partner, is kept from the left of an outer join") {
  check_bounded(with_hot_key(cold_records + hot_records), [](const sf::context& ctx) {
    return hashed(skewed(ctx) | sf::fullOuterJoin(few_keys(ctx, 0)));
  });
}

TEST_CASE("a hot key larger than the limit, with no partner, is kept from the right of an outer join") {
  check_bounded(with_hot_key(cold_records + hot_records), [](const sf::context& ctx) {
    return hashed(few_keys(ctx, 0) | sf::fullOuterJoin(skewed(ctx)));
  });
}
