#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <stagefuse/core/error.hpp>
#include <stagefuse/core/metrics.hpp>

namespace stagefuse::detail {

/// Where the user wrote an operator, as "main.cpp:12", or nothing if that is unknown.
STAGEFUSE_COLD inline std::string short_location(const operator_report& step) {
  if (step.line == 0) return {};
  std::string_view file = step.file;
  file.remove_prefix(file.find_last_of("/\\") + 1);
  return message({file, ":", step.line});
}

/// The text of the last `named`, or null.
inline const std::string* given_name(const std::vector<operator_report>& operators) noexcept {
  for (std::size_t i = operators.size(); i-- > 0;) {
    if (operators[i].name == "named") return &operators[i].detail;
  }
  return nullptr;
}

/// The given name, or else one such as "textFile | map | reduceByKey at main.cpp:12".
STAGEFUSE_COLD inline std::string stage_name(const std::vector<operator_report>& operators) {
  if (const std::string* given = given_name(operators)) return *given;
  constexpr std::size_t most_leading = 8;
  std::string name;
  const operator_report* located = nullptr;
  for (std::size_t i = 0; i < operators.size(); ++i) {
    if (located == nullptr && operators[i].line != 0) located = &operators[i];
    const bool listed = i < most_leading || i + 1 == operators.size();
    if (listed || i == most_leading)
      name.append(i == 0 ? "" : " | ").append(listed ? operators[i].name.c_str() : "...");
  }
  if (located != nullptr) name.append(" at ").append(short_location(*located));
  return name;
}

}  // namespace stagefuse::detail
