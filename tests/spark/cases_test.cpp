// Checks our results, jobs, stages and tasks against those recorded from Spark.

#include "spark/answer.hpp"
#include "spark/differences.hpp"
#include "support/catch.hpp"
#include "support/shared_folder.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

namespace spark {
namespace {

std::map<std::string, json::object> recorded_cases() {
  std::ifstream file(test::shared_path("spark-answers/cases.json"));
  REQUIRE(file.is_open());
  const json::value all = parse_json((std::ostringstream() << file.rdbuf()).str());
  std::map<std::string, json::object> cases;
  for (const json::value& each : all.as_array()) cases.emplace(each.at("id").as_string(), each.as_object());
  return cases;
}

std::multiset<std::string> ids_of_programs() {
  std::multiset<std::string> ids;
  for (const auto family : {narrow_programs, wide_programs, action_programs, file_programs}) {
    for (const program& each : family()) ids.emplace(each.id);
  }
  return ids;
}

void check(const program& ours, const json::object& recorded) {
  INFO(ours.id << ": " << std::string_view(recorded.at("pipeline").as_string()));
#ifndef STAGEFUSE_WITH_ZLIB
  if (ours.id == "textFile-gzip-is-one-partition" || ours.id == "wholeTextFiles-keeps-bytes") {
    WARN("skipped " << ours.id << ", since STAGEFUSE_WITH_ZLIB is off");
    return;
  }
#endif
  const bool ordered = recorded.at("ordered").as_bool();
  const answer actual = our_answer(recorded, ours);

  answer expected = sparks_answer(recorded);
  if (std::ranges::count(results_as_in_pyspark, ours.id) != 0) {
    CHECK_FALSE(recorded.at("result_binding").as_bool());
    expected.overwrite_with({{"results", recorded.at("results")}});
  }
  for (const departure& listed : departures) {
    if (listed.id != ours.id || listed.ours.empty()) continue;
    INFO("listed as a departure, because " << listed.why);
    CHECK_FALSE(difference(actual, expected, ordered).empty());
    expected.overwrite_with(parse_json(listed.ours).as_object());
  }
  const std::string found = difference(actual, expected, ordered);
  INFO(found);
  CHECK(found.empty());
}

void check(const std::vector<program>& programs) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto cases = recorded_cases();
  for (const program& each : programs) check(each, cases.at(std::string(each.id)));
}

TEST_CASE("narrow operators answer as Spark does") { check(narrow_programs()); }
TEST_CASE("wide operators answer as Spark does") { check(wide_programs()); }
TEST_CASE("actions answer as Spark does") { check(action_programs()); }
TEST_CASE("files are read as Spark reads them") { check(file_programs()); }

TEST_CASE("every recorded case is run") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto cases = recorded_cases();
  const auto covered = ids_of_programs();
  for (const auto& each : cases) {
    INFO(each.first);
    CHECK(covered.count(each.first) == 1);
  }
  CHECK(covered.size() == cases.size());
}

TEST_CASE("every listed difference belongs to a program") {
  const auto ids = ids_of_programs();
  for (const departure& each : departures) CHECK(ids.contains(std::string(each.id)));
  for (const std::string_view id : results_as_in_pyspark) CHECK(ids.contains(std::string(id)));
}

TEST_CASE("hash_partitioner spreads keys that Spark would send to one partition") {
  const sf::context ctx;
  std::vector<int_int> multiples_of_three;
  for (const int i : upto(600)) multiples_of_three.emplace_back(3 * (i % 300 - 150), i);
  const sf::dataset<int_int> input = sf::parallelize(ctx, std::move(multiples_of_three), 2);
  const sf::dataset<int_int> placed = input | sf::partitionBy(sf::hash_partitioner{3});

  std::size_t keys_seen = 0;
  for (const auto& partition : placed | sf::glom | sf::collect) {
    CHECK(partition.size() > 100);
    keys_seen += std::map<int, int>(partition.begin(), partition.end()).size();
  }
  CHECK(keys_seen == 300);  // so no key is in two partitions
}

}  // namespace
}  // namespace spark
