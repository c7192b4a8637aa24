// Web-log totals and sessions. mapGroups streams each host's requests in order of time, so a busy host needs
// no vector of them, and an accumulator counts the lines that could not be read.

#include "common/program.hpp"
#include "common/ranking.hpp"
#include "sessions/request.hpp"

#include <stagefuse/stagefuse.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace {

namespace sf = stagefuse;
using std::chrono::sys_seconds;
using weblog::request;
using minutes = std::chrono::duration<double, std::chrono::minutes::period>;  // so that no gap overflows

constexpr auto usage = R"(usage: sessions [--gap MINUTES] [--top N] PATH...

Sums up a web server's log, and lists the N (10) most common statuses and paths and the N busiest sessions.
A host's session ends when it makes no request for more than MINUTES (30).

PATH is a file, a folder or a glob, in Common or Combined Log Format. Other lines are counted as irregular.
)";

struct irregular_lines {
  std::int64_t count = 0;
  std::vector<std::string> first_few;

  void operator+=(const irregular_lines& later) {
    count += later.count;
    for (const std::string& line : later.first_few) {
      if (first_few.size() < 3) first_few.push_back(line);
    }
  }
};

struct session {
  std::string host;
  sys_seconds start;
  sys_seconds end;
  std::int64_t requests = 0;
};

sf::dataset<session> sessions_of(const sf::dataset<request>& requests, minutes gap) {
  const auto cut_at_gaps = [gap](const std::string& host, const sf::stream<sys_seconds>& times) {
    std::vector<session> found;
    for (const sys_seconds time : times) {
      if (found.empty() || time - found.back().end > gap) found.push_back({host, time, time});
      found.back().end = time;
      ++found.back().requests;
    }
    return found;
  };
  return requests | sf::map([](const request& r) { return std::pair{r.host, r.time}; })  //
         | sf::mapGroups(cut_at_gaps, std::less{}) | sf::flatMap(std::identity{}) | sf::cache;
}

void print_sessions(const sf::dataset<session>& all, std::int64_t top) {
  const auto busier = [](const session& a, const session& b) {
    return std::tie(b.requests, a.host, a.start) < std::tie(a.requests, b.host, b.start);
  };
  std::cout << '\n' << (all | sf::count) << " sessions\nhost\trequests\tseconds\n";
  for (const session& each : all | sf::takeOrdered(top, busier))
    std::cout << each.host << '\t' << each.requests << '\t' << (each.end - each.start).count() << '\n';
}

void print_most_common(const char* title, std::string request::* field, const sf::dataset<request>& requests,
                       std::int64_t top) {
  const auto once = [field](const request& r) {
    return std::pair{std::string_view{r.*field}, std::int64_t{1}};
  };
  const auto counts = requests | sf::map(once) | sf::reduceByKey(std::plus{});
  std::cout << '\n' << title << "\trequests\n";
  for (const auto& [value, count] : counts | sf::takeOrdered(top, example::highest_first))
    std::cout << value << '\t' << count << '\n';
}

void sessions(example::command_line& arguments) {
  const minutes gap{static_cast<double>(arguments.positive("--gap", 30))};
  const auto top = arguments.positive("--top", 10);

  const sf::accumulator<irregular_lines> irregular;
  const auto parse_or_count = [irregular](std::string_view line) {
    auto parsed = weblog::parse_request(line);
    if (!parsed) irregular.add({1, {std::string{line.substr(0, 200)}}});
    return parsed;
  };
  // The cache also keeps later jobs from counting those lines again.
  const auto requests = sf::textFile(arguments.paths()) | sf::flatMap(parse_or_count) | sf::cache;

  const auto total = requests | sf::count;
  const auto [skipped, first_few] = irregular.value();
  std::cout << total << " requests, " << skipped << " irregular lines\n";
  for (const std::string& line : first_few) std::cout << "  such as: " << line << '\n';
  if (total == 0) throw std::runtime_error{"no line is in Common Log Format"};

  const sf::dataset<std::int64_t> sizes = requests | sf::flatMap(&request::bytes);
  std::cout << (sizes | sf::sum) << " bytes sent, and no size given for " << total - (sizes | sf::count)
            << " requests\n";
  print_most_common("status", &request::status, requests, top);
  print_most_common("path", &request::path, requests, top);
  print_sessions(sessions_of(requests, gap), top);
}

}  // namespace

int main(int argc, char* argv[]) { return example::run("sessions", usage, {argc, argv}, sessions); }
