#pragma once

#include "memory/process.hpp"
#include "support/datasets.hpp"
#include "support/failures.hpp"
#include "support/scratch_folder.hpp"

#include <string>
#include <utility>

namespace test {

inline constexpr number kib = 1 << 10;
inline constexpr number mib = 1 << 20;

/// By every job that the context remembers.
inline number spilled_bytes(const sf::context& ctx) {
  number sum = 0;
  for (const sf::job_report& job : ctx.jobs()) {
    for (const sf::stage_report& stage : job.stages) sum += stage.spilled_bytes;
  }
  return sum;
}

/// Whether a folder holds no file, neither one with a name nor one that is only open.
inline bool is_unused(const scratch_folder& folder) {
  return names_in(folder.path()).empty() && open_files_in(folder.path()).empty();
}

/// Text of a given size that begins with `seed`.
inline std::string text_of(number seed, number size) {
  std::string text = std::to_string(seed);
  text.resize(static_cast<std::size_t>(size), static_cast<char>('a' + seed % 26));
  return text;
}

using keyed_text = std::pair<number, std::string>;

/// Record i is `{i % keys, text_of(i, size)}`.
inline sf::dataset<keyed_text> keyed_texts(const sf::context& ctx, number count, number keys, number size,
                                           number partitions = 4) {
  return sf::range(ctx, 0, count, 1, partitions) |
         sf::map([=](number i) { return keyed_text{i % keys, text_of(i, size)}; });
}

}  // namespace test
