#pragma once

#include <cstdint>
#include <stop_token>

namespace stagefuse {

/// Sizes that rarely need changing. Tests shrink them, so that tiny inputs reach every boundary.
struct tuning_options {
  std::int64_t read_block_bytes = 0;  ///< read from a file at a time; 256 KiB
  std::int64_t combine_keys = 0;      ///< held by a map task's combining table; 131,072
};

/// A context's settings. Zero or empty means the default.
struct options {
  std::int64_t threads = 0;      ///< tasks that run at once; one per core
  std::int64_t parallelism = 0;  ///< partitions of a source that is given no count; two per core
  std::stop_token stop_token{};  ///< once stopped, every job of the context throws `cancelled`
  tuning_options tuning{};
};

}  // namespace stagefuse
