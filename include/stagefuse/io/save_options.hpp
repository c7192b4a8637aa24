#pragma once

#include <string>
#include <vector>

#include <stagefuse/io/compression.hpp>

namespace stagefuse {

struct save_options {
  /// Replaces what is at the path, once the new output is whole. Otherwise that is an error.
  bool overwrite = false;
  /// A single file is also compressed if its name ends in .gz or .zst.
  stagefuse::compression compression = stagefuse::compression::none;
  /// Makes the path one file, rather than a folder of parts.
  bool single_file = false;
  /// Waits until the output would survive a power cut, before it takes the place of anything.
  bool sync = false;

  // For CSV.
  bool header = true;
  char separator = ',';
  std::string null_value{};                 ///< written for an empty optional
  std::vector<std::string> column_names{};  ///< the header's names, in place of the record's own
};

}  // namespace stagefuse
