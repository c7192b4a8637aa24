#pragma once

// The web page is the JSON report, with a style sheet and a script that draws it. Those are in page/, in
// pieces of under 16 KB, the longest string literal that every compiler takes. They are not
// string_views, whose lengths GCC would count one character at a time in every build.

#include <string>
#include <string_view>

#include <stagefuse/platform/compiler.hpp>
#include <stagefuse/report/page/basics.hpp>
#include <stagefuse/report/page/findings.hpp>
#include <stagefuse/report/page/graph.hpp>
#include <stagefuse/report/page/model.hpp>
#include <stagefuse/report/page/navigation.hpp>
#include <stagefuse/report/page/style.hpp>
#include <stagefuse/report/page/table.hpp>
#include <stagefuse/report/page/timeline.hpp>
#include <stagefuse/report/page/views.hpp>

namespace stagefuse::detail {
namespace web_page {

inline constexpr const char* before_style = R"html(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>stagefuse</title>
<style>)html";

inline constexpr const char* before_data = R"html(</style>
<header>
  <div class="row">
    <strong>stagefuse</strong>
    <nav aria-label="Breadcrumbs"></nav>
    <span class="push"></span>
    <span id="written" class="muted optional"></span>
    <button id="theme">Dark</button>
  </div>
</header>
<main><noscript>This report needs JavaScript.</noscript></main>
<script type="application/json" id="report">
)html";

inline constexpr const char* before_script = "</script>\n<script>\n'use strict';\n";
inline constexpr const char* ending = "</script>\n</html>\n";

}  // namespace web_page

STAGEFUSE_COLD inline std::string html_report(std::string_view json) {
  using namespace web_page;
  std::string out;
  for (const char* piece : {before_style, style, before_data}) out += piece;
  out += json;
  for (const char* piece :
       {before_script, basics, model, findings, table, graph, timeline, views, navigation, ending}) {
    out += piece;
  }
  return out;
}

}  // namespace stagefuse::detail
