#pragma once

// Encoded records in a file that outlives the program. docs/checkpoints.md describes the format; a change to
// it, to the encoding of records or to the checksum needs a new version.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <stagefuse/core/function_ref.hpp>
#include <stagefuse/core/serialize.hpp>
#include <stagefuse/runtime/checked_file.hpp>
#include <stagefuse/shuffle/page.hpp>

namespace stagefuse::detail {

struct stored_block {
  std::int64_t offset;
  std::uint64_t size;
  std::uint64_t checksum;
};

struct object_index {
  std::string type;
  std::uint64_t fingerprint = 0;
  std::vector<std::vector<stored_block>> partitions;
};

class object_file {
 public:
  /// Starts a new file. `append` blocks, list them in an index, and `finish`.
  object_file(const std::filesystem::path& path, std::string description, std::in_place_t,
              file_use use = file_use::create)
      : file_(path, use, std::move(description)), is_kept_(use == file_use::create) {
    write_header(*this);
  }

  /// Opens a finished file. Throws `io_error` if it is not one.
  STAGEFUSE_COLD object_file(const std::filesystem::path& path, const std::string& description)
      : file_(path, file_use::read, description) {
    read_index(description);
  }

  /// Opens a nameless copy in `temp_dir`, which `fill` makes by appending every byte of a finished file.
  STAGEFUSE_COLD object_file(const std::filesystem::path& temp_dir, const std::string& description,
                             function_ref<void(object_file&)> fill)
      : file_(temp_dir, file_use::scratch,
              message({"the copy of ", description, " in temp_dir ", quote(temp_dir.string())})) {
    fill(*this);
    read_index(description);
  }

  /// Several threads may call this at once.
  stored_block append(std::span<const std::byte> bytes) {
    const std::int64_t offset = end_.fetch_add(std::ssize(bytes));
    file_.write(offset, bytes);
    if (is_kept_ && bytes.size() >= large_block) file_.start_sync(offset, std::ssize(bytes));
    return {offset, bytes.size(), checksum_of(bytes)};
  }

  std::int64_t size() const noexcept { return end_; }

  /// Leaves what lies before `offset` to other processes.
  void skip_to(std::int64_t offset) noexcept { end_ = offset; }

  void read(const stored_block& block, std::span<std::byte> into) const {
    file_.read(block.offset, into, block.checksum);
  }

  STAGEFUSE_COLD void finish(object_index contents) {
    write_index(*this, contents);
    file_.sync();
    adopt(std::move(contents));
  }

  /// What comes before and after the blocks, for any `file` that has `append`.
  static void write_header(auto& file) { file.append(std::as_bytes(std::span(&current_header, 1))); }

  static void write_index(auto& file, const object_index& contents) {
    std::vector<std::byte> bytes(encoded_size<object_index>(contents));
    box_list none;
    byte_writer(bytes.data(), none).write(contents);
    const stored_block last = file.append(bytes);
    file.append(std::as_bytes(std::span(&last, 1)));
  }

  std::span<const page> pages() const noexcept { return pages_.all(); }
  const object_index& index() const noexcept { return index_; }
  bucket partition(std::int64_t number) const noexcept {
    return {pages_.of(static_cast<std::size_t>(number))};
  }

 private:
  struct header {
    std::array<char, 8> magic;
    std::uint64_t version;
  };

  static constexpr header current_header{{'S', 'F', 'O', 'B', 'J', 'E', 'C', 'T'}, 1};

  STAGEFUSE_COLD void read_index(const std::string& description) {
    header found{};
    stored_block last{};
    const std::int64_t index_end = file_.size() - static_cast<std::int64_t>(sizeof last);
    if (index_end >= static_cast<std::int64_t>(sizeof found))
      file_.read_unverified(0, std::as_writable_bytes(std::span(&found, 1)));
    if (found.magic != current_header.magic) fail<io_error>({description, " is not a stagefuse object file"});
    if (found.version != current_header.version) {
      fail<io_error>({description, " has format version ", found.version, ", but this release reads only ",
                      current_header.version});
    }
    file_.read_unverified(index_end, std::as_writable_bytes(std::span(&last, 1)));
    if (last.offset <= 0 || last.offset >= index_end ||
        last.size != static_cast<std::uint64_t>(index_end - last.offset)) {
      fail<io_error>({description, " is corrupt or cut short"});
    }
    std::vector<std::byte> bytes(last.size);
    file_.read(last.offset, bytes, last.checksum);
    adopt(byte_reader(bytes.data()).read<object_index>());
  }

  /// Presents the blocks as pages on disk, which every reader of a shuffle understands.
  void adopt(object_index contents) {
    index_ = std::move(contents);
    buffer<page> pages;
    for (std::uint32_t number = 0; number < index_.partitions.size(); ++number) {
      for (const stored_block& block : index_.partitions[number]) {
        addresses_.emplace_back(disk_address{&file_, block.offset, block.checksum});
        pages.emplace_back(page{nullptr, block.size, number, true});
      }
    }
    for (std::size_t i = 0; i < pages.size(); ++i) pages[i].where = &addresses_[i];
    const std::span<page> all = pages.span();
    pages_.build({&all, 1}, index_.partitions.size());
  }

  static constexpr std::size_t large_block = std::size_t{256} << 10;

  checked_file file_;
  bool is_kept_ = false;  // so it will be synced
  std::atomic<std::int64_t> end_ = 0;
  object_index index_;
  buffer<disk_address> addresses_;
  page_index pages_;
};

/// Writes one partition's records to an object file, in blocks of about a megabyte.
template <class T, class File = object_file>
class object_writer {
 public:
  explicit object_writer(File& file) noexcept : file_(&file) {}

  /// The record may be a borrowing spelling of T.
  template <class Record = T>
  void write(const Record& record) {
    constexpr std::size_t block_bytes = std::size_t{1} << 20;
    const std::size_t size = detail::encoded_size<T>(record);
    if (size == 0) fail_empty_encoding();
    pending_.resize(pending_.size() + size);
    byte_writer(pending_.end() - size, no_boxes_).write_as<T>(record);
    if (pending_.size() >= block_bytes) flush();
  }

  std::vector<stored_block> finish() {
    if (!pending_.empty()) flush();
    return std::move(blocks_);
  }

 private:
  void flush() {
    blocks_.push_back(file_->append(pending_.span()));
    pending_.clear();
  }

  File* file_;
  buffer<std::byte> pending_;
  box_list no_boxes_;
  std::vector<stored_block> blocks_;
};

}  // namespace stagefuse::detail
