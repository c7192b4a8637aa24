// Programs for the tests in this folder to run. Only `exports` mentions reports: STAGEFUSE_REPORT makes the
// rest.
//
// usage: sample_jobs NAME

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

namespace sf = stagefuse;

using number = std::int64_t;
using edge = std::pair<number, number>;

constexpr const char* hostile = "</script><!--<img src=x onerror=alert(1)> \"quoted\" \\ \x1b[2J\xff";

constexpr auto by_last_digit = [](number n) { return edge{n % 10, n}; };

void print(number count, const char* things) {
  std::printf("%s %s\n", std::to_string(count).c_str(), things);
}

/// The sums of the numbers below `end` by their last digit, with `visit` called on each number.
auto digit_sums(sf::context& ctx, number end, number partitions, std::function<void(number)> visit) {
  const auto visited = [visit = std::move(visit)](number n) {
    visit(n);
    return true;
  };
  return sf::range(ctx, 0, end, 1, partitions) | sf::filter(visited) | sf::map(by_last_digit) |
         sf::reduceByKey(std::plus{}, 4);
}

void page_rank(sf::context& ctx) {
  constexpr number pages = 20'000;
  const auto link = [](number n) { return edge{n % pages, n * n / 7 % pages}; };
  const auto shares = [](const std::vector<number>& targets, double rank) {
    std::vector<std::pair<number, double>> result;
    result.reserve(targets.size());
    for (const number target : targets)
      result.emplace_back(target, rank / static_cast<double>(targets.size()));
    return result;
  };
  const auto links =
      sf::range(ctx, 0, 10 * pages, 1, 8) | sf::map(link) | sf::named("links") | sf::groupByKey() | sf::cache;
  print(links | sf::count, "pages");

  sf::dataset<std::pair<number, double>> ranks = links | sf::mapValues([](const auto&) { return 1.0; });
  for (int round = 0; round < 10; ++round) {
    ranks = links | sf::join(ranks) | sf::values | sf::flatMap(shares) | sf::reduceByKey(std::plus{}) |
            sf::mapValues([](double received) { return 0.15 + 0.85 * received; });
  }
  print(ranks | sf::named("PageRank") | sf::count, "ranks");
}

void count_digits(sf::context& ctx, number end, number partitions, std::function<void(number)> visit) {
  print(digit_sums(ctx, end, partitions, std::move(visit)) | sf::count, "digits");
}

void ignore(number) {}

/// Nothing catches the exception.
void failure(sf::context& ctx) {
  const sf::accumulator<number> seen{ctx, "numbers seen"};
  count_digits(ctx, 1000, 4, [=](number) { seen.add(1); });
  count_digits(ctx, 1'200'000, 12, [](number n) {
    if (n == 750'000) throw std::runtime_error(hostile);
  });
}

/// Writes all three formats into the current folder, with hostile text in a name, a path and a message.
void exports(sf::context& ctx) {
  const sf::accumulator<number> seen{ctx, hostile};
  const auto sorted =
      digit_sums(ctx, 100, 3, [=](number) { seen.add(1); }) | sf::sortByKey(2) | sf::named(hostile);
  print(sorted | sf::count, "digits");
  try {
    print(sf::textFile(ctx, std::string("missing ") + hostile) | sf::count, "lines");
  } catch (const sf::io_error&) {
    sf::write_html_report(ctx, "run.html");
    sf::write_json_report(ctx, "run.json");
    sf::write_trace(ctx, "trace.json");
  }
}

void many_jobs(sf::context& ctx) {
  for (int i = 0; i < 1000; ++i) count_digits(ctx, 10, 2, ignore);
}

void many_tasks(sf::context& ctx) { count_digits(ctx, 100'000, 100'000, ignore); }

void two_contexts(sf::context& ctx) {
  count_digits(ctx, 10, 2, ignore);
  sf::context other;
  count_digits(other, 10, 3, ignore);
}

/// Each task waits for a byte of standard input, so the job lasts as long as the test wants.
void paced(sf::context& ctx) {
  count_digits(ctx, 1000, 1000, [](number) { std::getchar(); });
}

/// The same, but one task waits between blocks of records.
void paced_alone(sf::context& ctx) {
  sf::range(ctx, 0, 4'096'000, 1, 1) | sf::foreach ([](number n) {
    if (n % 4096 == 0) std::getchar();
  });
}

}  // namespace

int main(int argc, char* argv[]) {
  const std::map<std::string_view, void (*)(sf::context&)> samples{
      {"pagerank", page_rank},        {"failure", failure},
      {"many-jobs", many_jobs},       {"many-tasks", many_tasks},
      {"two-contexts", two_contexts}, {"paced", paced},
      {"paced-alone", paced_alone},   {"exports", exports}};
  if (argc != 2 || !samples.contains(argv[1])) {
    std::fputs("usage: sample_jobs NAME\n", stderr);
    return 2;
  }
  sf::context ctx;
  samples.at(argv[1])(ctx);
}
