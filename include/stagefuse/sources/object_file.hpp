#pragma once

#include <optional>
#include <source_location>
#include <span>
#include <string>
#include <vector>

#include <stagefuse/core/step.hpp>
#include <stagefuse/io/file_source.hpp>
#include <stagefuse/runtime/context.hpp>
#include <stagefuse/shuffle/bucket_reader.hpp>
#include <stagefuse/shuffle/object_type.hpp>

namespace stagefuse {
namespace detail {

class object_files : public file_source {
 public:
  object_files(context_ptr context, origin where, paths input, std::optional<std::int64_t> wanted,
               object_type type)
      : file_source(std::move(context), where, std::move(input), wanted, file_cutting::anywhere),
        type_(std::move(type)) {}

  /// Opens a piece's file as `file`, and returns the blocks that begin in the piece, were all laid end to end
  /// in the order of their records.
  STAGEFUSE_COLD bucket open(const file_piece& piece, std::optional<object_file>& file, task& work) const {
    const std::string description = quote(piece.file->path);
    claim(*piece.file);
    if (piece.file->is_seekable())
      file.emplace(piece.file->path, description);
    else
      file.emplace(work.whole->settings().temp_dir, description,
                   [&](object_file& copy) { unpack(*piece.file, copy, work); });
    type_.check(file->index(), description);

    std::span<const page> pages = file->pages();
    std::int64_t offset = 0;
    for (; !pages.empty() && offset < piece.begin; pages = pages.subspan(1))
      offset += static_cast<std::int64_t>(pages.front().size);
    std::size_t count = 0;
    for (; count < pages.size() && offset < piece.end; ++count)
      offset += static_cast<std::int64_t>(pages[count].size);
    const bucket blocks{pages.first(count)};
    work.report.input_bytes += static_cast<std::int64_t>(blocks.bytes());
    return blocks;
  }

 private:
  /// The index comes last, so a file that can only be read from its start is first copied to one that need
  /// not.
  static void unpack(const listed_file& packed, object_file& copy, const task& work) {
    input_file input(packed, 0);
    buffer<char> block;
    block.resize(std::size_t{256} << 10);
    while (const std::size_t got = input.read_some(block.data(), block.size())) {
      work.poll();
      copy.append(std::as_bytes(block.span().first(got)));
    }
  }

  /// Empty files are otherwise passed over, but even with no records an object file has a header.
  std::vector<listed_file> list() const override {
    std::vector<listed_file> files = file_source::list();
    for (const listed_file& file : files) {
      if (file.size == 0 && !file.is_stream)
        fail<io_error>({quote(file.path), " is empty, and so is not a stagefuse object file"});
    }
    return files;
  }

  object_type type_;
};

template <class T>
struct object_source {
  using node_type = object_files;
  using reference = T&&;
  static constexpr int stages = 1;

  class cursor {
   public:
    cursor(const object_files& source, task& work, std::int64_t partition)
        : source_(&source), task_(&work), pieces_(source.pieces_of(work, partition)), records_(work) {}

    template <class Sink>
    STAGEFUSE_INLINE progress next(Sink& sink) {
      std::uint64_t count = 0;
      bool wants_more = true;
      const bool more = records_.read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
        wants_more = sink(in.read<T>());
        return ++count < task_->source_block && wants_more;
      });
      task_->report.input_records += static_cast<std::int64_t>(count);
      if (!wants_more) return progress::stopped;
      if (more) return progress::more;
      if (pieces_.empty()) return progress::finished;
      records_.open(source_->open(pieces_.front(), file_, *task_));
      pieces_ = pieces_.subspan(1);
      return progress::more;
    }

   private:
    const object_files* source_;
    task* task_;
    std::span<const file_piece> pieces_;
    std::optional<object_file> file_;
    bucket_reader records_;
  };
};

}  // namespace detail

/// The records that `saveAsObjectFile` or `checkpoint` wrote, in order. A file of another type, or a damaged
/// one, is an `io_error`.
template <class T>
auto objectFile(const context& ctx, paths input, std::optional<std::int64_t> min_partitions = {},
                std::source_location where = std::source_location::current()) {
  STAGEFUSE_REQUIRE("objectFile",
                    "the record has a part that cannot be read from a file; use std::string for text, or "
                    "specialise stagefuse::serializer",
                    detail::storable<T>)
  return detail::make_pipeline<detail::object_source<T>>(ctx.state(), detail::origin{"objectFile", where},
                                                         std::move(input), min_partitions,
                                                         detail::object_type::of<T>());
}

template <class T>
auto objectFile(paths input, std::optional<std::int64_t> min_partitions = {},
                std::source_location where = std::source_location::current()) {
  return objectFile<T>(default_context(), std::move(input), min_partitions, where);
}

}  // namespace stagefuse
