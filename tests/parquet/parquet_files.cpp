#include "support/contexts.hpp"
#include "support/failures.hpp"
#include "support/nested_records.hpp"
#include "support/scratch_folder.hpp"
#include "support/shared_folder.hpp"

#include <stagefuse/parquet.hpp>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <numeric>

using namespace test;
namespace chrono = std::chrono;

namespace {

using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::NodePtr;
using texts = std::vector<std::string>;
using levels = std::vector<std::int16_t>;

template <class T>
struct one {
  BOOST_HANA_DEFINE_STRUCT(one, (T, value));
};

/// The readers are used without a pipeline, which would be slow to compile for so many types.
template <class T>
std::vector<T> rows_of(const std::string& path) {
  const sf::detail::listed_file file{path, static_cast<std::int64_t>(std::filesystem::file_size(path))};
  const sf::detail::file_piece whole{&file};
  sf::task_report report;
  std::vector<T> rows;
  for (sf::detail::row_groups groups({&whole, 1}); groups.next();) {
    sf::detail::row_reader<T> reader(groups.whole_row(report));
    for (std::size_t left = groups.rows(), run = 0; left != 0; left -= run) {
      run = reader.start_run(left);
      for (std::size_t row = 0; row < run; ++row) reader.read(row, rows.emplace_back());
    }
  }
  return rows;
}

/// A file with one field, whose columns all hold the same, in a layout or type that we do not write
/// ourselves.
class foreign_file {
 public:
  template <class Physical>
  static foreign_file of(const NodePtr& field, const std::vector<typename Physical::c_type>& values,
                         levels definitions = {}, const levels& repetitions = {}) {
    foreign_file file;
    const auto schema = std::static_pointer_cast<parquet::schema::GroupNode>(
        parquet::schema::GroupNode::Make("schema", Repetition::REQUIRED, {field}));
    const auto writer =
        parquet::ParquetFileWriter::Open(*arrow::io::FileOutputStream::Open(file.path_), schema);
    if (definitions.empty()) definitions.resize(values.size());
    parquet::RowGroupWriter* const group = writer->AppendRowGroup();
    for (int column = 0; column < writer->num_columns(); ++column) {
      static_cast<parquet::TypedColumnWriter<Physical>*>(group->NextColumn())
          ->WriteBatch(std::ssize(definitions), definitions.data(), repetitions.data(), values.data());
    }
    writer->Close();
    return file;
  }

  template <class Physical>
  static foreign_file flat(const std::shared_ptr<const LogicalType>& type,
                           const std::vector<typename Physical::c_type>& values, int length = -1) {
    return of<Physical>(
        parquet::schema::PrimitiveNode::Make("value", Repetition::REQUIRED, type, Physical::type_num, length),
        values);
  }

  template <class T>
  std::string as() const {
    return shown(rows_of<one<T>>(path_));
  }

 private:
  std::unique_ptr<scratch_folder> folder_ = std::make_unique<scratch_folder>();
  std::string path_ = folder_->path("foreign.parquet");
};

constexpr auto int32s = foreign_file::flat<parquet::Int32Type>;
constexpr auto int64s = foreign_file::flat<parquet::Int64Type>;

void save(const sf::context& ctx, const std::vector<everything>& records, const std::string& path,
          const sf::save_options& options = {}) {
  sf::parallelize(ctx, records, 2) | sf::saveAsParquetFile(path, options);
}

texts read_back(const sf::context& ctx, const std::string& path) {
  return each_shown(sf::parquetFile<everything>(ctx, path) | sf::collect);
}

struct stop_view {
  BOOST_HANA_DEFINE_STRUCT(stop_view, (maybe<std::string_view>, name));
};
struct some_views {
  BOOST_HANA_DEFINE_STRUCT(some_views, (maybe<std::vector<maybe<stop_view>>>, stops),
                           (std::string_view, TEXT));
};

texts read_views(const sf::context& ctx, const std::string& path,
                 std::optional<std::int64_t> partitions = {}) {
  return sf::parquetFile<some_views>(ctx, path, partitions) | sf::map(show) | sf::collect;
}

everything with_text(std::string text) {
  everything record{};
  record.day = chrono::sys_days();
  record.text = std::move(text);
  return record;
}

}  // namespace

TEST_CASE("random records read back equal") {
  const unsigned seed = GENERATE(0U, 1U, 2U);
  const scratch_folder folder;
  const sf::context ctx = make_context();
  const auto records = record_maker(seed).make<everything>(3000);
  save(ctx, records, folder.path("out"),
       {.compression = static_cast<sf::compression>(seed), .single_file = seed == 1});
  CHECK(std::filesystem::exists(folder.path("out/part-00001.parquet")) == (seed != 1));
  CHECK(read_back(ctx, folder.path("out")) == each_shown(records));

  save(ctx, {}, folder.path("empty"), {.single_file = seed == 1});
  CHECK(read_back(ctx, folder.path("empty")).empty());
}

TEST_CASE("only the wanted columns are read, and views in a list outlast the page that they came from") {
  const scratch_folder folder;
  const sf::context ctx = make_context();
  auto records = record_maker(4).make<everything>(2000);
  records[7].stops.emplace();
  for (int i = 0; i < 5000; ++i)
    records[7].stops->emplace_back(stop{std::string(1000, 'x') + std::to_string(i), {}});
  save(ctx, records, folder.path("out"));

  texts expected;
  for (const everything& record : records) {
    some_views views{std::nullopt, record.text};
    if (record.stops) views.stops.emplace();
    for (std::size_t i = 0; record.stops && i < record.stops->size(); ++i) {
      const maybe<stop>& each = (*record.stops)[i];
      views.stops->push_back(each ? maybe<stop_view>(stop_view{each->name}) : std::nullopt);
    }
    expected.push_back(shown(views));
  }
  CHECK((read_views(ctx, folder.path("out")) == expected));
  const std::int64_t for_views = last_job(ctx).stages.at(0).input_bytes;
  read_back(ctx, folder.path("out"));
  CHECK(for_views + 16'000 < last_job(ctx).stages.at(0).input_bytes);
}

TEST_CASE("row groups are bounded, and each is read once at any split") {
  const scratch_folder folder;
  const sf::context ctx = make_context();
  const std::string path = folder.path("numbers.parquet");
  constexpr std::int64_t rows = (2 << 20) + 5;
  sf::range(ctx, 0, rows) | sf::map([](std::int64_t number) { return one<std::int64_t>{number}; }) |
      sf::saveAsParquetFile(path, {.single_file = true});
  CHECK(parquet::ParquetFileReader::OpenFile(path)->metadata()->num_row_groups() == 3);
  std::vector<std::int64_t> expected(rows);
  std::iota(expected.begin(), expected.end(), 0);
  for (const std::int64_t partitions : {1, 2, 50}) {
    CHECK(((sf::parquetFile<one<std::int64_t>>(ctx, path, partitions) | sf::map(&one<std::int64_t>::value) |
            sf::collect) == expected));
  }

  save(ctx, std::vector(65, with_text(std::string(1 << 20, 'x'))), folder.path("long"),
       {.single_file = true});
  CHECK(parquet::ParquetFileReader::OpenFile(folder.path("long"))->metadata()->num_row_groups() == 2);
}

TEST_CASE("a value that Parquet cannot hold fails the save") {
  const scratch_folder folder;
  const sf::context ctx = make_context();
  std::vector records(4, with_text(""));
  records[0].text = "caf\xe9";
  records[1].day = chrono::year(2023) / 2 / 29;
  records[2].local = chrono::local_seconds::max();
  records[3].clock = decltype(everything::clock)(chrono::hours(24));
  CHECK_FAILS(sf::error, "is not UTF-8", save(ctx, {records[0]}, folder.path("out")));
  CHECK_FAILS(sf::error, "does not exist", save(ctx, {records[1]}, folder.path("out")));
  CHECK_FAILS(sf::error, "beyond the range", save(ctx, {records[2]}, folder.path("out")));
  CHECK_FAILS(sf::error, "not within a day", save(ctx, {records[3]}, folder.path("out")));
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a file that is damaged, or is not Parquet, is an error that names it") {
  const scratch_folder folder;
  const sf::context ctx = make_context();
  save(ctx, record_maker(5).make<everything>(100), folder.path("good"), {.single_file = true});
  std::ifstream good(folder.path("good"), std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(good), {});
  CHECK_FAILS(sf::parse_error, "cut\" as Parquet",
              read_back(ctx, folder.write("cut", bytes.substr(0, bytes.size() / 2))));
  CHECK_FAILS(sf::parse_error, "text\" as Parquet", read_back(ctx, folder.write("text", "id,name\n1,one\n")));
  CHECK_FAILS(sf::parse_error, "empty\" as Parquet", read_back(ctx, folder.write("empty", "")));
  bytes[60] ^= 1;
  CHECK_FAILS(sf::parse_error, "flipped\" as Parquet", read_back(ctx, folder.write("flipped", bytes)));
  CHECK_FAILS(sf::io_error, "absent", read_back(ctx, folder.path("absent")));

  const std::string gone = folder.path("gone");
  CHECK_FAILS(sf::io_error, "No such file",
              sf::detail::reading_parquet(gone, [&] { return parquet::ParquetFileReader::OpenFile(gone); }));
}

TEST_CASE("numbers are converted if they fit") {
  const auto signed_numbers = int64s(LogicalType::None(), {-1, 300}, -1);
  CHECK(signed_numbers.as<int>() == "[{-1} {300}]");
  CHECK(signed_numbers.as<double>() == "[{-1} {300}]");
  CHECK_FAILS(sf::parse_error, "holds 300, which does not fit an 8-bit integer",
              signed_numbers.as<std::int8_t>());
  CHECK_FAILS(sf::parse_error, "holds -1, which does not fit", signed_numbers.as<std::uint64_t>());
  CHECK_FAILS(sf::parse_error, "holds INT64, which cannot be read as a string",
              signed_numbers.as<std::string>());

  const auto unsigned_numbers = int32s(LogicalType::Int(32, false), {-1}, -1);
  CHECK(unsigned_numbers.as<std::int64_t>() == "[{4294967295}]");
  CHECK_FAILS(sf::parse_error, "holds 4294967295", unsigned_numbers.as<int>());

  const auto doubles = foreign_file::flat<parquet::DoubleType>(LogicalType::None(), {1e39});
  CHECK_FAILS(sf::parse_error, "does not fit a 32-bit float", doubles.as<float>());
  CHECK_FAILS(sf::parse_error, "holds DOUBLE, which cannot be read as a 32-bit integer", doubles.as<int>());
}

TEST_CASE("decimals become the nearest double, and integers only if they have no fraction") {
  const auto prices = int64s(LogicalType::Decimal(18, 2), {-1999, 123456789012345678}, -1);
  CHECK(prices.as<double>() == "[{-19.99} {1234567890123456.8}]");
  CHECK_FAILS(sf::parse_error, "holds Decimal(precision=18, scale=2)", prices.as<std::int64_t>());

  const std::array<std::uint8_t, 9> minus_two{255, 255, 255, 255, 255, 255, 255, 255, 254};
  const std::array<std::uint8_t, 9> two_to_the_63{0, 128};
  const std::vector values{parquet::FLBA(minus_two.data()), parquet::FLBA(two_to_the_63.data())};
  CHECK(foreign_file::flat<parquet::FLBAType>(LogicalType::Decimal(20, 10), values, 9).as<double>() ==
        "[{-2e-10} {922337203.6854776}]");
  const auto whole = foreign_file::flat<parquet::FLBAType>(LogicalType::Decimal(20), {values[1]}, 9);
  CHECK(whole.as<std::uint64_t>() == "[{9223372036854775808}]");
  CHECK_FAILS(sf::parse_error, "holds 9223372036854775808, which does not fit", whole.as<std::int64_t>());
  CHECK_FAILS(sf::parse_error, "cannot be read as a string", whole.as<std::string>());
}

TEST_CASE("times change their unit if nothing is lost") {
  using nanoseconds = chrono::sys_time<chrono::nanoseconds>;
  const auto micros =
      int64s(LogicalType::Timestamp(true, LogicalType::TimeUnit::MICROS), {-1, 1'000'000}, -1);
  CHECK(micros.as<nanoseconds>() == "[{-1000} {1000000000}]");
  CHECK_FAILS(sf::parse_error, "more precise", micros.as<chrono::sys_seconds>());
  CHECK_FAILS(sf::parse_error, "cannot be read as a local_time", micros.as<chrono::local_seconds>());
  CHECK_FAILS(sf::parse_error, "holds Timestamp", micros.as<std::int64_t>());

  const auto dates = int32s(LogicalType::Date(), {-1, 20'000'000}, -1);
  CHECK(dates.as<chrono::sys_seconds>() == "[{-86400} {1728000000000}]");
  CHECK_FAILS(sf::parse_error, "out of range", dates.as<nanoseconds>());
  CHECK_FAILS(sf::parse_error, "outside the years", dates.as<chrono::year_month_day>());

  // The second is the first day of the year 1, which 64 bits of nanoseconds cannot reach.
  const auto old = foreign_file::flat<parquet::Int96Type>(
      LogicalType::None(), {{{1'000'000'000, 0, 2'440'587}}, {{0, 0, 1'721'426}}});
  CHECK(old.as<chrono::sys_seconds>() == "[{-86399} {-62135596800}]");
  CHECK_FAILS(sf::parse_error, "out of range", old.as<nanoseconds>());

  CHECK(int32s(LogicalType::Time(true, LogicalType::TimeUnit::MILLIS), {1500}, -1)
            .as<decltype(everything::clock)>() == "[{1500}]");
}

TEST_CASE("lists are read in the older layouts too, and so are maps") {
  using parquet::schema::GroupNode;
  using parquet::schema::Int32;
  const auto list_of = [](const NodePtr& entries) {
    return GroupNode::Make("value", Repetition::REQUIRED, {entries}, LogicalType::List());
  };
  const auto holding = [](const NodePtr& field) {
    return foreign_file::of<parquet::Int32Type>(field, {1, 2, 3}, {1, 1, 0, 1}, {0, 1, 0, 0});
  };
  CHECK(holding(Int32("value", Repetition::REPEATED)).as<std::vector<int>>() == "[{[1 2]} {[]} {[3]}]");
  const auto two_levels = holding(list_of(Int32("item", Repetition::REPEATED)));
  CHECK(two_levels.as<std::vector<int>>() == "[{[1 2]} {[]} {[3]}]");
  CHECK_FAILS(sf::parse_error, "holds a list of 2 elements, not 3", two_levels.as<three_ints>());
  CHECK_FAILS(sf::parse_error, "holds lists, which cannot be read as a 32-bit integer", two_levels.as<int>());
  CHECK(
      holding(list_of(GroupNode::Make("array", Repetition::REPEATED, {Int32("value", Repetition::REQUIRED)})))
          .as<std::vector<one<int>>>() == "[{[{1} {2}]} {[]} {[{3}]}]");

  const auto entries =
      GroupNode::Make("key_value", Repetition::REPEATED,
                      {Int32("key", Repetition::REQUIRED), Int32("value", Repetition::REQUIRED)});
  CHECK(holding(GroupNode::Make("value", Repetition::REQUIRED, {entries}, LogicalType::Map()))
            .as<std::vector<one<int>>>() == "[{[{1} {2}]} {[]} {[{3}]}]");
}

TEST_CASE("a null needs an optional, and a member needs a column") {
  using parquet::schema::GroupNode;
  using parquet::schema::Int32;
  const auto nullable = foreign_file::of<parquet::Int32Type>(Int32("value"), {5}, {0, 1});
  CHECK(nullable.as<maybe<int>>() == "[{null} {5}]");
  CHECK_THAT(message_of<sf::parse_error>([&] { nullable.as<int>(); }),
             ContainsSubstring("column \"value\" of") && ContainsSubstring("foreign.parquet\" holds a null"));
  CHECK_FAILS(sf::parse_error, "cannot be read as a list", nullable.as<std::vector<int>>());
  CHECK_FAILS(sf::parse_error, "cannot be read as a struct", nullable.as<one<maybe<int>>>());

  const auto null_struct = foreign_file::of<parquet::Int32Type>(
      GroupNode::Make("value", Repetition::OPTIONAL, {Int32("value")}), {}, {0});
  CHECK_FAILS(sf::parse_error, "holds a null", null_struct.as<one<maybe<int>>>());
  const auto null_list = foreign_file::of<parquet::Int32Type>(
      GroupNode::Make("value", Repetition::OPTIONAL, {Int32("item", Repetition::REPEATED)},
                      LogicalType::List()),
      {}, {0}, {0});
  CHECK_FAILS(sf::parse_error, "holds a null", null_list.as<std::vector<int>>());

  const auto untyped = parquet::schema::PrimitiveNode::Make("value", Repetition::OPTIONAL,
                                                            LogicalType::Null(), parquet::Type::INT32);
  CHECK(foreign_file::of<parquet::Int32Type>(untyped, {}, {0}).as<maybe<std::string>>() == "[{null}]");
  CHECK_FAILS(sf::parse_error, "foreign.parquet\" has no column \"value\" among \"other\"",
              foreign_file::of<parquet::Int32Type>(Int32("other"), {5}, {1}).as<maybe<int>>());
}

namespace {

struct all_types {
  BOOST_HANA_DEFINE_STRUCT(all_types, (int, id), (bool, bool_col), (std::int64_t, bigint_col),
                           (float, float_col), (std::string, date_string_col),
                           (chrono::sys_time<chrono::nanoseconds>, timestamp_col));
};
struct with_nulls {
  BOOST_HANA_DEFINE_STRUCT(with_nulls, (maybe<int>, int32_field));
};
struct deltas {
  BOOST_HANA_DEFINE_STRUCT(deltas, (std::int64_t, bitwidth0), (std::int64_t, bitwidth33),
                           (std::int64_t, bitwidth64), (int, int_value));
};
struct nested_lists {
  BOOST_HANA_DEFINE_STRUCT(nested_lists, (std::vector<std::vector<maybe<std::vector<std::string>>>>, a));
};
struct second_pages {
  BOOST_HANA_DEFINE_STRUCT(second_pages, (maybe<std::string>, a), (bool, d), (maybe<std::vector<int>>, e));
};
struct split_bytes {
  BOOST_HANA_DEFINE_STRUCT(split_bytes, (float, f32), (double, f64));
};
struct lz4_row {
  BOOST_HANA_DEFINE_STRUCT(lz4_row, (std::int64_t, c0), (std::string, c1));
};

template <class T>
std::vector<T> sample(const std::string& name) {
  return rows_of<T>(shared_path("data/parquet/" + name + ".parquet"));
}

}  // namespace

TEST_CASE("the known answers for Apache's sample files") {
  SKIP_WITHOUT_SHARED_FOLDER();
  std::array<std::int64_t, 3> totals{};
  for (const all_types& row : sample<all_types>("alltypes_tiny_pages"))
    totals = {totals[0] + 1, totals[1] + row.id, totals[2] + row.bigint_col};
  CHECK(totals == std::array<std::int64_t, 3>{7300, 26'641'350, 328'500});
  totals = {};
  for (const auto& [number] : sample<with_nulls>("int32_with_null_pages"))
    totals = {totals[0] + 1, totals[1] + !number, totals[2] + number.value_or(0)};
  CHECK(totals == std::array<std::int64_t, 3>{1000, 275, -12'383'254'597});

  texts expected;
  std::ifstream published(shared_path("data/parquet/delta_binary_packed_expect.csv"));
  for (std::string line; std::getline(published, line);) {
    const auto cells = sf::fields<66>(line, ',');
    if (cells[0] != "bitwidth0")
      expected.push_back(
          sf::detail::message({"{", cells[0], " ", cells[33], " ", cells[64], " ", cells[65], "}"}));
  }
  CHECK(expected.size() == 200);
  CHECK(each_shown(sample<deltas>("delta_binary_packed")) == expected);

  // The values from here on are as PyArrow reads them.
  CHECK(sample<all_types>("alltypes_plain").size() == 8);
  CHECK(sample<all_types>("alltypes_plain.snappy").size() == 2);
  CHECK(shown(sample<all_types>("alltypes_dictionary")) ==
        R"([{0 true 0 0 "01/01/09" 1230768000000000000} {1 false 10 1.1 "01/01/09" 1230768060000000000}])");
  CHECK(shown(sample<nested_lists>("nested_lists.snappy").at(2)) ==
        R"({[[["a" "b"] ["c" "d"] ["e"]] [null ["f"]]]})");
  CHECK(
      shown(sample<second_pages>("datapage_v2.snappy")) ==
      R"([{"abc" true [1 2 3]} {"abc" true null} {"abc" true null} {null false [1 2 3]} {"abc" true [1 2]}])");
  CHECK(shown(sample<split_bytes>("byte_stream_split.zstd").at(299)) == "{0.37005588 -0.17858909208732915}");
  CHECK(shown(sample<lz4_row>("lz4_raw_compressed").at(3)) == R"({1593604801 "def"})");
}
