#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/io/bad_rows.hpp>
#include <stagefuse/io/listing.hpp>
#include <stagefuse/io/piece_notes.hpp>
#include <stagefuse/io/splits.hpp>
#include <stagefuse/runtime/context.hpp>

namespace stagefuse::detail {

enum class file_cutting : std::uint8_t { whole, anywhere };

/// What file sources share: at each action, they list their files and deal them into partitions.
class file_source : public node {
 public:
  static constexpr int stages = 1;

  file_source(context_ptr context, origin where, paths input, std::optional<std::int64_t> wanted,
              file_cutting cutting, std::string encoding = {})
      : node(std::move(context)),
        where_(where),
        paths_(std::move(input)),
        wanted_(checked_partitions(where.name, wanted)),
        cutting_(cutting),
        encoding_(std::move(encoding)) {}

  STAGEFUSE_COLD planned prepare(plan& whole, std::span<const node_ptr>) const override {
    const auto state = std::make_shared<listing>();
    file_splits* const splits = &state->splits;
    if (cutting_ == file_cutting::whole)
      splits->deal_whole(list(), wanted_, whole.settings().parallelism);
    else
      splits->deal_cut(list(), wanted_, whole.settings().parallelism);

    if (splits->partitions() != 0)
      state->notes =
          std::vector<piece_notes>(state->number_of(splits->pieces_of(splits->partitions() - 1).back()) + 1);
    planned result{{}, state};
    result.shape.partitions = splits->partitions();
    for (const listed_file& file : splits->files()) result.is_pinned = result.is_pinned || file.is_stream;
    const std::vector<std::string>& patterns = paths_.patterns();
    result.shape.operators.push_back(
        where_.describe(patterns.size() == 1 ? patterns.front() : message({patterns.size(), " paths"})));
    return result;
  }

  STAGEFUSE_COLD bool identify(const plan& whole, fingerprint& print) const override {
    for (const listed_file& file : whole.state_of<listing>(*this).splits.files()) {
      const auto stamp = file_stamp(file.path);
      if (file.is_stream || stamp[0] == 0) return false;
      print.write(file.path);
      print.write(file.size);
      print.write(file.encoding);
      print.write(stamp);
    }
    return true;
  }

  const char* name() const noexcept { return where_.name; }

  std::span<const file_piece> pieces_of(const task& work, std::int64_t partition) const {
    return work.whole->state_of<listing>(*this).splits.pieces_of(partition);
  }

  /// The pieces of a file lie side by side, so a task may step back from its own to those before it.
  piece_notes& notes_on(const task& work, const file_piece& piece) const {
    auto& state = work.whole->state_of<listing>(*this);
    return state.notes[state.number_of(piece)];
  }

  void hand_over(const bad_row& row, const bad_row_handler& handler) const {
    const std::lock_guard lock(mutex_);
    handler(row);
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

 protected:
  virtual std::vector<listed_file> list() const { return list_files(paths_, encoding_, context()->tasks); }

 private:
  struct listing {
    std::size_t number_of(const file_piece& piece) const noexcept {
      return static_cast<std::size_t>(&piece - splits.pieces_of(0).data());
    }

    file_splits splits;
    std::vector<piece_notes> notes;
  };

  origin where_;
  paths paths_;
  std::optional<std::int64_t> wanted_;
  file_cutting cutting_;
  std::string encoding_;
  mutable std::mutex mutex_;
  mutable sorted_paths streams_read_;
};

}  // namespace stagefuse::detail
