#include "support/datasets.hpp"
#include "support/failures.hpp"

#include <cmath>

using namespace test;

namespace {

using groups = std::vector<std::pair<number, numbers>>;

void append(numbers& list, number value) { list.push_back(value); }

void concatenate(numbers& list, const numbers& more) { list.insert(list.end(), more.begin(), more.end()); }

sf::dataset<entry> composed(const sf::dataset<entry>& input, number partitions) {
  return input | sf::reduceByKey(compose{}, partitions);
}

}  // namespace

TEST_CASE("reduceByKey and foldByKey meet each key's values in input order") {
  for (const number size : {0, 1, 3000}) {
    const entries input = with_operands(random_entries(size, 200, 1));
    const entries expected = reduced(input, compose{});
    for_each_layout([&](const sf::context& ctx, number partitions) {
      const auto pairs = spread(ctx, input, partitions);
      CHECK(sorted(records_of(composed(pairs, 3))) == expected);
      CHECK(sorted(records_of(pairs | sf::foldByKey(compose::neutral, compose{}))) == expected);
    });
  }
}

TEST_CASE("aggregateByKey and combineByKey give each key a result of its own") {
  const entries input = random_entries(2000, 50, 2);
  const groups expected = grouped(input);
  for_each_layout([&](const sf::context& ctx, number partitions) {
    const auto pairs = spread(ctx, input, partitions);
    const auto start = [](number value) { return numbers{value}; };
    CHECK(sorted_by_key(pairs | sf::aggregateByKey(numbers{}, append, concatenate) | sf::collect) ==
          expected);
    CHECK(sorted_by_key(pairs | sf::combineByKey(start, append, concatenate, 5) | sf::collect) == expected);
  });
}

TEST_CASE("order survives table flushes and the bypass, at every table size") {
  // Stretches of repeats make the table pay, and stretches of new keys turn it off.
  entries input;
  dice random(3);
  for (number i = 0; i < 30'000; ++i)
    input.emplace_back(random.below(i / 3000 % 2 == 0 ? 20 : 5000), compose::operand(i));
  const entries expected = reduced(input, compose{});
  for (const number combine_keys : {1, 2, 8, 19, 21, 64, 1000}) {
    CAPTURE(combine_keys);
    const sf::context ctx = make_context({.tuning = {.combine_keys = combine_keys}});
    CHECK(sorted(records_of(composed(spread(ctx, input, 2), 3))) == expected);
  }
}

TEST_CASE(
    "a map task shuffles one record per key while its table pays, and stops combining when it does not") {
  const sf::context ctx = make_context({.tuning = {.combine_keys = 800}});
  const auto shuffled = [&](const entries& input, number partitions) {
    records_of(composed(spread(ctx, input, partitions), 2));
    const sf::job_report job = last_job(ctx);
    CHECK(job.stages.at(0).shuffle_write_bytes == job.stages.at(1).shuffle_read_bytes);
    return job.stages.at(0).shuffle_write_records;
  };
  CHECK(shuffled(random_entries(20'000, 10, 4), 4) == 40);

  entries unique_then_repeated(5000);
  for (std::size_t i = 0; i < 200; ++i) unique_then_repeated[i].first = static_cast<number>(i);
  CHECK(shuffled(unique_then_repeated, 1) == 5000);

  unique_then_repeated.resize(200'000);
  CHECK(shuffled(unique_then_repeated, 1) < 30'000);
}

TEST_CASE("inputs that overflow a table of the default size are combined in order") {
  entries input = random_entries(400'000, 150'000, 5);
  for (number i = 0; i < 200'000; ++i) input.emplace_back(i * 7, i);
  input = with_operands(std::move(input));
  CHECK((sorted(records_of(composed(spread(make_context(), input, 1), 2))) == reduced(input, compose{})));
}

TEST_CASE("many short and long text keys are combined in order, though their text is gone at once") {
  const auto spell = [](number key, number value) {
    return std::pair{std::string(static_cast<std::size_t>(key % 7 * key % 90), '.') + std::to_string(key),
                     value};
  };
  const entries input = with_operands(random_entries(300'000, 40'000, 7));
  std::vector<std::pair<std::string, number>> expected;
  for (const auto& [key, value] : reduced(input, compose{})) expected.push_back(spell(key, value));
  for (const number combine_keys : {0, 20'000}) {
    const auto pairs = spread(make_context({.tuning = {.combine_keys = combine_keys}}), input, 2);
    CHECK((sorted_by_key(pairs | sf::map(spell) | sf::reduceByKey(compose{}) | sf::collect) ==
           sorted_by_key(expected)));
  }
}

TEST_CASE("float sums have the same bits, in the same order, on any number of threads") {
  std::vector<std::pair<number, double>> input;
  input.reserve(50'000);
  dice random(6);
  for (int i = 0; i < 50'000; ++i)
    input.emplace_back(random.below(300),
                       std::ldexp(0.1, static_cast<int>(random.below(80))) * (i % 2 - 0.5));
  const auto sums = [&](number threads, number partitions) {
    const sf::context ctx = make_context({.threads = threads, .tuning = {.combine_keys = 256}});
    return sf::parallelize(ctx, input, partitions) | sf::reduceByKey(std::plus{}, 5) | sf::collect;
  };
  for (const number threads : thread_counts) CHECK((sums(threads, 16) == sums(1, 16)));
  CHECK((sorted_by_key(sums(1, 16)) != sorted_by_key(sums(1, 3))));  // so the order of additions matters
}

TEST_CASE("a literal zero does not narrow the values of foldByKey") {
  const std::vector<std::pair<number, double>> halves{{1, 0.5}, {1, 0.25}};
  CHECK((halves | sf::foldByKey(0, std::plus{}) | sf::values | sf::collect) == std::vector{0.75});
}

TEST_CASE("a reducer may return one of its arguments by reference") {
  const std::vector<std::pair<number, std::string_view>> input{
      {1, "pear"}, {1, "apple"}, {1, "quince"}, {1, "fig"}};
  const auto later = [](const std::string& a, const std::string& b) -> const std::string& {
    return std::max(a, b);
  };
  CHECK((sf::parallelize(make_context(), input, 2) | sf::reduceByKey(later) | sf::values | sf::collect) ==
        strings{"quince"});
}

TEST_CASE("a count below 1 is refused with the operator's name") {
  const auto pairs = spread(make_context(), entries{{1, 1}}, 1);
  CHECK_FAILS(sf::error, "reduceByKey: the number of partitions must be between 1 and", composed(pairs, 0));
  CHECK_FAILS(sf::error, "foldByKey: the number", pairs | sf::foldByKey(compose::neutral, compose{}, -1));
  CHECK_FAILS(sf::error, "aggregateByKey: the number",
              pairs | sf::aggregateByKey(numbers{}, append, concatenate, sf::hash_partitioner{0}));
}
