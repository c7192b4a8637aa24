// What cannot go to disk, and what a tight limit changes.

#include "memory/spill_checks.hpp"

#include <atomic>
#include <chrono>
#include <string>
#include <thread>

using namespace test;

namespace {

/// Has no serializer, but shows what it holds on the heap.
class opaque {
 public:
  using value_type = char;

  explicit opaque(std::string text) : text_(std::move(text)) {}

  auto begin() const { return text_.begin(); }
  std::size_t size() const { return text_.size(); }
  std::size_t capacity() const { return text_.capacity(); }

 private:
  std::string text_;
};

struct smallest_context {
  const scratch_folder temp;
  const sf::context ctx = make_context({.memory_limit = 4 * mib, .temp_dir = temp.path()});

  /// One partition of so many megabytes.
  sf::dataset<keyed_text> megabytes(number size, number keys = 1) const {
    return keyed_texts(ctx, 16 * size, keys, 64 * kib, 1);
  }
};

}  // namespace

TEST_CASE("a limit under the minimum is a memory_error that gives the minimum") {
  CHECK_FAILS(sf::memory_error, "(4M)", make_context({.memory_limit = 4 * mib - 1}));
  CHECK_FAILS(sf::error, "memory_limit", make_context({.memory_limit = -1}));
}

TEST_CASE_METHOD(smallest_context, "a group that cannot fit is a memory_error that points to mapGroups") {
  const auto groups = [&](number keys) { return megabytes(8, keys) | sf::groupByKey | sf::count; };
  CHECK_FAILS(sf::memory_error, "use mapGroups", groups(1));
  CHECK(is_unused(temp));
  CHECK(groups(8) == 8);
}

TEST_CASE_METHOD(smallest_context,
                 "a partition too large for glom is a memory_error that points to mapPartitions") {
  CHECK_FAILS(sf::memory_error, "use mapPartitions", megabytes(5) | sf::glom | sf::count);
  CHECK((megabytes(1) | sf::glom | sf::count) == 1);
}

TEST_CASE_METHOD(smallest_context,
                 "a file too large for wholeTextFiles is a memory_error that points to textFile") {
  const std::string large = temp.write("large", text_of(0, 5 * mib));
  CHECK_FAILS(sf::memory_error, "read it with textFile", sf::wholeTextFiles(ctx, large) | sf::count);
  CHECK_FAILS(sf::memory_error, large, sf::wholeTextFiles(ctx, large) | sf::count);
  CHECK((sf::wholeTextFiles(ctx, temp.write("small", text_of(0, mib))) | sf::count) == 1);
}

TEST_CASE_METHOD(smallest_context,
                 "a side too large for broadcastJoin is a memory_error that points to join") {
  const auto matches = [&](number size) {
    return keyed_texts(ctx, 1, 1, 1) | sf::broadcastJoin(megabytes(size)) | sf::count;
  };
  CHECK_FAILS(sf::memory_error, "use join", matches(5));
  CHECK(matches(1) == 16);
}

TEST_CASE_METHOD(smallest_context,
                 "a side too large for cartesian is a memory_error that asks for partitions") {
  const auto pairs = [&](number size) {
    return sf::range(ctx, 0, 1) | sf::cartesian(megabytes(size)) | sf::count;
  };
  CHECK_FAILS(sf::memory_error, "more partitions", pairs(5));
  CHECK(pairs(1) == 16);
}

TEST_CASE_METHOD(smallest_context, "a type with no serializer works while it fits, and then asks for one") {
  const auto opaque_megabytes = [&](number size) -> sf::dataset<opaque> {
    return megabytes(size) | sf::map([](keyed_text record) { return opaque(std::move(record.second)); });
  };
  const auto count = [](const sf::dataset<opaque>& input) { return input | sf::count; };
  CHECK_FAILS(sf::memory_error, "stagefuse::serializer", count(opaque_megabytes(5) | sf::repartition(2)));
  CHECK_FAILS(sf::memory_error, "stagefuse::serializer", count(opaque_megabytes(5) | sf::cache));
  // Each needs most of the limit, so it would fail if an earlier job had not given all of its share back.
  CHECK(count(opaque_megabytes(3) | sf::repartition(2)) == 48);
  const sf::dataset<opaque> kept = opaque_megabytes(3) | sf::cache;
  CHECK(count(kept) == 48);
  CHECK_FAILS(sf::memory_error, "held by other tasks and caches",
              count(opaque_megabytes(3) | sf::repartition(2)));
}

TEST_CASE("a tight limit runs fewer tasks at once") {
  for (const auto& [limit, allowed] : entries{{4 * mib, 1}, {64 * mib, 2}, {128 * mib, 4}, {4096 * mib, 8}}) {
    CAPTURE(limit);
    const number expected = allowed;
    std::atomic<number> running = 0;
    std::atomic<bool> reached = false;
    std::atomic<bool> exceeded = false;
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    sf::range(make_context({.threads = 8, .memory_limit = limit}), 0, 32, 1, 32) | sf::foreach ([&](number) {
      const number now_running = ++running;
      if (now_running == expected) reached = true;
      if (now_running > expected) exceeded = true;
      do {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
      } while (!reached && std::chrono::steady_clock::now() < give_up);
      --running;
    });
    CHECK(reached);
    CHECK_FALSE(exceeded);
  }
}
