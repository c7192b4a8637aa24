#include "spark/programs.hpp"

#include <map>

namespace spark {
namespace {

using namespace stagefuse;

std::string str(int number) { return std::to_string(number); }
int total(const stream<int>& numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0); }
std::vector<int> upto_remainder(int number) { return upto(number % 3); }

template <class T>
std::vector<std::vector<T>> partitions_of(const dataset<T>& input) {
  return input | glom | collect;
}

void yield_partitions(trial& t, const dataset<int>& input) { t.yield(partitions_of(input)); }

}  // namespace

std::vector<program> narrow_programs() {
  return {
      {"parallelize-even", [](trial& t) { yield_partitions(t, parallelize(t.ctx, upto(6), 3)); }},
      {"parallelize-uneven", [](trial& t) { yield_partitions(t, parallelize(t.ctx, upto(10), 4)); }},
      {"parallelize-more-partitions-than-elements",
       [](trial& t) { yield_partitions(t, parallelize(t.ctx, upto(3), 5)); }},
      {"parallelize-empty", [](trial& t) { yield_partitions(t, t.ints()); }},
      {"parallelize-zero-partitions", [](trial& t) { yield_partitions(t, parallelize(t.ctx, upto(3), 0)); }},
      {"range-step", [](trial& t) { t.yield(range(t.ctx, 0, 20, 3, 3) | glom | collect); }},
      {"range-descending", [](trial& t) { t.yield(range(t.ctx, 10, 0, -3, 2) | glom | collect); }},
      {"emptyRDD",
       [](trial& t) {
         const dataset<int> r = emptyDataset<int>(t.ctx);
         t.yield(r | getNumPartitions);
         t.yield(r | collect);
         t.yield(r | count);
       }},
      {"map", [](trial& t) { t.yield(t.ints() | map([](int x) { return x * x; }) | collect); }},
      {"filter-keeps-empty-partitions",
       [](trial& t) { yield_partitions(t, t.ints() | filter([](int x) { return x > 6; })); }},
      {"flatMap", [](trial& t) { yield_partitions(t, t.ints() | flatMap(upto_remainder)); }},
      {"narrow-chain-is-one-stage",
       [](trial& t) {
         t.yield(t.ints() | map([](int x) { return x + 1; }) | filter([](int x) { return x % 2 == 0; }) |
                 flatMap([](int x) { return std::vector{x, -x}; }) | map(str) | collect);
       }},
      {"mapPartitions-runs-on-empty-partitions",
       [](trial& t) {
         t.yield(t.ints() | mapPartitions([](const stream<int>& xs) { return std::vector{total(xs)}; }) |
                 collect);
       }},
      {"mapPartitionsWithIndex",
       [](trial& t) {
         const auto with_index = [](std::int64_t index, const stream<int>& xs) {
           return xs | std::views::transform([index](int x) { return int_int(index, x); });
         };
         t.yield(t.ints() | mapPartitionsWithIndex(with_index) | collect);
       }},
      {"keyBy-keys-values",
       [](trial& t) {
         const auto r = t.strings() | keyBy([](const std::string& w) { return static_cast<int>(w.size()); });
         t.yield(r | collect);
         t.yield(r | keys | collect);
         t.yield(r | values | collect);
       }},
      {"mapValues",
       [](trial& t) { t.yield(t.string_ints() | mapValues([](int v) { return v * 10; }) | collect); }},
      {"flatMapValues", [](trial& t) { t.yield(t.string_ints() | flatMapValues(upto_remainder) | collect); }},
      {"union-keeps-duplicates-and-partitions",
       [](trial& t) { yield_partitions(t, t.ints() | unionAll(t.ints("b"))); }},
      {"zip",
       [](trial& t) {
         const auto a = t.ints();
         t.yield(a | zip(a | map(str)) | collect);
       }},
      {"zip-unequal-partition-counts", [](trial& t) { t.yield(t.ints() | zip(t.ints("b")) | collect); }},
      {"zip-unequal-lengths", [](trial& t) { t.yield(t.ints() | zip(t.ints("b")) | collect); }},
      {"zipPartitions",
       [](trial& t) {
         const auto summary = [](const stream<int>& xs, const stream<std::string>& ys) {
           return std::vector{int_int(total(xs), std::distance(ys.begin(), ys.end()))};
         };
         t.yield(t.ints() | zipPartitions(t.strings("b"), summary) | collect);
       }},
      {"zipWithIndex", [](trial& t) { t.yield(t.strings() | zipWithIndex | collect); }},
      {"zipWithIndex-one-partition", [](trial& t) { t.yield(t.strings() | zipWithIndex | collect); }},
      {"zipWithUniqueId", [](trial& t) { t.yield(t.strings() | zipWithUniqueId | collect); }},
      {"cartesian", [](trial& t) { t.yield(t.ints() | cartesian(t.strings("b")) | glom | collect); }},
      {"cartesian-with-empty",
       [](trial& t) {
         const auto r = t.ints() | cartesian(t.ints("b"));
         t.yield(r | getNumPartitions);
         t.yield(r | collect);
       }},
      {"coalesce-down", [](trial& t) { yield_partitions(t, t.ints() | coalesce(2)); }},
      {"coalesce-cannot-grow", [](trial& t) { yield_partitions(t, t.ints() | coalesce(7)); }},
      {"coalesce-zero", [](trial& t) { yield_partitions(t, t.ints() | coalesce(0)); }},
      {"pipe", [](trial& t) { t.yield(t.strings() | pipe({"tr", "a-z", "A-Z"}) | collect); }},
      {"sample-none-and-all",
       [](trial& t) {
         t.yield(t.ints() | sample(false, 0.0, 7) | collect);
         t.yield(t.ints() | sample(false, 1.0, 7) | collect);
       }},
      {"sample-negative-fraction", [](trial& t) { t.yield(t.ints() | sample(false, -0.5, 7) | collect); }},
      {"sampleByKey",
       [](trial& t) {
         const std::map<std::string, double> fractions{{"a", 1.0}, {"b", 0.0}, {"c", 1.0}};
         t.yield(t.string_ints() | sampleByKey(false, fractions, 7) | collect);
       }},
      {"randomSplit-is-a-partition",
       [](trial& t) {
         const auto s = t.ints() | randomSplit({3.0, 1.0}, 7);
         t.yield(s.at(0) | unionAll(s.at(1)) | collect);
       }},
      {"broadcast-map-side-join",
       [](trial& t) {
         const auto m = broadcast(std::map<std::string, int>{{"a", 10}, {"b", 20}});
         const auto weigh = [m](const std::string& key, int v) {
           return m->contains(key) ? v * m->at(key) : 0;
         };
         t.yield(t.string_ints() | map(weigh) | collect);
       }},
      {"user-function-throws", [](trial& t) { t.yield(t.strings() | map(parse<int>) | collect); }},
      {"no-cache-recomputes",
       [](trial& t) {
         const accumulator<int> n{t.ctx};
         const auto r = ticking(t.ints(), n);
         t.yield(r | count);
         t.yield(r | count);
         t.yield(n.value());
       }},
      {"cache-then-unpersist",
       [](trial& t) {
         const accumulator<int> n{t.ctx};
         const auto uncached = ticking(t.ints(), n);
         auto r = uncached | cache;
         t.yield(n.value());
         t.yield(r | count);
         t.yield(r | count);
         t.yield(n.value());
         r = uncached;
         t.yield(r | count);
         t.yield(n.value());
       }},
      {"cache-fills-by-partition",
       [](trial& t) {
         const accumulator<int> n{t.ctx};
         const auto r = ticking(t.ints(), n) | cache;
         t.yield(r | first);
         t.yield(n.value());
         t.yield(r | count);
         t.yield(n.value());
       }},
  };
}

}  // namespace spark
