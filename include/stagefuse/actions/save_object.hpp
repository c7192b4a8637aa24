#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <stagefuse/actions/save.hpp>
#include <stagefuse/shuffle/object_type.hpp>

namespace stagefuse {
namespace detail {

/// An object file that one task writes from front to back, so that it can be compressed.
class object_stream {
 public:
  STAGEFUSE_COLD object_stream(const file_to_write& where, compression packing)
      : file_(where), out_(store_, make_codec(packing, direction::write, where.name)) {
    object_file::write_header(*this);
  }

  STAGEFUSE_NOINLINE stored_block append(std::span<const std::byte> bytes) {
    out_.write({std::bit_cast<const char*>(bytes.data()), bytes.size()});
    return {std::exchange(end_, end_ + std::ssize(bytes)), bytes.size(), checksum_of(bytes)};
  }

  STAGEFUSE_COLD std::int64_t finish(const object_type& type, std::vector<stored_block> blocks) {
    object_file::write_index(*this, {type.signature, type.fingerprint, {std::move(blocks)}});
    out_.finish();
    file_.close();
    return file_.size();
  }

 private:
  struct store {
    output_file* file;
    void operator()(std::string_view bytes) const { file->write(bytes); }
  };

  output_file file_;
  store store_{&file_};
  output out_;
  std::int64_t end_ = 0;
};

template <class T>
struct object_format {
  class writer {
   public:
    writer(const file_to_write& where, compression kind) : stream_(where, kind), records_(stream_) {}

    void record(const auto& value) { records_.write(value); }
    std::int64_t finish() { return stream_.finish(object_type::of<T>(), records_.finish()); }

   private:
    object_stream stream_;
    object_writer<T, object_stream> records_;
  };

  writer open(const file_to_write& where) const { return {where, packing}; }

  compression packing;
  std::string_view extension = extension_of(packing);
};

}  // namespace detail

/// Action. Writes the records in the binary format of checkpoints, for `objectFile` to read, into a folder
/// with a part for each partition, which appears whole or not at all.
inline auto saveAsObjectFile(std::filesystem::path folder, save_options settings = {}) {
  return detail::step{[folder = std::move(folder), settings = std::move(settings)]<class P>(const P& input) {
    using T = detail::record_t<P>;
    STAGEFUSE_REQUIRE(
        "saveAsObjectFile",
        "the record has a part that cannot be written to a file; specialise stagefuse::serializer for it",
        detail::storable<T>)
    detail::save("saveAsObjectFile", input, folder, settings,
                 detail::object_format<T>{detail::compression_for(folder, settings)});
  }};
}

}  // namespace stagefuse
