#include "support/contexts.hpp"
#include "support/failures.hpp"
#include "support/nested_records.hpp"
#include "support/scratch_folder.hpp"
#include "support/shared_folder.hpp"

#include <stagefuse/json.hpp>

#include <algorithm>
#include <filesystem>

using namespace test;

namespace {

using texts = std::vector<std::string>;

struct event {
  BOOST_HANA_DEFINE_STRUCT(event, (std::int64_t, id), (maybe<std::string_view>, user_name),
                           (maybe<std::uint8_t>, level), (maybe<float>, score),
                           (maybe<std::chrono::sys_seconds>, at), (maybe<std::vector<stop>>, stops),
                           (maybe<three_ints>, point));
};

struct tree {
  BOOST_HANA_DEFINE_STRUCT(tree, (std::vector<tree>, children));
};

/// Each record is shown, without the nulls that end it.
texts read_events(const sf::context& ctx, const std::string& path, const sf::json_options& options = {},
                  std::optional<std::int64_t> partitions = {}) {
  texts events = sf::jsonLinesFile<event>(ctx, path, options, partitions) | sf::map(show) | sf::collect;
  for (std::string& text : events) {
    text = text.substr(1, text.size() - 2);
    while (text.ends_with(" null")) text.resize(text.size() - 5);
  }
  return events;
}

texts events_in(std::string_view bytes, const sf::json_options& options = {}) {
  const scratch_folder folder;
  return read_events(make_context(), folder.write("events.jsonl", bytes), options);
}

/// As "column: reason".
std::string fault_in(const std::string& line, std::int64_t max_depth = 1024) {
  std::string fault = "none";
  const auto note = [&](const sf::bad_row& row) {
    fault = row.text == line && row.line == 2 ? std::to_string(row.column) + ": " + row.reason : "misplaced";
  };
  const texts good =
      events_in("{\"id\":1}\n" + line + "\n{\"id\":3}", {.max_depth = max_depth, .on_bad_row = note});
  return fault == "none" || good == texts{"1", "3"} ? fault : "a neighbour was lost";
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

void save(const sf::context& ctx, const std::vector<everything>& records, const std::string& path,
          const sf::save_options& options = {}) {
  sf::parallelize(ctx, records, 3) | sf::saveAsJsonLinesFile(path, options);
}

}  // namespace

TEST_CASE("members take the keys with their names, in any order") {
  const auto [line, expected] = GENERATE(table<std::string, std::string>({
      {R"({"id":9007199254740993})", "9007199254740993"},
      {R"({"id":-9223372036854775808})", "-9223372036854775808"},
      {R"( { "level" : 255 , "id" : 1 }	)", "1 null 255"},
      {R"({"id":1,"user_name":null,"score":2})", "1 null null 2"},
      {R"({"id":1,"user_name":"\ud83d\ude00\u00e9\/"})", "1 \"😀é/\""},
      {R"({"\u0069d":1})", "1"},
      {R"({"other":{"id":2,"x":[{"id":3}]},"id":1,"other":null})", "1"},
      {R"({"ID":1,"userName":"a"})", "1 \"a\""},
      {R"({"_id":2,"id":1})", "1"},
      {R"({"id":3.0,"level":1e2})", "3 null 100"},
      {R"({"id":1,"score":100000000000000000000,"other":-123456789012345678901234567890})",
       "1 null null 1e+20"},
      {R"({"id":1,"score":"-Infinity"})", "1 null null -inf"},
      {R"({"id":1,"at":"1970-01-02T01:00:00+01:00"})", "1 null null null 86400"},
      {R"({"id":1,"stops":[{"flags":[true,false]},{"name":"b","flags":[]}],"point":[1,2,3]})",
       R"(1 null null null null [{null [true false]} {"b" []}] [1 2 3])"},
  }));
  CHECK(events_in(line) == texts{expected});
}

TEST_CASE("a bad row gives its column and cause, and costs no other row") {
  const auto [line, expected] = GENERATE(table<std::string, std::string>({
      {R"({"id":2)", "8: the line ends before its value does: it is cut off"},
      {R"({"id":2,"x":{"y":1})", "20: the line ends before"},
      {R"({"id":2,"user_name":"ab)", "21: the line is cut off inside a string"},
      {R"({"id":2,"user_name":"ab\)", "21: the line is cut off inside a string"},
      {R"({"id":2}{"id":2})", "9: more follows"},
      {R"({"id":2},)", "9: more follows"},
      {R"({"id":2,})", "9: invalid JSON: expected a key"},
      {R"({'id':2})", "2: invalid JSON: expected a key"},
      {R"({"id" 2})", "7: invalid JSON: expected a colon"},
      {R"({"id":2 "x":1})", "9: invalid JSON: expected a comma or }"},
      {R"({"id":2,"x":[1}})", "15: invalid JSON: expected a comma or ]"},
      {R"({"id":2,"x":[1,]})", "16: invalid JSON: expected a value"},
      {R"({"id":2,"x":tru})", "13: invalid JSON: expected a value"},
      {R"({"id":02})", "7: invalid JSON: the number is malformed"},
      {R"({"id":2,"x":1e999})", "13: invalid JSON: the number is malformed, or too large"},
      {R"({"id":2,"score":NaN})", "17: invalid JSON: NaN"},
      {R"({"id":2,"x":"\q"})", "13: invalid JSON: the string holds a bad escape"},
      {R"({"id":2,"x":"\ud83d"})", "13: invalid JSON: the string holds a bad escape, or half"},
      {"{\"id\":2,\"x\":\"\t\"}", "13: invalid JSON: a control character"},
      {"{\"id\":2,\"x\":\"caf\xe9\"}", "13: the text is not UTF-8"},
      {"null", "1: the line holds no object"},
      {" {}", "2: the object has no key \"id\""},
      {R"({"id":null})", "7: member id is null"},
      {R"({"id":"2"})", "7: member id is a string, not a number"},
      {R"({"id":2.5})", "7: member id is not a whole number"},
      {R"({"id":9007199254740993.0})", "7: member id does not fit a 64-bit integer"},
      {R"({"id":9223372036854775808})", "7: member id does not fit"},
      {R"({"id":-9223372036854775809})", "7: member id does not fit"},
      {R"({"id":2,"level":300})", "17: member level does not fit an 8-bit unsigned integer"},
      {R"({"id":2,"level":-1})", "17: member level does not fit"},
      {R"({"id":2,"score":1e39})", "17: member score does not fit a 32-bit float"},
      {R"({"id":2,"id":2})", "14: member id is given twice"},
      {R"({"ID":2,"Id":2})", "14: member id is given twice"},
      {R"({"id":2,"at":"soon"})", "14: member at \"soon\" "},
      {R"({"id":2,"point":[1,2]})", "17: member point has 2 elements, not 3"},
      {R"({"x":["],",{}],"stops":[{"flags":[]},{"flags":[true,0]}]})",
       "53: member stops[1].flags[1] is a number, not true"},
      {R"({"id":2,"stops":[{}]})", "18: member stops[0] has no key \"flags\""},
  }));
  CAPTURE(line);
  CHECK(fault_in(line).substr(0, expected.size()) == expected);
}

TEST_CASE("by default a bad row fails the job, with its file, line, column and text") {
  const std::string failure =
      message_of<sf::parse_error>([] { events_in("{\"id\":1}\r\n\r\n{\"id\":true}\r\n"); });
  CHECK_THAT(failure,
             ContainsSubstring("events.jsonl\" at line 3, column 7") && ContainsSubstring("{\"id\":true}"));
}

TEST_CASE("a pretty-printed file, or one array, is named as the cause") {
  CHECK_FAILS(sf::parse_error, "pretty-printed", events_in("{\n  \"id\": 1\n}\n"));
  CHECK_FAILS(sf::parse_error, "the file is one array", events_in("[\n  {\"id\": 1}\n]\n"));
  CHECK_FAILS(sf::parse_error, "the file is one array", events_in(R"([{"id":1},{"id":2}])"));
}

TEST_CASE("records and bad rows are the same at every split") {
  const std::string bytes =
      "\xEF\xBB\xBF{\"id\":1}\r\n\r\n "
      "\t\n{\"id\":\n2}\n{\"id\":3}\r{\"x\":\"\n\xEF\xBB\xBF{\"id\":4}\n{\"id\":5}";
  const scratch_folder folder;
  const std::string path = folder.write("events", bytes);
  for (const std::int64_t block : {1, 5, 4096}) {
    const sf::context ctx = make_context({.tuning = {.read_block_bytes = block}});
    for (std::int64_t partitions = 1; partitions <= std::ssize(bytes); ++partitions) {
      CAPTURE(block, partitions);
      std::vector<std::int64_t> lines;
      const auto note = [&](const sf::bad_row& row) { lines.push_back(row.line); };
      REQUIRE(read_events(ctx, path, {.on_bad_row = note}, partitions) == texts{"1", "3", "4", "5"});
      std::sort(lines.begin(), lines.end());
      REQUIRE(lines == std::vector<std::int64_t>{4, 5, 7});
      REQUIRE(read_events(ctx, path, {.skip_bad_rows = true}, partitions).size() == 4);
      REQUIRE(last_job(ctx).stages.at(0).bad_rows == 3);
    }
  }
}

TEST_CASE("another encoding is one option") {
  CHECK(events_in("{\"id\":1,\"user_name\":\"caf\xe9\"}", {.encoding = "ISO-8859-1"}) == texts{"1 \"café\""});
}

TEST_CASE("a NaN with no quotes is read if that is allowed") {
  CHECK(events_in("{\"id\":1,\"score\":NaN,\"x\":[-Infinity]}", {.allow_bare_nan = true}) ==
        texts{"1 null null nan"});
}

TEST_CASE("a date that could be read in two ways needs the option") {
  const std::string line = R"({"id":1,"at":"02/01/1970"})";
  CHECK_FAILS(sf::parse_error, "may have its day or its month first", events_in(line));
  CHECK_FAILS(sf::parse_error, "set the option dates", events_in(line, {.skip_bad_rows = true}));
  CHECK(events_in(line, {.dates = sf::date_order::day_first}) == texts{"1 null null null 86400"});
}

TEST_CASE("nesting stops at max_depth, and never overflows the stack") {
  const auto nested = [](int depth) {
    return "{\"id\":2,\"x\":" + repeated("[", depth - 1) + "0" + repeated("]", depth - 1) + "}";
  };
  CHECK(fault_in(nested(3), 3) == "none");
  CHECK(fault_in(nested(4), 3).starts_with("16: the value is nested more than 3 deep"));
  CHECK(fault_in(nested(1'000'000)).starts_with("1037: the value is nested more than 1024 deep"));
  CHECK(fault_in(nested(1'000'000), 1'000'000) == "none");
  CHECK_FAILS(sf::error, "max_depth must be from 1 to", events_in("", {.max_depth = 0}));

  const scratch_folder folder;
  const std::string path = folder.write("tree", repeated("{\"children\":[", 512) + repeated("]}", 512));
  const auto height = [](const tree& root) {
    int levels = 1;
    for (const tree* node = &root; !node->children.empty(); node = &node->children.front()) ++levels;
    return levels;
  };
  CHECK((sf::jsonLinesFile<tree>(path, 2) | sf::map(height) | sf::collect) == std::vector{512});
  CHECK_FAILS(sf::error, "from 1 to 1024 for this record",
              sf::jsonLinesFile<tree>(path, {.max_depth = 1025}));
}

TEST_CASE("random records read back equal") {
  const unsigned seed = GENERATE(1U, 2U, 3U);
  const scratch_folder folder;
  const sf::context ctx = make_context();
  const auto records = record_maker(seed).make<everything>(500);
  save(ctx, records, folder.path("out"), {.single_file = seed == 1});
  CHECK(each_shown(sf::jsonLinesFile<everything>(ctx, folder.path("out"), 7) | sf::collect) ==
        each_shown(records));
}

TEST_CASE("the text that is written is plain JSON") {
  const scratch_folder folder;
  const sf::context ctx = make_context();
  everything record{};
  record.single = std::numeric_limits<float>::infinity();
  record.real = 3;
  record.text = "é\"\n\x01";
  record.day = std::chrono::year(2024) / 2 / 29;
  record.grid = {{1, 2, 3}};
  save(ctx, {record}, folder.path("out"));
  CHECK(std::filesystem::exists(folder.path("out/part-00000.json")));
  CHECK(
      (sf::textFile(ctx, folder.path("out")) | sf::collect) ==
      texts{
          R"({"tiny":0,"count":0,"grade":0,"big":0,"huge":0,"single":"Infinity","real":3.0,"text":"é\"\n\u0001",)"
          R"("day":"2024-02-29","instant":"1970-01-01T00:00:00.000000000Z","local":"1970-01-01T00:00:00",)"
          R"("clock":"00:00:00.000","home":null,"stops":null,"grid":[[1,2,3]]})"});

  record.text = "caf\xe9";
  CHECK_FAILS(sf::error, "is not UTF-8", save(ctx, {record}, folder.path("refused")));
  CHECK(!std::filesystem::exists(folder.path("refused")));
}

namespace {

struct quake_properties {
  BOOST_HANA_DEFINE_STRUCT(quake_properties, (double, mag), (maybe<int>, felt), (std::string, type));
};
struct quake {
  BOOST_HANA_DEFINE_STRUCT(quake, (quake_properties, properties));
};
struct problem {
  BOOST_HANA_DEFINE_STRUCT(problem, (std::string, question), (std::string, answer));
};

}  // namespace

TEST_CASE("the known answers for earthquakes and GSM8K") {
  SKIP_WITHOUT_SHARED_FOLDER();
  const sf::context ctx = make_context();
  std::array<int, 4> counts{};
  double largest = 0;
  for (const auto& [about] :
       sf::jsonLinesFile<quake>(ctx, shared_path("data/jsonl/earthquakes.jsonl"), 5) | sf::collect) {
    counts = {counts[0] + 1, counts[1] + about.felt.has_value(), counts[2] + (about.mag >= 4.5),
              counts[3] + (about.type == "earthquake")};
    largest = std::max(largest, about.mag);
  }
  CHECK(counts == std::array{1707, 127, 85, 1679});
  CHECK(largest == 6.4);

  std::string questions;
  std::string answers;
  for (const problem& each :
       sf::jsonLinesFile<problem>(ctx, shared_path("data/jsonl/gsm8k-test.jsonl")) | sf::collect) {
    questions += each.question;
    answers += each.answer;
  }
  CHECK(std::count_if(questions.begin(), questions.end(), [](char byte) { return (byte & 0xc0) != 0x80; }) ==
        316'390);
  CHECK(questions.size() == 316'552);
  CHECK(answers.size() == 386'628);
}
