#include "spark/programs.hpp"

#include <algorithm>

namespace spark {
namespace {

using namespace stagefuse;
using pairs = dataset<int_int>;

int larger(int x, int y) { return std::max(x, y); }
int itself(int x) { return x; }
int_int count_parity(int, int value) { return {value % 2, 1}; }

auto by_quarter() {
  return custom_partitioner(2, std::function<int(int)>([](int k) { return k / 4; }));
}

/// Spark's HashPartitioner, for the cases that look at where integer keys land.
auto by_remainder(int n) {
  return custom_partitioner(n, std::function<int(int)>([n](int k) { return (k % n + n) % n; }));
}

template <class T>
dataset<T> hashed(const dataset<T>& input, std::int64_t partitions) {
  return input | partitionBy(hash_partitioner{partitions});
}

template <class... Partitions>
pairs summed(const pairs& input, Partitions... partitions) {
  return input | reduceByKey(plus, partitions...);
}

pairs mapped(const pairs& input, int_int (*function)(int, int)) { return input | map(function); }
pairs with_values(const pairs& input, int (*function)(int)) { return input | mapValues(function); }

void yield_keys(trial& t, const pairs& input) { t.yield(input | keys | collect); }

void yield_sorted_partitions(trial& t, const pairs& input) {
  auto partitions = input | glom | collect;
  for (auto& partition : partitions) std::sort(partition.begin(), partition.end());
  t.yield(partitions);
}

}  // namespace

std::vector<program> wide_programs() {
  return {
      {"lazy-without-action",
       [](trial& t) {
         const accumulator<int> n{t.ctx};
         const auto r = summed(ticking(t.ints(), n) | map(+[](int x) { return int_int{x, 1}; }));
         t.yield(n.value());
       }},
      {"coalesce-narrows-the-whole-stage",
       [](trial& t) {
         const pairs by_parity = t.ints() | map(+[](int x) { return int_int{x % 2, x}; });
         t.yield(summed(by_parity | coalesce(1), 3) | collect);
       }},
      {"repartition",
       [](trial& t) {
         const auto r = t.ints() | repartition(5);
         t.yield(r | getNumPartitions);
         t.yield(r | collect);
       }},
      {"coalesce-with-shuffle", [](trial& t) { t.yield(t.ints() | repartition(2) | collect); }},
      {"distinct", [](trial& t) { t.yield(t.ints() | distinct | collect); }},
      {"distinct-with-partitions", [](trial& t) { t.yield(t.strings() | distinct(5) | collect); }},
      {"intersection-drops-duplicates",
       [](trial& t) { t.yield(t.ints() | intersection(t.ints("b")) | collect); }},
      {"subtract-keeps-left-duplicates",
       [](trial& t) { t.yield(t.ints() | subtract(t.ints("b")) | collect); }},
      {"subtractByKey",
       [](trial& t) { t.yield(t.int_ints() | subtractByKey(t.int_strings("b")) | collect); }},
      {"groupBy", [](trial& t) { t.yield(t.ints() | groupBy(+[](int x) { return x % 3; }) | collect); }},
      {"groupByKey", [](trial& t) { t.yield(t.string_ints() | groupByKey | collect); }},
      {"reduceByKey", [](trial& t) { t.yield(t.string_ints() | reduceByKey(plus) | collect); }},
      {"reduceByKey-more-partitions-than-keys",
       [](trial& t) { t.yield(t.string_ints() | reduceByKey(larger, 7) | collect); }},
      {"reduceByKey-empty", [](trial& t) { t.yield(summed(t.int_ints()) | collect); }},
      {"reduceByKey-tuple-keys",
       [](trial& t) {
         const auto by_remainders = [](int x) { return std::pair{int_int{x % 2, x % 3}, x}; };
         t.yield(t.ints() | map(by_remainders) | reduceByKey(plus) | collect);
       }},
      {"foldByKey-non-neutral-zero",
       [](trial& t) { t.yield(t.string_ints() | foldByKey(100, plus) | collect); }},
      {"aggregateByKey-sum-and-count",
       [](trial& t) {
         const auto add = [](int_int s, int v) { return int_int{s.first + v, s.second + 1}; };
         const auto merge = [](int_int s, int_int u) {
           return int_int{s.first + u.first, s.second + u.second};
         };
         t.yield(t.string_ints() | aggregateByKey(int_int{0, 0}, add, merge) | collect);
       }},
      {"aggregateByKey-non-neutral-zero",
       [](trial& t) { t.yield(t.string_ints() | aggregateByKey(4, larger, plus) | collect); }},
      {"combineByKey-counts-each-callback",
       [](trial& t) {
         using calls = std::array<int, 3>;
         const auto create = [](int) { return calls{1, 0, 0}; };
         const auto add = [](calls c, int) { return calls{c[0], c[1] + 1, c[2]}; };
         const auto merge = [](calls c, calls d) { return calls{c[0] + d[0], c[1] + d[1], c[2] + d[2] + 1}; };
         t.yield(t.string_ints() | combineByKey(create, add, merge) | collect);
       }},
      {"word-count",
       [](trial& t) {
         const dataset<string_int> ones = textFile(t.ctx, t.path("f"), 2) |
                                          flatMap([](std::string_view line) { return split(line, " "); }) |
                                          map([](std::string_view word) { return std::pair{word, 1}; });
         t.yield(ones | reduceByKey(plus) | collect);
       }},
      {"baby-names",
       [](trial& t) {
         const auto named = [](const std::filesystem::path& file, std::string_view text) {
           return std::pair{file.filename().string(), text};
         };
         const dataset<string_int> births =
             wholeTextFiles(t.ctx, t.path("names"), 3) | map(named) |
             flatMapValues([](std::string_view text) { return split(text, "\r\n"); }) |
             filter([](const std::string&, std::string_view line) { return !line.empty(); }) |
             mapValues([](std::string_view line) { return parse<int>(fields<3>(line, ',')[2]); });
         t.yield(births | reduceByKey(plus) | collect);
       }},

      // Placement
      {"partitionBy-hash",
       [](trial& t) { yield_sorted_partitions(t, t.int_ints() | partitionBy(by_remainder(3))); }},
      {"partitionBy-negative-keys",
       [](trial& t) { yield_sorted_partitions(t, t.int_ints() | partitionBy(by_remainder(3))); }},
      {"partitionBy-custom",
       [](trial& t) { yield_sorted_partitions(t, t.int_ints() | partitionBy(by_quarter())); }},
      {"partitionBy-index-out-of-range",
       [](trial& t) {
         yield_sorted_partitions(t, t.int_ints() | partitionBy(custom_partitioner(2, std::function{itself})));
       }},
      {"lookup-with-partitioner-runs-one-task",
       [](trial& t) { t.yield(hashed(t.int_ints(), 4) | lookup(1)); }},

      // Joins
      {"join", [](trial& t) { t.yield(t.int_strings() | join(t.int_ints("b")) | collect); }},
      {"join-with-partitions",
       [](trial& t) { t.yield(t.int_strings() | join(t.int_ints("b"), 4) | collect); }},
      {"join-self",
       [](trial& t) {
         const auto a = t.int_strings();
         t.yield(a | join(a) | collect);
       }},
      {"leftOuterJoin",
       [](trial& t) { t.yield(t.int_strings() | leftOuterJoin(t.int_ints("b")) | collect); }},
      {"rightOuterJoin",
       [](trial& t) { t.yield(t.int_strings() | rightOuterJoin(t.int_ints("b")) | collect); }},
      {"fullOuterJoin",
       [](trial& t) { t.yield(t.int_strings() | fullOuterJoin(t.int_ints("b")) | collect); }},
      {"joins-with-empty-side",
       [](trial& t) {
         t.yield(t.int_strings() | join(t.int_ints("b")) | collect);
         t.yield(t.int_strings() | leftOuterJoin(t.int_ints("b")) | collect);
       }},
      {"cogroup", [](trial& t) { t.yield(t.int_strings() | cogroup(t.int_ints("b")) | collect); }},
      {"groupWith-three",
       [](trial& t) { t.yield(t.int_strings() | cogroup(t.int_ints("b"), t.int_ints("c")) | collect); }},

      // Sorts
      {"sortByKey", [](trial& t) { yield_keys(t, t.int_ints() | sortByKey); }},
      {"sortByKey-descending", [](trial& t) { yield_keys(t, t.int_ints() | sortByKey(std::greater{}, 3)); }},
      {"sortByKey-one-partition", [](trial& t) { yield_keys(t, t.int_ints() | sortByKey(1)); }},
      {"sortByKey-empty", [](trial& t) { t.yield(t.int_ints() | sortByKey | collect); }},
      {"sortByKey-few-distinct-keys",
       [](trial& t) {
         const pairs r = t.int_ints() | sortByKey(6);
         t.yield(r | getNumPartitions);
         yield_keys(t, r);
       }},
      {"sortBy-tuple-key",
       [](trial& t) {
         t.yield(t.strings() | sortBy([](const std::string& w) { return int_string(-std::ssize(w), w); }) |
                 collect);
       }},
      {"sortBy-non-ascii", [](trial& t) { t.yield(t.strings() | sortBy(std::identity{}) | collect); }},
      {"sortBy-evaluates-its-input-again",
       [](trial& t) {
         const accumulator<int> n{t.ctx};
         t.yield(ticking(t.ints(), n) | sortBy(itself) | collect);
         t.yield(n.value());
       }},
      {"repartitionAndSortWithinPartitions",
       [](trial& t) {
         t.yield(t.int_ints() | repartitionAndSortWithinPartitions(by_remainder(3)) | keys | glom | collect);
       }},
      {"take-after-shuffle",
       [](trial& t) {
         t.yield(t.int_ints() | repartitionAndSortWithinPartitions(by_remainder(4)) | keys | take(4));
       }},
      {"filterByRange-prunes-partitions",
       [](trial& t) { yield_keys(t, t.int_ints() | sortByKey(3) | filterByRange(1, 2)); }},

      // Lineage
      {"two-shuffles-three-stages",
       [](trial& t) { t.yield(summed(mapped(summed(t.int_ints(), 4), count_parity), 2) | collect); }},
      {"shuffle-reused-across-jobs",
       [](trial& t) {
         const accumulator<int> n{t.ctx};
         const auto r = ticking(t.string_ints(), n) | reduceByKey(plus);
         t.yield(r | count);
         t.yield(r | collect);
         t.yield(n.value());
       }},
      {"shuffle-not-shared-by-equal-pipelines",
       [](trial& t) {
         const auto a = t.string_ints();
         t.yield(a | reduceByKey(plus) | count);
         t.yield(a | reduceByKey(plus) | count);
       }},
      {"skipped-stages-include-ancestors",
       [](trial& t) {
         const auto r = summed(mapped(summed(t.int_ints(), 4), count_parity), 3);
         t.yield(r | count);
         t.yield(r | count);
       }},
      {"cached-after-shuffle-still-lists-skipped-stage",
       [](trial& t) {
         const auto r = t.string_ints() | reduceByKey(plus) | cache;
         t.yield(r | count);
         t.yield(r | count);
       }},
      {"diamond-shares-one-shuffle",
       [](trial& t) {
         const auto r = summed(t.int_ints(), 3);
         t.yield(r | keys | unionAll(r | values) | collect);
       }},
      {"checkpoint-cuts-lineage",
       [](trial& t) {
         const auto r = summed(t.int_ints(), 3) | checkpoint(t.path("checkpoints"));
         t.yield(r | count);
         t.yield(r | count);
       }},
      {"localCheckpoint-cuts-lineage",
       [](trial& t) {
         const auto r = summed(t.int_ints(), 3) | cache;
         t.yield(r | count);
         t.yield(r | count);
       }},

      // Partitioners that spare a shuffle
      {"partitioner-kept",
       [](trial& t) {
         const auto r = hashed(t.int_ints(), 3);
         t.yield(r | hasPartitioner);
         t.yield(r | mapValues(itself) | hasPartitioner);
         t.yield(r | flatMapValues([](int v) { return std::array{v}; }) | hasPartitioner);
         t.yield(r | filter([](int_int) { return true; }) | hasPartitioner);
         t.yield(r | mapPartitions(std::identity{}, true) | hasPartitioner);
         t.yield(r | sample(false, 0.5, 7) | hasPartitioner);
       }},
      {"partitioner-lost",
       [](trial& t) {
         const auto a = t.int_ints();
         const auto r = hashed(a, 3);
         t.yield(r | map(std::identity{}) | hasPartitioner);
         t.yield(r | flatMap([](int_int p) { return std::array{p}; }) | hasPartitioner);
         t.yield(r | mapPartitions(std::identity{}) | hasPartitioner);
         t.yield(r | coalesce(2) | hasPartitioner);
         t.yield(r | repartition(3) | hasPartitioner);
         t.yield(r | unionAll(a) | hasPartitioner);
       }},
      {"mapValues-avoids-second-shuffle",
       [](trial& t) {
         t.yield(summed(with_values(summed(t.int_ints(), 3), [](int v) { return v + 1; }), 3) | collect);
       }},
      {"map-forces-second-shuffle",
       [](trial& t) {
         t.yield(summed(mapped(summed(t.int_ints(), 3), [](int k, int v) { return int_int{k, v + 1}; }), 3) |
                 collect);
       }},
      {"other-partition-count-forces-shuffle",
       [](trial& t) { t.yield(summed(hashed(t.int_ints(), 3), 4) | collect); }},
      {"same-partitionBy-twice-is-free",
       [](trial& t) { t.yield(hashed(hashed(t.int_ints(), 3), 3) | groupByKey | collect); }},
      {"custom-partitioner-is-inherited",
       [](trial& t) { t.yield(summed(t.int_ints() | partitionBy(by_quarter())) | collect); }},
      {"copartitioned-join-needs-no-shuffle",
       [](trial& t) { t.yield(hashed(t.int_strings(), 3) | join(hashed(t.int_ints("b"), 3)) | collect); }},
      {"join-shuffles-only-unpartitioned-side",
       [](trial& t) { t.yield(hashed(t.int_strings(), 4) | join(t.int_ints("b")) | collect); }},
      {"copartitioned-union-keeps-partitioner",
       [](trial& t) {
         const pairs r = hashed(t.int_ints(), 3) | unionAll(hashed(t.int_ints("b"), 3));
         t.yield(r | getNumPartitions);
         t.yield(summed(r) | collect);
       }},
      {"distinct-after-partitionBy",
       [](trial& t) {
         t.yield(hashed(with_values(t.int_ints(), [](int) { return 0; }), 3) | distinct | collect);
       }},
  };
}

}  // namespace spark
