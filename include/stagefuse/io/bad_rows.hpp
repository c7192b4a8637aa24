#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace stagefuse {

/// A row that could not be read as a record.
struct bad_row {
  std::string file;
  std::int64_t line = 0;    ///< where the fault is, from 1
  std::int64_t column = 0;  ///< in bytes, from 1
  std::string text;         ///< the whole row, as written
  std::string reason;
};

/// Is given bad rows, which are then skipped. It is called on any thread, but never twice at once. An
/// exception from it fails the job.
using bad_row_handler = std::function<void(const bad_row&)>;

}  // namespace stagefuse
