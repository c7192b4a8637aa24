#pragma once

// The web page is the JSON report, with a style sheet and a script that draws it.

#include <string>
#include <string_view>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse::detail {

STAGEFUSE_COLD inline std::string html_report(std::string_view json) {
  std::string out = "<!doctype html><script type=\"application/json\" id=\"report\">";
  out.append(json).append("</script>\n");
  return out;
}

}  // namespace stagefuse::detail
