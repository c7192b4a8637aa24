#pragma once

#include <cstdint>
#include <optional>
#include <source_location>
#include <string>
#include <string_view>

#include <stagefuse/core/step.hpp>
#include <stagefuse/io/bad_rows.hpp>
#include <stagefuse/io/line_blocks.hpp>
#include <stagefuse/json/line_parser.hpp>
#include <stagefuse/runtime/context.hpp>

namespace stagefuse {

struct json_options {
  /// How many objects and arrays may enclose a value. A line that nests deeper is a bad row.
  std::int64_t max_depth = 1024;
  /// Reads NaN, Infinity and -Infinity, as Python and DuckDB write them, as if they were in quotes.
  bool allow_bare_nan = false;
  date_order dates = date_order::unknown;  ///< for those such as 01/02/2024
  std::string encoding{};                  ///< a name that iconv knows, such as "UTF-16"; by default, UTF-8
  bool skip_bad_rows = false;              ///< they are counted in the stage's report
  bad_row_handler on_bad_row{};
};

namespace detail {

static_assert(block_padding >= json_line_parser::padding);

template <class T>
class json_lines_source final : public file_source {
 public:
  using node_type = json_lines_source;
  using reference = T&&;

  json_lines_source(context_ptr context, origin where, paths input, json_options options,
                    std::optional<std::int64_t> wanted)
      : file_source(std::move(context), where, std::move(input), wanted, file_cutting::anywhere,
                    options.encoding),
        options_(std::move(options)) {
    // Parsing takes no stack, but filling and destroying a record that contains itself does.
    constexpr std::int64_t deepest = nesting_of<T>() == nesting::recursive ? 1024 : 1'000'000;
    if (options_.max_depth < 1 || options_.max_depth > deepest)
      fail({"jsonLinesFile: max_depth must be from 1 to ", deepest, " for this record, not ",
            options_.max_depth});
  }

  class cursor {
   public:
    cursor(const json_lines_source& source, task& work, std::int64_t partition)
        : options_(&source.options_),
          task_(&work),
          blocks_(source, work, partition),
          parser_({static_cast<std::size_t>(options_->max_depth), options_->allow_bare_nan},
                  options_->dates) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      const std::string_view block = blocks_.next();
      if (block.empty()) return progress::finished;
      line_cutter cutter(block);
      std::int64_t count = 0;
      bool wants_more = true;
      for (std::string_view line; wants_more && cutter.next(line);) {
        T record{};
        const json_line outcome = parser_.read(line, record);
        if (outcome == json_line::record) [[likely]] {
          ++count;
          wants_more = sink(std::move(record));
        } else if (outcome == json_line::bad) {
          reject(line);
        }
      }
      task_->report.input_records += count;
      return wants_more ? progress::more : progress::stopped;
    }

   private:
    STAGEFUSE_COLD void reject(std::string_view line) {
      const auto& fault = parser_.fault();
      // An ambiguous date is in a good row, which must not be skipped.
      const json_options strict;
      const bool is_ambiguous = fault.reason.find(ambiguous_date) != std::string::npos;
      blocks_.reject(is_ambiguous ? strict : *options_, line, fault.culprit.data(), fault.reason);
    }

    const json_options* options_;
    task* task_;
    line_blocks blocks_;
    json_line_parser parser_;
  };

 private:
  json_options options_;
};

}  // namespace detail

/// A `T` for each line of JSON in the files, in order. `T` is a Hana struct, whose members take the values of
/// the keys with their names; other keys are ignored, and blank lines too. A `string_view` member is valid
/// while the record is pushed through its stage. A line that does not give a `T` is a bad row: see
/// `json_options`.
template <class T>
auto jsonLinesFile(const context& ctx, paths input, json_options options = {},
                   std::optional<std::int64_t> min_partitions = {},
                   std::source_location where = std::source_location::current()) {
  STAGEFUSE_REQUIRE("jsonLinesFile", "needs a Hana struct whose members are " STAGEFUSE_NESTED_MEMBERS,
                    detail::nested_record<T>)
  {
    return detail::make_pipeline<detail::json_lines_source<T>>(
        ctx.state(), detail::origin{"jsonLinesFile", where}, std::move(input), std::move(options),
        min_partitions);
  }
}

template <class T>
auto jsonLinesFile(paths input, json_options options = {}, std::optional<std::int64_t> min_partitions = {},
                   std::source_location where = std::source_location::current()) {
  return jsonLinesFile<T>(default_context(), std::move(input), std::move(options), min_partitions, where);
}

template <class T>
auto jsonLinesFile(const context& ctx, paths input, std::integral auto min_partitions,
                   std::source_location where = std::source_location::current()) {
  return jsonLinesFile<T>(ctx, std::move(input), {}, min_partitions, where);
}

template <class T>
auto jsonLinesFile(paths input, std::integral auto min_partitions,
                   std::source_location where = std::source_location::current()) {
  return jsonLinesFile<T>(default_context(), std::move(input), {}, min_partitions, where);
}

}  // namespace stagefuse
