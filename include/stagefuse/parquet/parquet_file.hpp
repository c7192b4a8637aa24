#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <source_location>
#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/io/file_source.hpp>
#include <stagefuse/parquet/row_groups.hpp>
#include <stagefuse/parquet/row_reader.hpp>
#include <stagefuse/runtime/context.hpp>

namespace stagefuse {
namespace detail {

template <class T>
class parquet_source final : public file_source {
 public:
  using node_type = parquet_source;
  using reference = T&&;
  using file_source::file_source;

  class cursor {
   public:
    cursor(const parquet_source& source, task& work, std::int64_t partition)
        : task_(&work), groups_(source.pieces_of(work, partition)) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      if (rows_left_ == 0 && !next_group()) return progress::finished;
      std::size_t count = 0;
      bool wants_more = true;
      const std::size_t run = reader_->start_run(std::min<std::size_t>(rows_left_, task_->source_block));
      for (; wants_more && count < run; ++count) {
        T record{};
        reader_->read(count, record);
        wants_more = sink(std::move(record));
      }
      rows_left_ -= count;
      task_->report.input_records += static_cast<std::int64_t>(count);
      return wants_more ? progress::more : progress::stopped;
    }

   private:
    STAGEFUSE_NOINLINE bool next_group() {
      reader_.reset();
      if (!groups_.next()) return false;
      reader_.emplace(groups_.whole_row(task_->report));
      rows_left_ = groups_.rows();
      return true;
    }

    task* task_;
    row_groups groups_;
    std::optional<row_reader<T>> reader_;
    std::size_t rows_left_ = 0;
  };

 private:
  STAGEFUSE_COLD std::vector<listed_file> list() const override {
    std::vector<listed_file> files = file_source::list();
    for (const listed_file& file : files) {
      if (file.is_stream)
        fail<io_error>({"cannot read ", quote(file.path), " as Parquet: it is a pipe or device"});
      // No task would open it, and so none would find that it is not Parquet.
      if (file.size == 0) fail<parse_error>({"cannot read ", quote(file.path), " as Parquet: it is empty"});
    }
    return files;
  }
};

}  // namespace detail

/// A `T` for each row of Parquet files, in order. `T` is a Hana struct, whose members read the columns with
/// their names; no other column is read. Partitions take whole row groups. A `string_view` member is valid
/// while the record is pushed through its stage. A column that is missing or does not suit its member is a
/// `parse_error`.
template <class T>
auto parquetFile(const context& ctx, paths input, std::optional<std::int64_t> min_partitions = {},
                 std::source_location where = std::source_location::current()) {
  STAGEFUSE_REQUIRE("parquetFile",
                    "needs a Hana struct, not recursive, whose members are " STAGEFUSE_NESTED_MEMBERS,
                    detail::finite_record<T>)
  {
    return detail::make_pipeline<detail::parquet_source<T>>(ctx.state(), detail::origin{"parquetFile", where},
                                                            std::move(input), min_partitions,
                                                            detail::file_cutting::anywhere);
  }
}

template <class T>
auto parquetFile(paths input, std::optional<std::int64_t> min_partitions = {},
                 std::source_location where = std::source_location::current()) {
  return parquetFile<T>(default_context(), std::move(input), min_partitions, where);
}

}  // namespace stagefuse
