#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/io/listing.hpp>
#include <stagefuse/io/splits.hpp>

namespace stagefuse::detail {

enum class file_cutting : std::uint8_t { whole, anywhere };

/// What file sources share: at each action, they list their files and deal them into partitions.
class file_source : public node {
 public:
  static constexpr int stages = 1;

  file_source(context_ptr context, origin where, paths input, std::optional<std::int64_t> wanted,
              file_cutting cutting)
      : node(std::move(context)),
        where_(where),
        paths_(std::move(input)),
        wanted_(checked_partitions(where.name, wanted)),
        cutting_(cutting) {}

  STAGEFUSE_COLD planned prepare(plan& whole, std::span<const node_ptr>) const override {
    const auto splits = std::make_shared<file_splits>();
    if (cutting_ == file_cutting::whole)
      splits->deal_whole(list_files(paths_), wanted_, whole.settings().parallelism);
    else
      splits->deal_cut(list_files(paths_), wanted_, whole.settings().parallelism);

    planned result{{}, splits};
    result.shape.partitions = splits->partitions();
    const std::vector<std::string>& patterns = paths_.patterns();
    result.shape.operators.push_back(
        where_.describe(patterns.size() == 1 ? patterns.front() : message({patterns.size(), " paths"})));
    return result;
  }

  STAGEFUSE_COLD bool identify(const plan& whole, fingerprint& print) const override {
    for (const listed_file& file : whole.state_of<file_splits>(*this).files()) {
      const auto stamp = file_stamp(file.path);
      if (file.is_stream || stamp[0] == 0) return false;
      print.write(file.path);
      print.write(file.size);
      print.write(stamp);
    }
    return true;
  }

 protected:
  std::span<const file_piece> pieces_of(const task& work, std::int64_t partition) const {
    return work.whole->state_of<file_splits>(*this).pieces_of(partition);
  }

  /// Call before opening a file. A pipe that was read before would now look empty, or block for ever.
  STAGEFUSE_NOINLINE void claim(const listed_file& file) const {
    if (!file.is_stream) return;
    const std::lock_guard lock(mutex_);
    if (!streams_read_.insert(file.path).second) {
      fail<io_error>(
          {"cannot read ", quote(file.path), " again: it is a pipe or device; add | cache to use it twice"});
    }
  }

 private:
  origin where_;
  paths paths_;
  std::optional<std::int64_t> wanted_;
  file_cutting cutting_;
  mutable std::mutex mutex_;
  mutable sorted_paths streams_read_;
};

}  // namespace stagefuse::detail
