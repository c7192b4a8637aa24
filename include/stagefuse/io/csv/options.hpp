#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <stagefuse/io/bad_rows.hpp>
#include <stagefuse/text/written_time.hpp>

namespace stagefuse {

/// How `csvFile` reads. What is left at zero or unknown is taken from the start of each file.
struct csv_options {
  char separator = 0;  ///< a comma, semicolon, tab or bar, unless it is given
  bool header = true;
  std::vector<std::string> null_values{};  ///< what stands for null in an optional, beside an empty cell
  char comment = 0;                        ///< lines that begin with it are skipped
  std::vector<std::pair<std::string, std::string>> columns{};  ///< {member, the name of its column}
  char decimal_mark = 0;                                       ///< '.' or ','; the other may part thousands
  date_order dates = date_order::unknown;
  std::optional<bool> trim{};  ///< drops spaces around text; by default, if one follows each separator
  char escape = 0;             ///< within quotes, it makes the next quote plain text; Spark writes '\\'
  std::int64_t skip_rows = 0;  ///< that come before the header, not counting blank lines and comments
  std::string encoding{};  ///< a name that iconv knows, such as "windows-1252"; by default, bytes as they are
  bool skip_bad_rows = false;  ///< they are counted in the stage's report
  bad_row_handler on_bad_row{};
};

}  // namespace stagefuse
