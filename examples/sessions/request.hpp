#pragma once

// A line of a web server's log, in Common Log Format:
//
//   host ident user [01/Nov/1994:00:00:42 -0700] "GET /index.html HTTP/1.0" 200 1417

#include <stagefuse/text/parse.hpp>
#include <stagefuse/text/tokens.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weblog {

struct request {
  std::string host;
  std::chrono::sys_seconds time;
  std::string path;
  std::string status;
  std::optional<std::int64_t> bytes;  ///< none if the log says "-"
};

/// Whether `text` is like `pattern`, in which 0 stands for any digit and _ for any byte.
inline bool has_shape(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text, pattern, [](char given, char wanted) {
    return wanted == '0' ? given >= '0' && given <= '9' : wanted == '_' || given == wanted;
  });
}

inline std::optional<std::chrono::sys_seconds> parse_time(std::string_view local, std::string_view zone) {
  using namespace std::chrono;
  if (!has_shape(local, "[00/___/0000:00:00:00") || !(has_shape(zone, "+0000]") || has_shape(zone, "-0000]")))
    return {};
  const auto two_digits = [](std::string_view text, std::size_t at) {
    return stagefuse::parse<unsigned>(text.substr(at, 2));
  };

  constexpr std::array<std::string_view, 12> names{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                                   "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  const auto months_before =
      static_cast<unsigned>(std::ranges::find(names, local.substr(4, 3)) - names.begin());
  const year_month_day date{year{stagefuse::parse<int>(local.substr(8, 4))}, month{months_before + 1},
                            day{two_digits(local, 1)}};
  const hours hour{two_digits(local, 13)};
  const minutes minute{two_digits(local, 16)};
  const seconds second{two_digits(local, 19)};
  if (!date.ok() || hour > 23h || minute > 59min || second > 60s) return {};

  const minutes offset = hours{two_digits(zone, 1)} + minutes{two_digits(zone, 3)};
  return sys_days{date} + hour + minute + second - (zone.front() == '+' ? offset : -offset);
}

/// Nothing for an irregular line. Fields after the size, such as Combined Log Format's, are ignored.
inline std::optional<request> parse_request(std::string_view line) {
  std::array<std::string_view, 10> fields;
  std::size_t found = 0;
  for (const std::string_view field : stagefuse::tokens(line)) {
    if (found < fields.size()) fields[found++] = field;
  }
  const auto& [host, ident, user, local_time, zone, method, path, protocol, status, size] = fields;

  const auto time = parse_time(local_time, zone);
  const auto bytes = stagefuse::try_parse<std::int64_t>(size);
  const bool regular = time && method.starts_with('"') && protocol.ends_with('"') &&
                       has_shape(status, "000") && (size == "-" || bytes >= 0);
  if (!regular) return {};
  return request{std::string{host}, *time, std::string{path}, std::string{status}, bytes};
}

}  // namespace weblog
