// Each line of the input is read as JSON. Our explanation of a fault must agree with simdjson and point into
// the line, and a record must come back the same after being written.

#include "support/nested_records.hpp"

#include <stagefuse/json/encoder.hpp>
#include <stagefuse/json/line_parser.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

namespace {

namespace detail = stagefuse::detail;
using test::maybe;

constexpr detail::json_rules rules{.max_depth = 6};

/// Short names and no required member, so that the fuzzer soon finds records.
struct node {
  BOOST_HANA_DEFINE_STRUCT(node, (maybe<std::int16_t>, i), (maybe<std::uint64_t>, u), (maybe<float>, f),
                           (maybe<double>, d), (maybe<std::string_view>, s), (maybe<bool>, b),
                           (maybe<std::chrono::sys_time<std::chrono::nanoseconds>>, t),
                           (maybe<test::three_ints>, a), (maybe<test::stop>, o),
                           (maybe<std::vector<node>>, v));
};

void require(bool condition, const char* what) {
  if (condition) return;
  std::cerr << "not so: " << what << '\n';
  std::abort();
}

/// With no more room after it than the parser is promised.
std::vector<char> padded(std::string_view line) {
  std::vector<char> bytes(line.size() + detail::json_line_parser::padding, '}');
  line.copy(bytes.data(), line.size());
  return bytes;
}

void check_round_trip(const node& record) {
  std::string written;
  const auto append = [&](std::string_view bytes) { written += bytes; };
  detail::output out(append, nullptr);
  detail::json_encoder(out).write(record);
  out.finish();

  // What was absent is now null, which is a level deeper than an empty object.
  static detail::json_line_parser parser({rules.max_depth + 1});
  node again{};
  require(parser.read({padded(written).data(), written.size()}, again) == detail::json_line::record,
          "our JSON can be read");
  require(test::shown(again) == test::shown(record), "a record reads back equal");
}

void check_syntax(std::string_view line) {
  static simdjson::dom::parser parser;
  require(parser.allocate(4096, rules.max_depth + 1) == simdjson::SUCCESS, "there is memory");
  const std::string_view first = detail::json_tokens(line).next();
  if (first.empty() || first == "[") return;  // blank, or refused whether it is valid or not
  const bool is_explained = detail::json_syntax_check(parser, rules).first_fault(line).has_value();
  const bool is_valid = parser.parse(detail::respelled(line, rules)).error() == simdjson::SUCCESS;
  require(is_explained != is_valid, "exactly the lines that simdjson refuses have a fault");
}

void check_line(std::string_view text) {
  static detail::json_line_parser parser({.max_depth = rules.max_depth, .allow_bare_nan = true});
  const std::vector<char> bytes = padded(text);
  const std::string_view line(bytes.data(), text.size());
  node record{};
  const detail::json_line outcome = parser.read(line, record);
  if (outcome == detail::json_line::record) check_round_trip(record);
  if (outcome == detail::json_line::bad) {
    const auto& [culprit, reason] = parser.fault();
    require(!reason.empty() && line.data() <= culprit.data() && culprit.data() <= line.data() + line.size(),
            "a fault has a reason, and a place in its line");
  }
  check_syntax(line);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const std::string_view line :
       stagefuse::lines(std::string_view(reinterpret_cast<const char*>(data), size)))
    check_line(line);
  return 0;
}
