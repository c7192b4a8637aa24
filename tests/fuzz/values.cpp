// Any bytes, as one value: a time that is read is written and read back equal, and the quick ways to read a
// number agree with from_chars.

#include <stagefuse/io/csv/cell_reader.hpp>

#include <cstdlib>

namespace {

using namespace std::chrono;
namespace detail = stagefuse::detail;

void require(bool condition) {
  if (!condition) std::abort();
}

template <class T>
std::optional<T> cell(std::string_view text, char mark) {
  detail::csv_cell_reader cells({});
  cells.adopt({{';'}, mark});
  cells.begin_block(text.size());
  T value{};
  return cells.read(text, value) ? std::optional(value) : std::nullopt;
}

template <class T>
void check_time(std::string_view text) {
  T value{};
  if (detail::read_time(text, value) != nullptr) return;
  std::array<char, detail::longest_time_text> written{};
  try {
    text = {written.data(), detail::write_time(written.data(), value)};
  } catch (const stagefuse::error&) {
    return;  // an offset has moved it out of the calendar
  }
  T again{};
  require(detail::read_time(text, again) == nullptr && detail::as_number(again) == detail::as_number(value));
}

template <class T>
void check_number(std::string_view text) {
  T expected{};
  const auto [stop, status] = std::from_chars(text.data(), text.data() + text.size(), expected);
  const bool is_plain = status == std::errc{} && stop == text.data() + text.size();
  const auto is_expected = [&](std::optional<T> found) {
    return found && (*found == expected || expected != expected);
  };
  const std::optional<T> found = cell<T>(text, '.');
  require(!is_plain || (is_expected(found) && is_expected(stagefuse::try_parse<T>(text))));
  require(is_plain || text.starts_with('+') || !stagefuse::try_parse<T>(text));

  std::string mirrored(text.data(), text.size() + 64);
  for (char& byte : mirrored) byte = byte == '.' || byte == ',' ? detail::other_mark(byte) : byte;
  const std::optional<T> with_comma = cell<T>(std::string_view(mirrored).substr(0, text.size()), ',');
  require(with_comma.has_value() == found.has_value() &&
          (!found || *found == *with_comma || *found != *found));
  cell<T>(text, 0);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string padded = std::string(data, data + size) + ";" + std::string(64, '5');
  const std::string_view text = std::string_view(padded).substr(0, size);
  check_time<year_month_day>(text);
  check_time<sys_days>(text);
  check_time<sys_time<nanoseconds>>(text);
  check_time<sys_seconds>(text);
  check_time<local_time<minutes>>(text);
  check_time<hh_mm_ss<microseconds>>(text);
  check_number<std::int8_t>(text);
  check_number<std::uint64_t>(text);
  check_number<std::int64_t>(text);
  check_number<float>(text);
  check_number<double>(text);
  cell<bool>(text, 0);
  cell<milliseconds>(text, 0);
  return 0;
}
