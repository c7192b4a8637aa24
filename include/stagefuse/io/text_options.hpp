#pragma once

#include <string>

namespace stagefuse {

/// How `textFile` and `wholeTextFiles` read.
struct text_options {
  std::string encoding{};  ///< a name that iconv knows, such as "windows-1252"; by default, bytes as they are
};

}  // namespace stagefuse
