#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include <stagefuse/core/fingerprint.hpp>
#include <stagefuse/core/function_ref.hpp>
#include <stagefuse/platform/machine.hpp>
#include <stagefuse/shuffle/joint_object_file.hpp>

namespace stagefuse::detail {

/// A hash of the running executable's bytes, or 0 if they cannot be read.
STAGEFUSE_COLD inline std::uint64_t executable_fingerprint() {
  static const std::uint64_t value = [] {
    fingerprint print;
    std::error_code failure;
    native_input input(own_executable, 0, failure);
    std::string block(std::size_t{64} << 10, '\0');
    for (std::size_t got = 1; !failure && got != 0;) {
      got = input.read_some(block.data(), block.size(), failure);
      print.write_bytes(block.data(), got);
    }
    return failure ? 0 : print.value();
  }();
  return value;
}

/// Where one checkpoint is kept. It is written under a name of its own, and renamed once it is whole.
class checkpoint_location {
 public:
  checkpoint_location(std::filesystem::path folder, std::int64_t number)
      : folder_(std::move(folder)), name_(message({"checkpoint-", number})) {}

  std::filesystem::path path() const { return folder_ / name_; }

  /// The file that an earlier run left, if it is whole, was made from the same things, and every rank sees
  /// it.
  STAGEFUSE_COLD std::shared_ptr<const object_file> find(const std::string& type, std::uint64_t made_from,
                                                         cluster* peers) const {
    std::shared_ptr<const object_file> file = made_from == 0 ? nullptr : open_if_possible();
    std::uint64_t misses =
        file && file->index().type == type && file->index().fingerprint == made_from ? 0 : 1;
    if (peers != nullptr) peers->add_up({&misses, 1});
    return misses == 0 ? file : nullptr;
  }

  /// Runs the tasks, and finishes the file with `index`, whose partitions they fill in.
  STAGEFUSE_COLD std::shared_ptr<const object_file> write(stage_run& tasks, object_index index,
                                                          partition_writer write_partition) const {
    const bool leads = is_leader(tasks.peers());
    const std::filesystem::path draft = folder_ / from_leader(tasks.peers(), leads ? prepare_draft() : "");
    std::error_code failure;
    try {
      const auto file = write_object_file(draft, description(), tasks, std::move(index), write_partition);
      if (leads) std::filesystem::rename(draft, path(), failure);
      // If another writer took our draft for a stale one, its own file takes the name, and ours stays open.
      if (failure && failure != std::errc::no_such_file_or_directory) {
        fail<io_error>({"cannot write ", description(), ": ", failure.message()});
      }
      wait_for_all(tasks.peers());
      return file;
    } catch (...) {
      if (leads) std::filesystem::remove(draft, failure);
      throw;
    }
  }

 private:
  std::string description() const { return "the checkpoint " + quote(path().string()); }
  std::string draft_prefix() const { return message({".", name_, ".draft-"}); }

  std::shared_ptr<const object_file> open_if_possible() const {
    try {
      return std::make_shared<const object_file>(path(), description());
    } catch (const io_error&) {
      return nullptr;  // the records are computed again, and writing them reports a folder that is unusable
    }
  }

  /// Returns a name for it.
  std::string prepare_draft() const {
    std::error_code failure;
    create_directories(folder_, failure);
    if (failure) fail<io_error>({"cannot create ", description(), ": ", failure.message()});
    remove_drafts();
    const auto now = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
    return message({draft_prefix(), mix(std::bit_cast<std::uint64_t>(&failure), now)});
  }

  /// Those of runs that were killed.
  void remove_drafts() const {
    std::error_code ignored;
    for (const std::string& name : names_in(folder_.string(), ignored)) {
      if (name.starts_with(draft_prefix())) std::filesystem::remove(folder_ / name, ignored);
    }
  }

  std::filesystem::path folder_;
  std::string name_;
};

}  // namespace stagefuse::detail
