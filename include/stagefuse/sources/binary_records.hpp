#pragma once

#include <optional>
#include <source_location>
#include <span>
#include <vector>

#include <stagefuse/core/bytes.hpp>
#include <stagefuse/core/pointer_free.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/io/record_reader.hpp>
#include <stagefuse/runtime/context.hpp>

namespace stagefuse {
namespace detail {

template <class T>
class binary_source final : public file_source {
 public:
  using node_type = binary_source;
  using reference = T&&;
  using file_source::file_source;

  class cursor {
   public:
    cursor(const binary_source& source, task& work, std::int64_t partition)
        : task_(&work), reader_(source, work, partition, sizeof(T)) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      const std::span<const char> block = reader_.next();
      if (block.empty()) return progress::finished;
      std::size_t at = 0;
      bool wants_more = true;
      for (; wants_more && at != block.size(); at += sizeof(T))
        wants_more = sink(detail::load<T>(block.data() + at));
      task_->report.input_records += static_cast<std::int64_t>(at / sizeof(T));
      return wants_more ? progress::more : progress::stopped;
    }

   private:
    task* task_;
    record_reader reader_;
  };

 private:
  /// A file of another type is best refused before any of it has passed for records.
  std::vector<listed_file> list() const override {
    std::vector<listed_file> files = file_source::list();
    for (const listed_file& file : files) {
      if (file.is_seekable()) check_whole_records(file, file.size, sizeof(T));
    }
    return files;
  }
};

}  // namespace detail

/// The records of files that hold nothing but values of T, end to end, as they lie in memory. A file whose
/// size is no multiple of T's is an error.
template <class T>
auto binaryRecords(const context& ctx, paths input, std::optional<std::int64_t> min_partitions = {},
                   std::source_location where = std::source_location::current()) {
  STAGEFUSE_REQUIRE("binaryRecords",
                    "the record must be trivially copyable, with no pointer or view in it; use numbers and "
                    "arrays of them, or objectFile",
                    detail::pointer_free<T>)
  return detail::make_pipeline<detail::binary_source<T>>(ctx.state(), detail::origin{"binaryRecords", where},
                                                         std::move(input), min_partitions,
                                                         detail::file_cutting::anywhere);
}

template <class T>
auto binaryRecords(paths input, std::optional<std::int64_t> min_partitions = {},
                   std::source_location where = std::source_location::current()) {
  return binaryRecords<T>(default_context(), std::move(input), min_partitions, where);
}

}  // namespace stagefuse
