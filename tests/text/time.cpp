#include "support/failures.hpp"

#include <stagefuse/text/time.hpp>

#include <random>

namespace {

using namespace std::chrono;
namespace detail = stagefuse::detail;

template <class T>
std::string text_of(const T& value) {
  std::array<char, detail::longest_time_text> text{};
  return {text.data(), detail::write_time(text.data(), value)};
}

/// The text as it is written back, or why it was refused.
template <class T>
std::string respelled(std::string_view text) {
  T value{};
  const char* const fault = detail::read_time(text, value);
  return fault != nullptr ? fault : text_of(value);
}

template <class T>
bool reads_back(const T& value) {
  T again{};
  return detail::read_time(text_of(value), again) == nullptr &&
         detail::as_number(again) == detail::as_number(value);
}

}  // namespace

TEST_CASE("a moment may be spelled in many ways") {
  for (const char* text :
       {"2024-03-15T13:05:00Z", "2024-03-15 13:05", "2024-3-15 1:05 PM", "2024-03-15T14:05:00.000+01:00",
        "15/Mar/2024:07:05:00 -0600", "March 15, 2024, 13:05 UTC", "2024-03-15 18:05:00+05",
        "15.03.2024 13:05", "3/15/2024 1:05:00pm"}) {
    CHECK(respelled<sys_seconds>(text) == "2024-03-15T13:05:00Z");
  }
  CHECK(respelled<sys_seconds>("2024-03-15 12:00 AM") == "2024-03-15T00:00:00Z");
  CHECK(respelled<sys_time<milliseconds>>("1969-12-31 23:59:59.5") == "1969-12-31T23:59:59.500Z");
  CHECK(respelled<local_seconds>("2024-03-15") == "2024-03-15T00:00:00");
  CHECK(respelled<sys_days>("5/5/2024") == "2024-05-05");
  CHECK(respelled<hh_mm_ss<milliseconds>>("-100:00:01.25") == "-100:00:01.250");
}

TEST_CASE("a time that is wrong, or would lose something, is refused") {
  for (const char* text : {"2024-03-15 24:00", "2024-03-15 13:60", "2024-03-15 13:05 PM",
                           "2024-03-15 13:05 CET", "2024-03-15T", "2024-03-15 13:05+1", "2024-03-150"}) {
    CHECK_THAT(respelled<sys_seconds>(text), ContainsSubstring("is not a date and time"));
  }
  for (const char* text : {"", "2024", "2024-03", "Mar 2024", "x"})
    CHECK_THAT(respelled<sys_days>(text), ContainsSubstring("is not a date"));
  CHECK_THAT(respelled<sys_seconds>("2024-03-15 13:05:00.5"), ContainsSubstring("more precise"));
  CHECK_THAT(respelled<sys_days>("2024-03-15 13:05"), ContainsSubstring("more precise"));
  CHECK_THAT(respelled<local_seconds>("2024-03-15 13:05Z"), ContainsSubstring("time zone"));
  CHECK_THAT(respelled<sys_time<nanoseconds>>("2263-01-01"), ContainsSubstring("out of range"));
  CHECK_THAT(respelled<sys_time<nanoseconds>>("1677-01-01"), ContainsSubstring("out of range"));
  CHECK_FAILS(stagefuse::error, "no such day", text_of(2023y / 2 / 29));
  CHECK_FAILS(stagefuse::error, "outside the years", text_of(sys_seconds::max()));
}

TEST_CASE("every time reads back equal") {
  CHECK(reads_back(sys_time<nanoseconds>::min()));
  CHECK(reads_back(sys_time<nanoseconds>::max()));
  CHECK(reads_back(year::min() / 1 / 1));
  CHECK(reads_back(year::max() / 12 / 31));
  std::mt19937_64 random(3);
  int failures = 0;
  for (int round = 0; round < 20'000; ++round) {
    const std::int64_t ticks = static_cast<std::int64_t>(random()) >> (1 + random() % 60);
    const bool equal = reads_back(sys_time<nanoseconds>(nanoseconds(ticks))) &&
                       reads_back(local_time<minutes>(minutes(ticks % 10'000'000'000))) &&
                       reads_back(sys_days(days(ticks % 10'000'000))) &&
                       reads_back(hh_mm_ss(microseconds(ticks)));
    failures += equal ? 0 : 1;
  }
  CHECK(failures == 0);
}
