#pragma once

// One object file from the tasks of a stage, on any number of ranks. Rank 0 writes its blocks to the file.
// The others cannot know where theirs will go until all sizes are known, so they keep them in `temp_dir`
// until then.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <stagefuse/runtime/stage_run.hpp>
#include <stagefuse/shuffle/object_file.hpp>

namespace stagefuse::detail {

using partition_writer = function_ref<std::vector<stored_block>(object_file&, task&)>;

/// Where each rank's part of the file starts, and last where they end. No two share a block of the file
/// system, which a network file system would let them overwrite.
STAGEFUSE_COLD inline std::vector<std::uint64_t> part_offsets(cluster& peers, std::int64_t own_bytes) {
  constexpr std::uint64_t alignment = 64 << 10;
  std::vector<std::uint64_t> offsets(static_cast<std::size_t>(peers.ranks) + 1);
  offsets[static_cast<std::size_t>(peers.rank)] =
      (static_cast<std::uint64_t>(own_bytes) + alignment - 1) / alignment * alignment;
  peers.add_up(offsets);
  std::uint64_t total = 0;
  for (std::uint64_t& each : offsets) total += std::exchange(each, total);
  return offsets;
}

/// Copies the blocks of this rank's tasks to `offset` in the joint file, and posts where they now are.
STAGEFUSE_COLD inline void move_part(const object_file& part, const checked_file& joint, std::int64_t offset,
                                     stage_run& tasks, object_index& index) {
  buffer<std::byte> bytes;
  for (task& work : tasks.own()) {
    for (stored_block& block : index.partitions[work.index]) {
      work.poll();
      bytes.resize(block.size);
      part.read(block, bytes.span());
      joint.write(block.offset += offset, bytes.span());
      detail::post(work, block);
    }
  }
  joint.sync();
}

/// Returns the finished file, open on every rank.
STAGEFUSE_COLD inline std::shared_ptr<const object_file> write_object_file(const std::filesystem::path& path,
                                                                           const std::string& description,
                                                                           stage_run& tasks,
                                                                           object_index index,
                                                                           partition_writer write_partition) {
  cluster* const peers = tasks.peers();
  const std::filesystem::path& temp_dir = tasks.settings().temp_dir;
  const auto part = is_leader(peers) ? std::make_shared<object_file>(path, description, std::in_place)
                                     : std::make_shared<object_file>(
                                           temp_dir, "a file in temp_dir " + quote(temp_dir.string()),
                                           std::in_place, file_use::scratch);
  index.partitions.resize(tasks.size());
  tasks.run([&](task& work) { index.partitions[work.index] = write_partition(*part, work); });
  if (peers == nullptr) {
    part->finish(std::move(index));
    return part;
  }

  const std::vector<std::uint64_t> offsets = part_offsets(*peers, part->size());
  if (!is_leader(peers)) {
    move_part(*part,
              checked_file(path, file_use::update, description + ", which must be on a shared file system"),
              static_cast<std::int64_t>(offsets[static_cast<std::size_t>(peers->rank)]), tasks, index);
  }
  tasks.share_posts([&](std::size_t number, std::span<const std::byte> blocks) {
    detail::decode_each<stored_block>(blocks,
                                      [&](stored_block block) { index.partitions[number].push_back(block); });
  });
  if (is_leader(peers)) {
    part->skip_to(static_cast<std::int64_t>(offsets.back()));
    part->finish(std::move(index));
  }
  wait_for_all(peers);
  auto whole = std::make_shared<const object_file>(path, description);
  wait_for_all(peers);
  return whole;
}

}  // namespace stagefuse::detail
