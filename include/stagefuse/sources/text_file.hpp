#pragma once

#include <optional>
#include <source_location>
#include <string_view>

#include <stagefuse/core/step.hpp>
#include <stagefuse/io/line_blocks.hpp>
#include <stagefuse/io/text_options.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/text/lines.hpp>

namespace stagefuse {
namespace detail {

class text_file_source : public file_source {
 public:
  using node_type = text_file_source;
  using reference = std::string_view&&;
  using file_source::file_source;

  class cursor {
   public:
    cursor(const text_file_source& source, task& work, std::int64_t partition)
        : task_(&work), blocks_(source, work, partition) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      const std::string_view block = blocks_.next();
      if (block.empty()) return progress::finished;
      try {
        line_cutter cutter(block);
        std::int64_t count = 0;
        bool wants_more = true;
        for (std::string_view line; wants_more && cutter.next(line); ++count)
          wants_more = sink(std::string_view(line));
        task_->report.input_records += count;
        return wants_more ? progress::more : progress::stopped;
      } catch (const parse_error& failure) {
        blocks_.rethrow_located(failure);
      }
    }

   private:
    task* task_;
    line_blocks blocks_;
  };
};

}  // namespace detail

/// The lines of text files, as `string_view`, in order. A line ends with LF, CRLF or CR, and a file's leading
/// byte-order mark is dropped; all other bytes arrive as they are. Files are listed at each action.
inline auto textFile(const context& ctx, paths input, text_options settings,
                     std::optional<std::int64_t> min_partitions = {},
                     std::source_location where = std::source_location::current()) {
  return detail::make_pipeline<detail::text_file_source>(
      ctx.state(), detail::origin{"textFile", where}, std::move(input), min_partitions,
      detail::file_cutting::anywhere, std::move(settings.encoding));
}

inline auto textFile(const context& ctx, paths input, std::optional<std::int64_t> min_partitions = {},
                     std::source_location where = std::source_location::current()) {
  return textFile(ctx, std::move(input), text_options{}, min_partitions, where);
}

inline auto textFile(paths input, text_options settings, std::optional<std::int64_t> min_partitions = {},
                     std::source_location where = std::source_location::current()) {
  return textFile(default_context(), std::move(input), std::move(settings), min_partitions, where);
}

inline auto textFile(paths input, std::optional<std::int64_t> min_partitions = {},
                     std::source_location where = std::source_location::current()) {
  return textFile(default_context(), std::move(input), min_partitions, where);
}

}  // namespace stagefuse
