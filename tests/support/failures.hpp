#pragma once

#include "support/catch.hpp"
#include "support/ranks.hpp"

#include <stagefuse/core/error.hpp>

#include <cstdint>
#include <string>

namespace test {

/// The message of the `Error` that `attempt` throws. Any other exception passes through.
template <class Error, class Attempt>
std::string message_of(const Attempt& attempt) {
  try {
    attempt();
  } catch (const Error& failure) {
    return failure.what();
  }
  return "(nothing was thrown)";
}

/// As `message_of`, for a user's exception. One rank gets it unchanged, and any others an `error`.
template <class Error, class Attempt>
std::string message_from_task(const Attempt& attempt) {
  std::int64_t unchanged = 0;
  const std::string message = message_of<stagefuse::error>([&] {
    try {
      attempt();
    } catch (const Error& failure) {
      unchanged = 1;
      throw stagefuse::error(failure.what());
    }
  });
  return over_all_ranks(unchanged) == 1 ? message : "(the exception did not arrive unchanged)";
}

}  // namespace test

/// Checks that the expression throws an `Error` whose message contains `text`.
#define CHECK_FAILS(Error, text, ...) \
  CHECK_THAT(::test::message_of<Error>([&] { static_cast<void>(__VA_ARGS__); }), ContainsSubstring(text))

#define CHECK_FAILS_IN_TASK(Error, text, ...)                                           \
  CHECK_THAT(::test::message_from_task<Error>([&] { static_cast<void>(__VA_ARGS__); }), \
             ContainsSubstring(text))
