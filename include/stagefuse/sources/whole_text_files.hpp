#pragma once

#include <optional>
#include <source_location>
#include <string_view>
#include <utility>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/io/file_source.hpp>
#include <stagefuse/io/locate.hpp>
#include <stagefuse/io/text_options.hpp>
#include <stagefuse/runtime/context.hpp>

namespace stagefuse {
namespace detail {

class whole_files_source final : public file_source {
 public:
  using node_type = whole_files_source;
  using reference = std::pair<std::string_view, std::string_view>&&;
  using file_source::file_source;

  class cursor {
   public:
    cursor(const whole_files_source& source, task& work, std::int64_t partition)
        : source_(&source), task_(&work), pieces_(source.pieces_of(work, partition)), charge_(*work.budget) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      const listed_file& file = *pieces_.front().file;
      pieces_ = pieces_.subspan(1);
      const std::string_view text = read(file);
      try {
        if (!sink(std::pair<std::string_view, std::string_view>(file.path, text))) return progress::stopped;
      } catch (const parse_error& failure) {
        rethrow_located(failure, file, text);
      }
      return pieces_.empty() ? progress::finished : progress::more;
    }

   private:
    STAGEFUSE_NOINLINE std::string_view read(const listed_file& file) {
      constexpr std::size_t most_between_polls = std::size_t{16} << 20;
      source_->claim(file);
      input_file input(file, 0);
      memory_.clear();
      make_room(file, static_cast<std::size_t>(file.size));
      for (std::size_t got = 1; got != 0;) {
        task_->poll();
        make_room(file, memory_.size());
        got =
            input.read_some(memory_.end(), std::min(memory_.capacity() - memory_.size(), most_between_polls));
        memory_.resize(memory_.size() + got);
      }
      ++task_->report.input_records;
      task_->report.input_bytes += input.offset();
      return {memory_.data(), memory_.size()};
    }

    void make_room(const listed_file& file, std::size_t bytes) {
      if (bytes < memory_.capacity()) return;
      charge_.set_pinned(bytes, message({"wholeTextFiles: ", quote(file.path)}), "read it with textFile");
      memory_.reserve(bytes < huge_page_bytes ? bytes + 1 : round_up(bytes + 1, huge_page_bytes));
    }

    const whole_files_source* source_;
    task* task_;
    std::span<const file_piece> pieces_;
    buffer<char> memory_;
    memory_charge charge_;
  };
};

}  // namespace detail

/// One `pair<string_view, string_view>` for each file: its path, and every byte of it. A partition takes
/// whole files, in order, until it holds ceil(total bytes / min_partitions) or more.
inline auto wholeTextFiles(const context& ctx, paths input, text_options settings,
                           std::optional<std::int64_t> min_partitions = {},
                           std::source_location where = std::source_location::current()) {
  return detail::make_pipeline<detail::whole_files_source>(
      ctx.state(), detail::origin{"wholeTextFiles", where}, std::move(input), min_partitions,
      detail::file_cutting::whole, std::move(settings.encoding));
}

inline auto wholeTextFiles(const context& ctx, paths input, std::optional<std::int64_t> min_partitions = {},
                           std::source_location where = std::source_location::current()) {
  return wholeTextFiles(ctx, std::move(input), text_options{}, min_partitions, where);
}

inline auto wholeTextFiles(paths input, text_options settings,
                           std::optional<std::int64_t> min_partitions = {},
                           std::source_location where = std::source_location::current()) {
  return wholeTextFiles(default_context(), std::move(input), std::move(settings), min_partitions, where);
}

inline auto wholeTextFiles(paths input, std::optional<std::int64_t> min_partitions = {},
                           std::source_location where = std::source_location::current()) {
  return wholeTextFiles(default_context(), std::move(input), min_partitions, where);
}

}  // namespace stagefuse
