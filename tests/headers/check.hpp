#pragma once

// These tests do without Catch2, whose headers and macros would hide what they look for.

#include <cstdio>
#include <cstdlib>
#include <source_location>

inline void check(bool holds, std::source_location where = std::source_location::current()) {
  if (holds) return;
  std::fprintf(stderr, "%s:%u: this check failed\n", where.file_name(), where.line());
  std::exit(EXIT_FAILURE);
}
