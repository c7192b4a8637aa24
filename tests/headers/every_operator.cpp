// Uses each operator once, so that every compiler instantiates them all, and holds each to its row of
// docs/operators.md. What they compute is tested in depth elsewhere.

#include "check.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sf = stagefuse;

namespace {

using entry = std::pair<int, int>;
using entries = sf::dataset<entry>;

struct outcome {
  std::int64_t records;
  std::int64_t partitions;
  bool has_partitioner;
};

constexpr bool placed = true;
constexpr bool unplaced = false;

void yields(const auto& input, outcome expected,
            std::source_location where = std::source_location::current()) {
  check((input | sf::count) == expected.records, where);
  check((input | sf::getNumPartitions) == expected.partitions, where);
  check((input | sf::hasPartitioner) == expected.has_partitioner, where);
}

constexpr auto same = [](auto value) { return value; };
constexpr auto twice = [](auto value) { return std::vector{value, value}; };
constexpr auto key_of = [](int key, int) { return key; };

void check_narrow(const entries& four, const entries& other) {
  yields(four | sf::map(same), {4, 3, unplaced});
  yields(four | sf::flatMap(twice), {8, 3, unplaced});
  yields(four | sf::filter([](int key, int) { return key == 1; }), {2, 3, placed});
  yields(four | sf::filterByRange(2, 3), {2, 3, placed});
  yields(four | sf::mapValues(same), {4, 3, placed});
  yields(four | sf::flatMapValues(twice), {8, 3, placed});
  yields(four | sf::keyBy(key_of), {4, 3, unplaced});
  yields(four | sf::keys, {4, 3, unplaced});
  yields(four | sf::values, {4, 3, unplaced});
  yields(four | sf::mapPartitions(same), {4, 3, unplaced});
  yields(four | sf::mapPartitionsWithIndex([](std::int64_t, auto all) { return all; }, true), {4, 3, placed});
  yields(four | sf::glom, {3, 3, unplaced});
  yields(four | sf::sample(false, 1, 7), {4, 3, placed});
  yields(four | sf::sampleByKey(false, std::map<int, double>{{1, 1}, {2, 0}, {3, 0}}, 7), {2, 3, placed});
  yields((four | sf::randomSplit({1, 0}, 7)).front(), {4, 3, placed});
  yields(four | sf::coalesce(2), {4, 2, unplaced});
  yields(four | sf::unionAll(other), {6, 5, unplaced});
  yields(four | sf::unionAll(four), {8, 3, placed});
  yields(four | sf::zip(four), {4, 3, unplaced});
  yields(four | sf::zipPartitions(four, [](auto left, const auto&) { return left; }), {4, 3, unplaced});
  yields(four | sf::zipWithIndex, {4, 3, unplaced});
  yields(four | sf::zipWithUniqueId, {4, 3, unplaced});
  yields(four | sf::cartesian(other), {8, 6, unplaced});
  yields(four | sf::broadcastJoin(other), {2, 3, placed});
  yields(four | sf::keys | sf::pipe({"cat"}), {4, 3, unplaced});
  yields(four | sf::named("four") | sf::cache, {4, 3, placed});
  yields(four | sf::checkpoint("checkpoints"), {4, 3, placed});
  check(std::filesystem::remove_all("checkpoints") > 1);
}

void check_wide(const entries& four, const entries& other) {
  const std::plus add;
  yields(four | sf::reduceByKey(add), {3, 3, placed});
  yields(four | sf::foldByKey(0, add, 2), {3, 2, placed});
  yields(four | sf::aggregateByKey(0, add, add), {3, 3, placed});
  yields(four | sf::combineByKey(same, add, add), {3, 3, placed});
  yields(four | sf::groupByKey, {3, 3, placed});
  yields(four | sf::groupBy(key_of), {3, 3, placed});
  yields(four | sf::mapGroups([](int key, const auto&) { return key; }, std::greater{}), {3, 3, unplaced});
  yields(four | sf::cogroup(other), {4, 3, placed});
  yields(four | sf::join(other), {2, 3, placed});
  yields(four | sf::leftOuterJoin(other), {4, 3, placed});
  yields(four | sf::rightOuterJoin(other), {3, 3, placed});
  yields(four | sf::fullOuterJoin(other), {5, 3, placed});
  yields(four | sf::subtractByKey(other), {2, 3, placed});
  yields(four | sf::distinct, {4, 3, placed});
  yields(other | sf::distinct, {2, 2, unplaced});
  yields(four | sf::intersection(other), {1, 3, unplaced});
  yields(four | sf::subtract(other), {3, 3, unplaced});
  yields(four | sf::partitionBy(sf::custom_partitioner(4, same)), {4, 4, placed});
  yields(four | sf::repartition(5), {4, 5, unplaced});
  yields(four | sf::sortByKey, {4, 3, placed});
  yields(four | sf::sortBy(key_of, std::greater{}), {4, 3, unplaced});
  yields(four | sf::repartitionAndSortWithinPartitions(2), {4, 2, placed});
}

void check_actions(const entries& four, const sf::dataset<int>& numbers) {
  using list = std::vector<int>;
  const std::plus add;
  check((numbers | sf::collect) == list{2, 4, 6});
  check((numbers | sf::first) == 2 && (numbers | sf::take(2)) == list{2, 4} && !(numbers | sf::isEmpty));
  check((numbers | sf::top(1)) == list{6} && (numbers | sf::takeOrdered(1)) == list{2});
  check((numbers | sf::min) == 2 && (numbers | sf::max) == 6 && (numbers | sf::sum) == 12);
  check((numbers | sf::takeSample(false, 5, 7)).size() == 3);
  check((numbers | sf::reduce(add)) == 12 && (numbers | sf::treeReduce(add)) == 12);
  check((numbers | sf::fold(0, add)) == 12 && (numbers | sf::aggregate(0, add, add)) == 12);
  check((numbers | sf::treeAggregate(0, add, add)) == 12);
  check((numbers | sf::mean) == 4 && (numbers | sf::stats).max == 6);
  check((numbers | sf::sampleVariance) == 4 && (numbers | sf::sampleStdev) == 2);
  check((numbers | sf::variance) < 4 && (numbers | sf::stdev) < 2);
  check((numbers | sf::histogram(2)).counts.back() == 2);
  check((numbers | sf::countApproxDistinct) == 3 && (numbers | sf::countByValue).at(4) == 1);
  check((four | sf::lookup(1)) == list{10, 11} && (four | sf::countByKey).at(1) == 2);
  check((four | sf::reduceByKeyLocally(add)).at(1) == 21);
  check((numbers | sf::keyBy(same) | sf::collectAsMap).at(6) == 6);
  check((numbers | sf::explain).starts_with("Stage 0"));

  const sf::accumulator<int> total;
  numbers | sf::foreach ([total, scale = sf::broadcast(10)](int number) { total.add(*scale * number); });
  numbers | sf::foreachPartition([total](const auto&) { total.add(1); });
  for (const int number : numbers | sf::toLocalIterator) total.add(number);
  check(total.value() == 120 + 2 + 12);
}

struct city {
  std::string name;
  double latitude;
};

void check_text_and_structs() {
  const auto as_city = [](std::string_view line) {
    const auto [name, latitude] = sf::fields<2>(line, ',');
    return city{std::string(name), sf::parse<double>(latitude)};
  };
  const auto cities = sf::lines("Oslo,59.9\nLima,-12\nOslo,59.9") | sf::map(as_city) | sf::distinct |
                      sf::sortBy(&city::name) | sf::collect;
  check(cities.size() == 2 && cities.front().latitude == -12);
  check((sf::split("a;b;c", ';') | sf::count) == 3);
  check((sf::wholeTextFiles(__FILE__) | sf::count) == 1);
}

void check_saves(const entries& four) {
  const std::filesystem::path folder = std::filesystem::temp_directory_path() /
                                       ("stagefuse-operators-" + std::to_string(std::random_device{}()));
  four | sf::saveAsTextFile(folder / "text");
  four | sf::saveAsCsvFile(folder / "csv");
  four | sf::saveAsObjectFile(folder / "objects");
  four | sf::saveForSpreadsheet(folder / "sheet.csv");
  four | sf::saveToStandardOutput;
  check((sf::binaryRecords<std::array<char, 7>>(folder / "text") | sf::count) == 4);  // as in "(1,10)\n"
  check((sf::textFile(folder / "csv") | sf::count) == 3 + 4 &&
        (sf::textFile(folder / "sheet.csv") | sf::count) == 1 + 4);
  check((sf::objectFile<entry>(folder / "objects") | sf::collect) == (four | sf::collect));
  check((sf::standardInput() | sf::getNumPartitions) == 1);
  remove_all(folder);
}

}  // namespace

int main() {
  const entries four = std::vector<entry>{{1, 10}, {2, 20}, {1, 11}, {3, 30}} | sf::partitionBy(3);
  const entries other = sf::parallelize(std::vector<entry>{{1, 10}, {4, 40}}, 2);
  check_narrow(four, other);
  check_wide(four, other);
  check_actions(four, sf::parallelize(std::vector{2, 4, 6}, 2));
  check_text_and_structs();
  check_saves(four);
}
