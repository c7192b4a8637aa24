#pragma once

// What an option is when the user leaves it out: the environment's word, or else what suits the machine.

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/options.hpp>
#include <stagefuse/core/partitioner.hpp>
#include <stagefuse/platform/console.hpp>
#include <stagefuse/platform/machine.hpp>
#include <stagefuse/runtime/executor.hpp>

namespace stagefuse::detail {

STAGEFUSE_COLD inline const machine_limits& this_machine() {
  static const machine_limits limits = [] {
    const machine_limits group = control_group_limits();
    return machine_limits{std::min(group.cores, available_cores()),
                          std::min(group.memory_bytes, physical_memory_bytes())};
  }();
  return limits;
}

/// Bytes for a unit such as `M`, `MB` or `mib`, all powers of 1,024; or 0.
STAGEFUSE_COLD inline std::int64_t unit_bytes(std::string_view unit) noexcept {
  const auto take = [&](char letter) {
    const bool found = !unit.empty() && (unit.front() | 0x20) == letter;
    unit.remove_prefix(found ? 1 : 0);
    return found;
  };
  const int power = take('k') ? 1 : take('m') ? 2 : take('g') ? 3 : take('t') ? 4 : 0;
  if (power != 0) take('i');
  take('b');
  return unit.empty() ? std::int64_t{1} << (10 * power) : 0;
}

/// A positive whole number from the environment, or `fallback` if the variable is unset or empty.
STAGEFUSE_COLD inline std::int64_t number_from_environment(const char* name, bool is_size,
                                                           std::int64_t fallback) {
  const std::string_view text = environment_variable(name);
  if (text.empty()) return fallback;
  std::int64_t number = 0;
  const std::string_view rest = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const std::int64_t unit = is_size || rest.empty() ? unit_bytes(rest) : 0;
  if (number <= 0 || unit == 0 || number > machine_limits::none / unit) {
    fail({name, " is ", quote(text), ", but must be a positive whole number",
          is_size ? " of bytes, or a size such as 512M or 4G" : ""});
  }
  return number * unit;
}

STAGEFUSE_COLD inline void fill_default(const char* name, std::int64_t& value, std::int64_t fallback) {
  if (value < 0) fail({"options: ", name, " cannot be negative, but is ", value});
  if (value == 0) value = fallback;
}

STAGEFUSE_COLD inline options with_defaults(options given, const machine_limits& machine = this_machine()) {
  fill_default("threads", given.threads, number_from_environment("STAGEFUSE_THREADS", false, machine.cores));
  fill_default("parallelism", given.parallelism, 2 * machine.cores);
  // The other half is for results, and for the rest of the program.
  fill_default("memory_limit", given.memory_limit,
               number_from_environment("STAGEFUSE_MEMORY", true, machine.memory_bytes / 2));
  fill_default("max_line_bytes", given.max_line_bytes, 256 << 20);
  given.max_line_bytes = std::min<std::int64_t>(given.max_line_bytes, 1 << 30);
  fill_default("tuning.read_block_bytes", given.tuning.read_block_bytes, 256 << 10);
  fill_default("tuning.combine_keys", given.tuning.combine_keys, 128 << 10);
  fill_default("tuning.bucket_bytes", given.tuning.bucket_bytes, 3 << 20);
  checked_partitions("options: parallelism", given.parallelism);
  if (given.temp_dir.empty()) {
    given.temp_dir = environment_variable("STAGEFUSE_TEMP_DIR");
    std::error_code failure;
    if (given.temp_dir.empty())
      given.temp_dir = temporary_folder_on_disk();
    else if (!is_directory(given.temp_dir, failure)) {
      fail<io_error>({"STAGEFUSE_TEMP_DIR is ", quote(given.temp_dir.string()),
                      ", but the temp_dir must be a folder that exists"});
    }
  }
  return given;
}

}  // namespace stagefuse::detail
