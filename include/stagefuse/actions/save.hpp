#pragma once

// What every save shares. A save prepares a `staging`, has its tasks write files into it, and commits it.
// What goes into a file is up to a format, of which each task has its own copy. There are two kinds.
//
// A stream format writes to an `output`, which does the compressing. Its partitions are joined end to end to
// make a single file, so that stays parallel. It has:
//   `extension`                    of its parts, such as ".csv"
//   `begin(output&)`, `end(output&)`  once for each file
//   `record(output&, const R&)`
//   `end_partition(output&)`          if it needs to know
//
// A file format needs a file to itself, so one task writes a single file. It has `extension`, and
// `open(const file_to_write&)`, which returns a writer with `record(const R&)` and `finish()`, which closes
// the file and returns its size. Compression is its own affair.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <stagefuse/core/require.hpp>
#include <stagefuse/core/step.hpp>
#include <stagefuse/io/ordered_writer.hpp>
#include <stagefuse/io/output.hpp>
#include <stagefuse/io/output_file.hpp>
#include <stagefuse/io/save_options.hpp>
#include <stagefuse/io/staging.hpp>
#include <stagefuse/runtime/action.hpp>

namespace stagefuse::detail {

template <class Format>
concept file_format = requires(Format format, const file_to_write& file) { format.open(file); };

/// Names the files of a save. It needs only the draft's path, and so works in any process that can see that.
class file_names {
 public:
  file_names(std::filesystem::path draft, std::filesystem::path target, std::string extension,
             std::int64_t partitions)
      : draft_(std::move(draft)),
        target_(std::move(target)),
        extension_(std::move(extension)),
        // More than Spark's five only where names would otherwise sort out of order.
        digits_(std::max<std::size_t>(message({partitions - 1}).size(), 5)) {}

  file_to_write single() const { return {draft_, target_.string()}; }

  STAGEFUSE_COLD file_to_write part(std::int64_t partition) const {
    const std::string number = message({partition});
    const std::string name =
        message({"part-", std::string(digits_ - number.size(), '0'), number, extension_});
    return {draft_ / name, (target_ / name).string()};
  }

 private:
  std::filesystem::path draft_;
  std::filesystem::path target_;
  std::string extension_;
  std::size_t digits_;
};

/// A stream format and its pipeline, with their types erased.
struct stream_content {
  function_ref<void(output&, task*, bool is_first, bool is_last)> fill;
  compression packing = compression::none;

  /// One task's share of a file. With no task, there are no records.
  STAGEFUSE_NOINLINE void write(output::receiver take, task* work, bool is_first, bool is_last) const {
    output out(take, make_codec(packing, direction::write, {}));
    fill(out, work, is_first, is_last);
    out.finish();
    if (work != nullptr) work->report.output_bytes += out.bytes_written();
  }
};

/// Runs the job, and hands `take` the bytes of all partitions as one stream, from one thread at a time.
/// In a cluster, only that of rank 0 is called.
STAGEFUSE_COLD inline void write_in_order(action& run, const stream_content& content, output::receiver take,
                                          std::int64_t most_held = std::numeric_limits<std::int64_t>::max()) {
  const std::size_t tasks = run.all_partitions().size();
  ordered_writer writer(tasks, take, most_held);
  run.run(run.all_partitions(), [&](task& work) {
    content.write([&](std::string_view bytes) { writer.write(bytes, work); }, &work, work.index == 0,
                  work.index + 1 == tasks);
    writer.finish(work);
  });
  if (tasks == 0 && is_leader(run.peers())) content.write(take, nullptr, true, true);
  if (run.peers() != nullptr)
    run.peers()->funnel([&](output::receiver send) { writer.hand_over(send, run.stop()); }, take);
}

/// Has `fill` write into the draft of `target`, and commits that once it has succeeded on every rank.
STAGEFUSE_COLD inline void write_staged(action& run, const std::filesystem::path& target,
                                        const save_options& options,
                                        function_ref<void(const std::filesystem::path&)> fill) {
  run.require_same(mix(hash_of(target.string()), options.single_file ? 1 : 0), "the path of a save");
  std::optional<staging> staged;
  if (is_leader(run.peers())) staged.emplace(target, options);
  fill(from_leader(run.peers(), staged ? staged->draft().string() : ""));
  wait_for_all(run.peers());
  if (staged) staged->commit();
}

/// Files are read by their names, so a single file's must agree with its bytes.
STAGEFUSE_COLD inline compression compression_for(const std::filesystem::path& target,
                                                  const save_options& options) {
  const compression kind =
      options.single_file ? compression_by_name(target.string(), "cannot write ") : options.compression;
  if (options.compression != compression::none && options.compression != kind) {
    fail<io_error>({"cannot write ", quote(target.string()), ": with this compression, its name must end in ",
                    extension_of(options.compression)});
  }
  make_codec(kind, direction::write, target.string());  // fails before any work if the build lacks it
  return kind;
}

STAGEFUSE_COLD inline void save_streams(action& run, const std::filesystem::path& target,
                                        const save_options& options, std::string_view extension,
                                        stream_content content) {
  content.packing = compression_for(target, options);
  write_staged(run, target, options, [&](const std::filesystem::path& draft) {
    const file_names names(draft, target, message({extension, extension_of(content.packing)}),
                           run.shape().partitions);
    if (options.single_file) {
      std::optional<output_file> file;
      if (is_leader(run.peers())) file.emplace(names.single());
      write_in_order(run, content, [&](std::string_view bytes) { file.value().write(bytes); });
      if (file) file->close();
    } else {
      run.run(run.all_partitions(), [&](task& work) {
        output_file file(names.part(work.partition()));
        content.write([&](std::string_view bytes) { file.write(bytes); }, &work, true, true);
        file.close();
      });
    }
  });
}

/// `write(file, partitions, task)` writes one file. It has no task only if there are no partitions.
STAGEFUSE_COLD inline void save_files(
    action& run, const std::filesystem::path& target, const save_options& options, std::string_view extension,
    function_ref<void(const file_to_write&, partition_range, task*)> write) {
  write_staged(run, target, options, [&](const std::filesystem::path& draft) {
    const partition_range all = run.all_partitions();
    const file_names names(draft, target, std::string(extension), all.last);
    if (options.single_file) {
      run.run({0, std::min<std::int64_t>(all.last, 1)},
              [&](task& work) { write(names.single(), all, &work); });
      if (all.size() == 0 && is_leader(run.peers())) write(names.single(), all, nullptr);
    } else {
      run.run(all, [&](task& work) {
        write(names.part(work.partition()), {work.partition(), work.partition() + 1}, &work);
      });
    }
  });
}

/// Calls `take` with each record of a partition, and `after_block` between blocks of them.
template <class P, class Take, class AfterBlock>
void save_records(const P& input, task& work, std::int64_t partition, Take take, AfterBlock after_block) {
  cursor_t<P> records(input, work, partition);
  for (progress state = progress::more; state == progress::more; after_block()) {
    std::int64_t count = 0;
    state = records.next([&](reference_t<P> record) STAGEFUSE_INLINE_LAMBDA {
      take(std::as_const(record));
      ++count;
    });
    work.report.output_records += count;
  }
}

/// Whether records may wait for the output's block to fill.
enum class flushing : std::uint8_t { when_full, promptly };

/// Calls `use` with the `stream_content` of a pipeline.
template <class P, class Format>
void with_stream_content(const P& input, const Format& format, flushing when,
                         function_ref<void(const stream_content&)> use) {
  use({[&](output& out, task* work, bool is_first, bool is_last) {
    Format own_copy = format;  // NOLINT(performance-unnecessary-copy-initialization): it may have state
    if (is_first) own_copy.begin(out);
    if (work != nullptr) {
      detail::save_records(
          input, *work, work->partition(),
          [&](const auto& record) STAGEFUSE_INLINE_LAMBDA { own_copy.record(out, record); },
          [&] {
            if (when == flushing::promptly) out.flush();
          });
    }
    if constexpr (requires { own_copy.end_partition(out); }) own_copy.end_partition(out);
    if (is_last) own_copy.end(out);
  }});
}

/// Runs the action `name`, which writes `input` to `target` whole or not at all.
template <class P, class Format>
void save(const char* name, const P& input, const std::filesystem::path& target, const save_options& options,
          const Format& format) {
  const auto write = [&](action& run) {
    if constexpr (file_format<Format>) {
      save_files(run, target, options, format.extension,
                 [&](const file_to_write& file, partition_range partitions, task* work) {
                   auto writer = format.open(file);
                   for (std::int64_t partition = partitions.first; partition < partitions.last; ++partition) {
                     detail::save_records(
                         input, *work, partition, [&](const auto& record) { writer.record(record); }, [] {});
                   }
                   const std::int64_t size = writer.finish();
                   if (work != nullptr) work->report.output_bytes += size;
                 });
    } else {
      detail::with_stream_content(input, format, flushing::when_full, [&](const stream_content& content) {
        save_streams(run, target, options, format.extension, content);
      });
    }
  };
  const bool is_one_task = file_format<Format> && options.single_file;
  detail::perform(name, input, write, is_one_task ? result_reader::first_task : result_reader::own_task);
}

}  // namespace stagefuse::detail
