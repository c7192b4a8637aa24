// Whole jobs give the same bits, in the same order, on these ranks as in a plain context.

#include "births/job.hpp"
#include "support/datasets.hpp"
#include "support/scratch_folder.hpp"

#include <bit>

using namespace test;

namespace {

/// Runs `job` in a plain context, and on the ranks: as usual, spilling, and in rounds of 64 bytes.
template <class Job>
void check_same_as_plain(const Job& job) {
  sf::context plain({.threads = 1, .parallelism = 5});
  const auto expected = job(plain);
  REQUIRE(expected.size() > 10);
  for (const sf::options& settings :
       {sf::options{.parallelism = 5},
        sf::options{.parallelism = 5, .memory_limit = 4 << 20, .always_spill = true},
        sf::options{.parallelism = 5, .tuning = {.round_bytes = 64}}}) {
    CAPTURE(settings.always_spill, settings.tuning.round_bytes);
    sf::context ctx = make_context(settings);
    CHECK((job(ctx) == expected));
  }
}

std::string word_for(number n) {
  return std::string(static_cast<std::size_t>(n % 23), 'w') + std::to_string(n);
}

}  // namespace

TEST_CASE("births per year") {
  const scratch_folder folder;
  for (number year = 1900; year < 1950; ++year) {
    std::string text;
    for (const auto& [name, count] : random_entries(100, 5000, static_cast<std::uint64_t>(year)))
      text += word_for(name) + ",F," + std::to_string(count) + "\r\n";
    folder.write("yob" + std::to_string(year) + ".txt", text);
  }
  check_same_as_plain([&](sf::context& ctx) { return births::per_year(ctx, folder.path()); });
}

TEST_CASE("word count") {
  const scratch_folder folder;
  std::string text;
  for (const auto& [word, gap] : random_entries(20'000, 700, 1))
    text += word_for(word) + (gap % 7 == 0 ? '\n' : ' ');
  const std::string path = folder.write("book", text);
  check_same_as_plain([&](const sf::context& ctx) {
    return sf::textFile(ctx, path, 7) | sf::flatMap(sf::tokens) |
           sf::map([](std::string_view word) { return std::pair{word, 1}; }) | sf::reduceByKey(std::plus{}) |
           sf::collect;
  });
}

TEST_CASE("PageRank") {
  entries edges = random_entries(2000, 200, 2);
  for (entry& each : edges) each.second = each.second * 7919 % 200;
  const auto shares = [](const std::pair<numbers, double>& node) {
    std::vector<std::pair<number, double>> sent;
    sent.reserve(node.first.size());
    for (const number to : node.first)
      sent.emplace_back(to, node.second / static_cast<double>(node.first.size()));
    return sent;
  };
  check_same_as_plain([&](const sf::context& ctx) {
    const auto links = spread(ctx, edges, 6) | sf::groupByKey | sf::cache;
    sf::dataset<std::pair<number, double>> ranks = links | sf::mapValues([](const numbers&) { return 1.0; });
    for (int round = 0; round < 4; ++round) {
      ranks = links | sf::join(ranks) | sf::values | sf::flatMap(shares) | sf::reduceByKey(std::plus{}) |
              sf::mapValues([](double total) { return 0.15 + 0.85 * total; });
    }
    return ranks | sf::mapValues([](double rank) { return std::bit_cast<number>(rank); }) | sf::collect;
  });
}

TEST_CASE("a sort, down to where its partitions end") {
  const entries records = random_entries(4000, 900, 3);
  check_same_as_plain(
      [&](const sf::context& ctx) { return partitions_of(spread(ctx, records, 3) | sf::sortByKey(11)); });
}

TEST_CASE("a join") {
  const entries left = random_entries(2000, 500, 4);
  const entries right = random_entries(700, 500, 5);
  check_same_as_plain([&](const sf::context& ctx) {
    return spread(ctx, left, 7) | sf::join(spread(ctx, right, 2)) | sf::collect;
  });
}

TEST_CASE("pages far larger than a round, from and to fewer partitions than there are ranks") {
  const auto long_text = [](number n) {
    return std::string(static_cast<std::size_t>(n) * 50'021, static_cast<char>('a' + n));
  };
  const auto texts =
      sf::range(make_context(), 0, 12, 1, 1) | sf::map(long_text) | sf::repartition(2) | sf::collect;
  REQUIRE(texts.size() == 12);
  for (number n = 0; n < 12; ++n) CHECK((texts[static_cast<std::size_t>(n % 2 * 6 + n / 2)] == long_text(n)));
}

TEST_CASE("accumulators add up in partition order, on ranks with no task too") {
  const auto totals = [](const sf::context& ctx) {
    const sf::accumulator<double> harmonic(ctx, "harmonic");
    const sf::accumulator<std::string> order(ctx);
    for (const number partitions : {2, 9}) {
      sf::range(ctx, 1, 100, 1, partitions) | sf::foreach ([=](number n) {
        harmonic.add(1 / static_cast<double>(n));
        order.add(std::to_string(n));
      });
    }
    return std::tuple{std::bit_cast<number>(harmonic.value()), order.value(),
                      last_job(ctx).stages[0].accumulators.at(0).total};
  };
  CHECK(totals(make_context()) == totals(sf::context()));
}
