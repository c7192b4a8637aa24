#pragma once

// Every recorded case whose answer is not simply Scala Spark's. docs/from-spark.md explains each to users.

#include <array>
#include <string_view>

namespace spark {

namespace reason {
constexpr std::string_view afresh = "each action computes afresh unless cache says otherwise";
constexpr std::string_view cache_is_a_handle =
    "a full cache lets go of its lineage, and its last handle frees it";
constexpr std::string_view input_runs_once =
    "a sort or zipWithIndex runs its input once, inside the action's one job";
constexpr std::string_view mixed_keys =
    "keys are mixed before they are partitioned, so k does not land in k % n";
constexpr std::string_view bytes_kept = "bytes are never replaced";
constexpr std::string_view mean_of_nothing = "the mean of nothing is an error";
constexpr std::string_view repeated_key = "a repeated key in collectAsMap is an error";
}  // namespace reason

/// A place where we depart from Spark on purpose.
struct departure {
  std::string_view id;
  std::string_view why;
  /// JSON: our `results`, `error`, `tasks` or `shuffle_records`, in place of Spark's. If it is empty, the
  /// program gets Spark's answer by another spelling.
  std::string_view ours{};
};

inline constexpr auto departures = std::to_array<departure>({
    {"shuffle-reused-across-jobs", reason::afresh,
     R"({"results": [3, [["a", 15], ["b", 9], ["c", 4]], 14], "tasks": [[3, 3], [3, 3]], "shuffle_records": [[6, 0], [6, 0]]})"},
    {"skipped-stages-include-ancestors", reason::afresh,
     R"({"tasks": [[2, 4, 3], [2, 4, 3]], "shuffle_records": null})"},

    {"cache-then-unpersist", reason::cache_is_a_handle},
    {"localCheckpoint-cuts-lineage", reason::cache_is_a_handle},

    {"zipWithIndex", reason::input_runs_once, R"({"tasks": [[3, 3]], "shuffle_records": [[7, 0]]})"},
    {"sortByKey", reason::input_runs_once, R"({"tasks": [[2, 2]], "shuffle_records": [[8, 0]]})"},
    {"sortByKey-descending", reason::input_runs_once, R"({"tasks": [[2, 3]], "shuffle_records": [[8, 0]]})"},
    {"sortByKey-empty", reason::input_runs_once, R"({"tasks": [[2, 2]], "shuffle_records": [[0, 0]]})"},
    {"sortByKey-few-distinct-keys", reason::input_runs_once,
     R"({"results": [6, [1, 1, 2, 2]], "tasks": [[2, 6]], "shuffle_records": [[4, 0]]})"},
    {"sortBy-tuple-key", reason::input_runs_once, R"({"tasks": [[3, 3]], "shuffle_records": [[7, 0]]})"},
    {"sortBy-non-ascii", reason::input_runs_once, R"({"tasks": [[2, 2]], "shuffle_records": [[7, 0]]})"},
    {"sortBy-evaluates-its-input-again", reason::input_runs_once,
     R"({"results": [[1, 2, 3, 3, 3, 5, 5, 7, 8, 9], 10], "tasks": [[3, 3]], "shuffle_records": [[10, 0]]})"},
    {"filterByRange-prunes-partitions", reason::input_runs_once,
     R"({"tasks": [[2, 3]], "shuffle_records": [[8, 0]]})"},

    // These pass k % n as a custom_partitioner. A test of its own shows what hash_partitioner does.
    {"partitionBy-hash", reason::mixed_keys},
    {"partitionBy-negative-keys", reason::mixed_keys},
    {"repartitionAndSortWithinPartitions", reason::mixed_keys},
    {"take-after-shuffle", reason::mixed_keys},
    // The second shuffle combines within each partition of the first, so its size shows where keys went.
    {"two-shuffles-three-stages", reason::mixed_keys, R"({"shuffle_records": [[8, 4, 0]]})"},

    {"textFile-invalid-utf8", reason::bytes_kept, "{\"results\": [[\"caf\xe9\", \"ok\\u0000\"]]}"},
    {"stats-empty", reason::mean_of_nothing, R"({"results": [0, "error", "error", "error"]})"},
    {"collectAsMap-last-value-wins", reason::repeated_key, R"({"error": true})"},
});

/// Spark's two engines disagree on these results, and ours are PySpark's.
inline constexpr auto results_as_in_pyspark = std::to_array<std::string_view>({
    "sortBy-non-ascii",                // by code point, not by UTF-16 unit
    "treeAggregate-non-neutral-zero",  // the zero enters once for each partition
    "histogram-explicit-edges",        // the edges come back with the counts
    "histogram-nan",                   // NaN is left out
});

}  // namespace spark
