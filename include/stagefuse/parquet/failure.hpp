#pragma once

#include <string_view>

#include <parquet/exception.h>

#include <stagefuse/core/error.hpp>

namespace stagefuse::detail {

/// Calls libparquet to read `path`, and gives its exceptions our types.
template <class Call>
decltype(auto) reading_parquet(std::string_view path, const Call& call) {
  try {
    return call();
  } catch (const parquet::ParquetException& failure) {
    // Arrow calls a damaged page an I/O error too, but only the system's own come with a detail: the errno.
    const auto* const with_status = dynamic_cast<const parquet::ParquetStatusException*>(&failure);
    if (with_status != nullptr && with_status->status().IsIOError() && with_status->status().detail())
      fail<io_error>({"cannot read ", quote(path), ": ", with_status->status().detail()->ToString()});
    fail<parse_error>({"cannot read ", quote(path), " as Parquet: ", failure.what()});
  }
}

}  // namespace stagefuse::detail
