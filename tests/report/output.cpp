// The parts that turn metrics into text and files, given metrics made by hand.

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#include <stagefuse/report/escape.hpp>
#include <stagefuse/report/live_report.hpp>
#include <stagefuse/report/names.hpp>
#include <stagefuse/report/progress_bar.hpp>
#include <stagefuse/report/report_file.hpp>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

namespace {

namespace fs = std::filesystem;
namespace sf = stagefuse;
using namespace sf::detail;

std::string escaped(std::string_view text) {
  std::string out;
  append_escaped(out, text);
  return out;
}

std::string read_file(const fs::path& path) {
  std::ifstream in(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

sf::job_report job_named(std::string name, sf::run_state state = sf::run_state::succeeded) {
  sf::job_report job;
  job.name = std::move(name);
  job.state = state;
  if (state == sf::run_state::failed) job.failure = sf::failure_report{"it broke"};
  return job;
}

void publish_ended(live_report& report, const sf::job_report& job) {
  live_report::slot place = live_report::no_slot;
  report.publish(job, place);
}

/// What a bar prints for a job that is heard from at each of `times`, and then ends.
std::string bar_output(progress_style style, const std::vector<double>& times) {
  const test::scratch_folder folder;
  const fs::path path = folder.path("bar");
  std::FILE* const file = std::fopen(path.string().c_str(), "wb");
  REQUIRE(file != nullptr);
  progress_bar bar(style, file);
  for (const double seconds : times) bar.show({0, "job", "words", 0, 2, 0, 1, 4, seconds});
  bar.erase();
  std::fclose(file);
  return read_file(path);
}

TEST_CASE("valid text is left alone") {
  const std::string text = "plain \xc3\xa9 \xe2\x82\xac \xf0\x9f\x98\x80 \xf4\x8f\xbf\xbf";
  CHECK(escaped(text) == text);
}

TEST_CASE("whatever acts on a display is spelled out") {
  CHECK(escaped({"\0\r\x1b\x7f", 4}) == R"(\u0000\u000d\u001b\u007f)");
  CHECK(escaped("\xc2\x9b") == R"(\u009b)");      // a terminal's one-character escape
  CHECK(escaped("\xe2\x80\xae") == R"(\u202e)");  // right-to-left override
}

TEST_CASE("each byte of invalid UTF-8 is replaced") {
  // Stray, overlong three ways, a surrogate, past the last code point, and cut short.
  const std::string bytes = GENERATE(as<std::string>{}, "\x9b", "\xff", "\xc0\xaf", "\xe0\x80\xaf",
                                     "\xf0\x80\x80\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82");
  std::string expected;
  for (std::size_t i = 0; i < bytes.size(); ++i) expected += R"(\ufffd)";
  CHECK(escaped(bytes) == expected);
  CHECK(escaped(bytes + "z") == expected + "z");
}

TEST_CASE("a long stage's name keeps its first operators and its last") {
  std::vector<sf::operator_report> operators(50, {"map", "", "", 0});
  operators.back() = {"join", "", "C:\\src\\main.cpp", 7};
  CHECK(stage_name(operators) == "map | map | map | map | map | map | map | map | ... | join at main.cpp:7");
}

TEST_CASE("the bar waits a second, is drawn at a bounded rate, and leaves nothing behind") {
  const std::string line = "[====>           ] stage 1/2, 1/4 tasks, 1 s: words";
  CHECK(bar_output(progress_style::redrawn, {0.1, 0.99}).empty());
  CHECK(bar_output(progress_style::redrawn, {1.0, 1.01}) == "\r" + line + "\x1b[K\r\x1b[K");
  CHECK(bar_output(progress_style::lines, {0.5, 1.0, 1.5}) == line + "\n");
  CHECK(bar_output(progress_style::none, {5.0}).empty());
}

TEST_CASE("the bar fits one line of valid text, whatever the name") {
  std::string name = GENERATE(as<std::string>{}, "\x1b\n", "\x1b\n.", "\x1b\n..");
  for (int i = 0; i < 40; ++i) name += "\xe2\x82\xac";
  const std::string line = progress_line({0, "job", name, 0, 1, 0, 0, 0, 1.0});
  CHECK(line.size() < 80);
  CHECK_THAT(line, ContainsSubstring("\xe2\x82\xac"));
  CHECK(escaped(line) == line);
}

TEST_CASE("a report replaces its file whole, and leaves no other") {
  const test::scratch_folder folder;
  const fs::path path = folder.path("run.html");
  write_report_file(path, "old");
  std::ifstream reader(path);
  write_report_file(path, "new");
  CHECK(std::string(std::istreambuf_iterator<char>(reader), {}) == "old");
  CHECK(read_file(path) == "new");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a report is written through a link, and never over a folder") {
  const test::scratch_folder folder;
  fs::create_symlink("target", folder.path("link"));
  write_report_file(folder.path("link"), "text");
  CHECK(fs::is_symlink(folder.path("link")));
  CHECK(read_file(folder.path("target")) == "text");
  CHECK_THROWS_AS(write_report_file(folder.path(), "text"), sf::io_error);
}

TEST_CASE("the live report holds quick jobs back until a failure or the end") {
  const test::scratch_folder folder;
  const fs::path path = folder.path("run.html");
  live_report report(path);
  publish_ended(report, job_named("job-one"));
  CHECK_THAT(read_file(path), ContainsSubstring("job-one") && ContainsSubstring("\"live\":true"));

  publish_ended(report, job_named("job-two"));
  CHECK_THAT(read_file(path), !ContainsSubstring("job-two"));
  publish_ended(report, job_named("job-three", sf::run_state::failed));
  CHECK_THAT(read_file(path), ContainsSubstring("job-two") && ContainsSubstring("it broke"));

  publish_ended(report, job_named("job-four"));
  report.close();
  CHECK_THAT(read_file(path), ContainsSubstring("job-four") && ContainsSubstring("\"live\":false"));
  publish_ended(report, job_named("after-main"));
  CHECK_THAT(read_file(path), ContainsSubstring("after-main"));
}

TEST_CASE("the live report shows each running job once, as it last stood") {
  const test::scratch_folder folder;
  const fs::path path = folder.path("run.html");
  live_report report(path);
  live_report::slot first = live_report::no_slot;
  live_report::slot second = live_report::no_slot;
  report.publish(job_named("first-early", sf::run_state::running), first);
  report.publish(job_named("second-early", sf::run_state::running), second);
  report.publish(job_named("second-late", sf::run_state::running), second);
  report.publish(job_named("first-ended"), first);
  report.close();
  CHECK_THAT(read_file(path), ContainsSubstring("first-ended") && ContainsSubstring("second-late") &&
                                  !ContainsSubstring("-early"));
}

TEST_CASE("the live report keeps the newest 1,000 jobs") {
  const test::scratch_folder folder;
  const fs::path path = folder.path("run.html");
  live_report report(path);
  for (int i = 0; i < 2500; ++i) publish_ended(report, job_named(message({"job-", i, "."})));
  report.close();
  CHECK_THAT(read_file(path), !ContainsSubstring("job-1499.") && ContainsSubstring("job-1500.") &&
                                  ContainsSubstring("job-2499."));
}

}  // namespace
