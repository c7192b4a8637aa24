#pragma once

#include "support/catch.hpp"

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

}  // namespace test

/// Checks that the expression throws an `Error` whose message contains `text`.
#define CHECK_FAILS(Error, text, ...) \
  CHECK_THAT(::test::message_of<Error>([&] { static_cast<void>(__VA_ARGS__); }), ContainsSubstring(text))
