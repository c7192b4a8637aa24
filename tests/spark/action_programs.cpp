#include "spark/programs.hpp"

namespace spark {
namespace {

using namespace stagefuse;

bool shorter(const std::string& a, const std::string& b) { return a.size() < b.size(); }

void yield_stats(trial& t, const dataset<double>& input) {
  const statistics s = input | stats;
  t.yield(std::vector<std::pair<std::string, double>>{
      {"count", s.count}, {"mean", s.mean}, {"stdev", s.stdev}, {"min", s.min}, {"max", s.max}});
}

void yield_histogram(trial& t, const histogram_result& result) {
  t.yield(std::pair{result.edges, result.counts});
}

/// For a statement that fails without ending its program.
void or_yield_error(trial& t, void (*statement)(trial&)) {
  try {
    statement(t);
  } catch (const error&) {
    t.yield("error");
  }
}

}  // namespace

std::vector<program> action_programs() {
  return {
      {"count",
       [](trial& t) {
         t.yield(t.ints() | count);
         t.yield(t.ints("b") | count);
       }},
      {"first", [](trial& t) { t.yield(t.ints() | first); }},
      {"first-empty", [](trial& t) { t.yield(t.ints() | first); }},
      {"take-from-first-partition", [](trial& t) { t.yield(t.ints() | take(2)); }},
      {"take-zero", [](trial& t) { t.yield(t.ints() | take(0)); }},
      {"take-more-than-there-is", [](trial& t) { t.yield(t.ints() | take(50)); }},
      {"take-scales-up-over-empty-partitions",
       [](trial& t) { t.yield(t.ints() | filter([](int x) { return x > 21; }) | take(1)); }},
      {"take-stops-early",
       [](trial& t) {
         const accumulator<int> n{t.ctx};
         t.yield(ticking(t.ints(), n) | take(2));
         t.yield(n.value());
       }},
      {"isEmpty",
       [](trial& t) {
         t.yield(t.ints() | isEmpty);
         t.yield(t.ints("b") | isEmpty);
       }},
      {"top",
       [](trial& t) {
         for (const int n : {4, 0, 20}) t.yield(t.ints() | top(n));
       }},
      {"top-by-key",
       [](trial& t) {
         const auto by_length_then_text = [](const std::string& a, const std::string& b) {
           return a.size() == b.size() ? a < b : shorter(a, b);
         };
         t.yield(t.strings() | top(2, by_length_then_text));
       }},
      {"takeOrdered",
       [](trial& t) {
         t.yield(t.ints() | takeOrdered(4));
         t.yield(t.ints() | takeOrdered(3, std::greater{}));
       }},
      {"takeSample-sizes",
       [](trial& t) {
         t.yield((t.ints() | takeSample(false, 50, 7)).size());
         t.yield((t.ints() | takeSample(false, 0, 7)).size());
         t.yield((t.ints() | takeSample(true, 15, 7)).size());
       }},
      {"reduce-skips-empty-partitions",
       [](trial& t) { t.yield(t.ints() | reduce(+[](int x, int y) { return x * y; })); }},
      {"reduce-empty", [](trial& t) { t.yield(t.ints() | reduce(plus)); }},
      {"treeReduce", [](trial& t) { t.yield(t.ints() | treeReduce(plus, 2)); }},
      {"treeReduce-empty", [](trial& t) { t.yield(t.ints() | treeReduce(plus, 2)); }},
      {"fold-non-neutral-zero", [](trial& t) { t.yield(t.ints() | fold(100, plus)); }},
      {"fold-empty", [](trial& t) { t.yield(t.ints() | fold(1, plus)); }},
      {"aggregate-non-neutral-zero",
       [](trial& t) {
         const auto add = [](int_int s, int x) { return int_int{s.first + x, s.second + 1}; };
         const auto merge = [](int_int s, int_int u) {
           return int_int{s.first + u.first, s.second + u.second};
         };
         t.yield(t.ints() | aggregate(int_int{10, 1}, add, merge));
       }},
      {"treeAggregate-non-neutral-zero",
       [](trial& t) { t.yield(t.ints() | treeAggregate(100, plus, plus, 2)); }},
      {"min-max",
       [](trial& t) {
         t.yield(t.ints() | min);
         t.yield(t.ints() | max);
         t.yield(t.strings("b") | max(shorter));
       }},
      {"max-empty", [](trial& t) { t.yield(t.ints() | max); }},
      {"countByValue", [](trial& t) { t.yield(t.strings() | countByValue); }},
      {"countByKey", [](trial& t) { t.yield(t.string_ints() | countByKey); }},
      {"collectAsMap-last-value-wins", [](trial& t) { t.yield(t.string_ints() | collectAsMap); }},
      {"reduceByKeyLocally", [](trial& t) { t.yield(t.string_ints() | reduceByKeyLocally(plus)); }},
      {"lookup",
       [](trial& t) {
         t.yield(t.string_ints() | lookup("a"));
         t.yield(t.string_ints() | lookup("z"));
       }},
      {"toLocalIterator", [](trial& t) { t.yield(t.ints() | toLocalIterator); }},
      {"foreach-and-foreachPartition",
       [](trial& t) {
         const accumulator<int> n{t.ctx};
         t.ints() | forEach([n](int x) { n.add(x); });
         t.yield(n.value());
         t.ints() | foreachPartition([n](const stream<int>&) { n.add(100); });
         t.yield(n.value());
       }},
      {"countApproxDistinct", [](trial& t) { t.yield(t.ints() | countApproxDistinct(0.05)); }},

      // Statistics
      {"sum-mean",
       [](trial& t) {
         t.yield(t.doubles() | sum);
         t.yield(t.doubles() | mean);
       }},
      {"variance-stdev",
       [](trial& t) {
         t.yield(t.doubles() | variance);
         t.yield(t.doubles() | stdev);
         t.yield(t.doubles() | sampleVariance);
         t.yield(t.doubles() | sampleStdev);
       }},
      {"stats", [](trial& t) { yield_stats(t, t.doubles()); }},
      {"stats-empty",
       [](trial& t) {
         t.yield(t.doubles() | sum);
         or_yield_error(t, [](trial& u) { u.yield(u.doubles() | mean); });
         or_yield_error(t, [](trial& u) { u.yield(u.doubles() | variance); });
         or_yield_error(t, [](trial& u) { yield_stats(u, u.doubles()); });
       }},
      {"sampleVariance-one-element",
       [](trial& t) {
         t.yield(t.doubles() | variance);
         t.yield(t.doubles() | sampleVariance);
       }},
      {"sum-of-large-integers", [](trial& t) { t.yield(t.ints() | sum); }},
      {"histogram-bucket-count", [](trial& t) { yield_histogram(t, t.doubles() | histogram(4)); }},
      {"histogram-explicit-edges",
       [](trial& t) { yield_histogram(t, t.doubles() | histogram({2.0, 4.0, 5.0, 7.25})); }},
      {"histogram-all-equal", [](trial& t) { yield_histogram(t, t.doubles() | histogram(3)); }},
      {"histogram-nan", [](trial& t) { yield_histogram(t, t.doubles() | histogram(2)); }},
      {"histogram-empty", [](trial& t) { yield_histogram(t, t.doubles() | histogram(2)); }},
  };
}

}  // namespace spark
