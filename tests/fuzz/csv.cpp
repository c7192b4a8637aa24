// Any bytes, as CSV: the rows are the serial model's, and records and bad rows do not depend on the split.

#include "support/csv_model.hpp"
#include "support/scratch_folder.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdlib>
#include <set>

namespace {

namespace sf = stagefuse;

struct named {
  BOOST_HANA_DEFINE_STRUCT(named, (int, a), (std::optional<std::string>, b), (std::optional<double>, c));
};
using positional = std::tuple<std::optional<std::chrono::sys_seconds>, std::string_view>;

void require(bool condition) {
  if (!condition) std::abort();
}

template <class T>
auto read(const sf::context& ctx, const std::string& path, const sf::csv_options& options,
          std::int64_t pieces) {
  std::optional<std::vector<sf::detail::owned_t<T>>> records;
  try {
    records = sf::csvFile<T>(ctx, path, options, pieces) | sf::collect;
  } catch (const sf::parse_error&) {
    records.reset();
  }
  return records;
}

template <class T>
void check_any_split(const sf::context& ctx, const std::string& path, sf::csv_options options,
                     std::int64_t pieces) {
  static const sf::context plain{{.threads = 1, .tuning = {.read_block_bytes = 4096}}};
  std::multiset<std::tuple<std::int64_t, std::int64_t, std::string>> bad;
  options.on_bad_row = [&](const sf::bad_row& row) { bad.emplace(row.line, row.column, row.text); };
  const auto whole = read<T>(plain, path, options, 1);
  const auto bad_in_whole = std::exchange(bad, {});
  require(sf::detail::equal_keys(read<T>(ctx, path, options, pieces), whole));
  require(!whole || bad == bad_in_whole);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const test::scratch_folder folder;
  static const std::array contexts{sf::context{{.threads = 1, .tuning = {.read_block_bytes = 3}}},
                                   sf::context{{.threads = 1, .tuning = {.read_block_bytes = 100}}}};
  if (size < 2) return 0;
  const auto flag = [&](int bit) { return (data[0] >> bit & 1) != 0; };
  const std::int64_t pieces = 1 + data[1] % 16;
  const sf::context& ctx = contexts[flag(0) ? 1 : 0];
  const std::string text(data + 2, data + size);
  std::filesystem::remove(folder.path("f.csv"));  // some file systems flush a file that is written over
  const std::string path = folder.write("f.csv", text);

  test::csv_model model;
  model.comment = flag(1) ? '#' : '\0';
  model.escape = flag(2) ? '\\' : '\0';
  model.trim = flag(3);
  sf::csv_options options{
      .header = flag(4), .null_values = {"NA"}, .comment = model.comment, .escape = model.escape};
  if (model.trim) options.trim = true;
  if (flag(5)) {
    (flag(6) ? check_any_split<named> : check_any_split<positional>)(ctx, path, options, pieces);
    return 0;
  }

  // The model knows nothing of what the top of a file can say about it.
  const std::string_view top = sf::detail::without_byte_order_mark(text);
  for (const std::string_view start :
       {"\xFF\xFE", "\xFE\xFF", "PK", "\xD0\xCF", "\x1F\x8B", "\x28\xB5", "s", "S"}) {
    if (top.starts_with(start)) return 0;
  }
  options.separator = ',';
  options.header = false;
  options.skip_bad_rows = true;
  require(read<std::vector<std::string>>(ctx, path, options, pieces) == model.read(text));
  return 0;
}
