#pragma once

#include <filesystem>
#include <string_view>

#include <stagefuse/actions/save.hpp>
#include <stagefuse/parquet/file_writer.hpp>

namespace stagefuse {
namespace detail {

template <class T>
struct parquet_format {
  static constexpr std::string_view extension = ".parquet";

  parquet_file_writer open(const file_to_write& file) const {
    return {file, schema_of<T>("schema"), packing};
  }

  compression packing;
};

}  // namespace detail

/// An action that writes records, which are Hana structs, as Parquet that `parquetFile` reads back equal.
/// Pages are compressed with Snappy, unless the options ask for gzip or zstd. Text that is not UTF-8 is an
/// error.
inline auto saveAsParquetFile(std::filesystem::path dir, save_options options = {}) {
  return detail::step{[dir = std::move(dir), options = std::move(options)]<class P>(const P& input) {
    STAGEFUSE_NEEDS("saveAsParquetFile", accepted<P>)
    STAGEFUSE_REQUIRE("saveAsParquetFile",
                      "needs Hana structs, not recursive, whose members are " STAGEFUSE_NESTED_MEMBERS,
                      detail::finite_record<detail::record_t<P>>)
    {
      detail::save("saveAsParquetFile", input, dir, options,
                   detail::parquet_format<detail::record_t<P>>{options.compression});
    }
  }};
}

}  // namespace stagefuse
