// Spill files, and what goes into them.

#include "memory/spill_checks.hpp"

#include <filesystem>
#include <functional>
#include <future>
#include <string>
#include <string_view>
#include <vector>

using namespace test;

namespace {

struct same_hash {
  number id;

  bool operator==(const same_hash&) const = default;
};

}  // namespace

template <>
struct std::hash<same_hash> {
  std::size_t operator()(const same_hash&) const noexcept { return 1; }
};

namespace {

struct spilling_context {
  const scratch_folder temp;
  const sf::context ctx = make_context({.temp_dir = temp.path(), .always_spill = true});
};

sf::dataset<keyed_text> in_key_order(const sf::dataset<keyed_text>& input) { return input | sf::sortByKey; }

bool sorts_correctly(const sf::dataset<keyed_text>& input) {
  const std::vector<keyed_text> expected = sorted_by_key(records_of(input));
  return records_of(in_key_order(input)) == expected;
}

void visit(const sf::dataset<keyed_text>& input, const std::function<void(const keyed_text&)>& visitor) {
  input | sf::foreach (visitor);
}

number bytes_of_open_files(const scratch_folder& folder) {
  number bytes = 0;
  for (const std::string& file : open_files_in(folder.path()))
    bytes += static_cast<number>(std::filesystem::file_size(file));
  return bytes;
}

}  // namespace

TEST_CASE("a shuffle goes to disk only if it must, or if always_spill says so") {
  for (const bool always : {false, true}) {
    const sf::context ctx = make_context({.always_spill = always});
    CHECK(sorts_correctly(keyed_texts(ctx, 1000, 100, 100)));
    CHECK((always ? spilled_bytes(ctx) >= 100'000 : spilled_bytes(ctx) == 0));
  }
}

TEST_CASE("the order of a result is the same under any limit and thread count, even if buckets are cut up") {
  const auto result_with = [](sf::options settings) {
    settings.tuning.bucket_bytes = 4 * kib;
    const sf::context ctx = make_context(std::move(settings));
    const auto input = keyed_texts(ctx, 12'000, 3000, 500) | sf::cache;
    auto groups = input | sf::groupByKey | sf::collect;
    return std::pair{std::move(groups), spilled_bytes(ctx)};
  };
  const auto [in_memory, none] = result_with({});
  CHECK(none == 0);
  for (const sf::options& settings : {sf::options{.memory_limit = 4 * mib},
                                      {.memory_limit = 12 * mib},
                                      {.threads = 8, .always_spill = true}}) {
    const auto [result, spilled] = result_with(settings);
    CHECK(spilled > 0);
    CHECK((result == in_memory));
  }
}

TEST_CASE("tasks that fill the memory between them spill a cache and a shuffle") {
  const sf::context ctx = make_context({.memory_limit = 64 * mib});
  const sf::dataset<keyed_text> input = keyed_texts(ctx, 4000, 500, 10 * kib);
  CHECK((records_of(in_key_order(input | sf::cache)) == sorted_by_key(records_of(input))));
  CHECK(spilled_bytes(ctx) > 0);
}

TEST_CASE("a record larger than the limit still makes progress") {
  const sf::context ctx = make_context({.memory_limit = 4 * mib});
  CHECK(sorts_correctly(keyed_texts(ctx, 4, 3, 5 * mib) | sf::cache));
  CHECK(spilled_bytes(ctx) >= 40 * mib);
}

TEST_CASE("keys that all hash alike are cut up only so often, and are refused only if they cannot fit") {
  const sf::context ctx = make_context({.memory_limit = 4 * mib, .tuning = {.bucket_bytes = 64 * kib}});
  const auto groups = [&](number keys) {
    return keyed_texts(ctx, keys, keys, 64 * kib) |
           sf::map([](number key, std::string text) { return std::pair{same_hash{key}, std::move(text)}; }) |
           sf::groupByKey | sf::count;
  };
  CHECK(groups(32) == 32);
  CHECK_FAILS(sf::memory_error, "mend the key's hash", groups(100));
}

TEST_CASE_METHOD(spilling_context, "a view is spilled as its text") {
  const auto borrowed = [text = std::string()](number i) mutable {
    text = text_of(i, 40);
    return std::pair<number, std::string_view>(i % 10, text);
  };
  CHECK(records_of(sf::range(ctx, 0, 100) | sf::map(borrowed) | sf::sortByKey) ==
        sorted_by_key(records_of(keyed_texts(ctx, 100, 10, 40))));
  CHECK(spilled_bytes(ctx) >= 4000);
}

TEST_CASE_METHOD(spilling_context, "500 tasks spill within 64 descriptors") {
  const descriptor_limit few_files(64);
  CHECK(sorts_correctly(keyed_texts(ctx, 2000, 300, 20, 500)));
  CHECK(std::ranges::count_if(last_job(ctx).stages[0].tasks, &sf::task_report::spilled_bytes) == 500);
}

TEST_CASE_METHOD(spilling_context,
                 "spill files are private, have no name, and are closed when the job ends") {
  visit(in_key_order(keyed_texts(ctx, 1, 1, 10, 1)), [&](const keyed_text&) {
    const strings files = open_files_in(temp.path());
    using enum std::filesystem::perms;
    if (files.empty() || !names_in(temp.path()).empty() ||
        std::filesystem::status(files[0]).permissions() != (owner_read | owner_write)) {
      throw std::logic_error("expected an open file with no name, for its owner alone");
    }
  });
  CHECK(is_unused(temp));
}

TEST_CASE_METHOD(spilling_context, "an exception leaves no spill file") {
  const auto fail = [](const keyed_text&) { throw std::range_error("half way"); };
  CHECK_FAILS(std::range_error, "half way", visit(in_key_order(keyed_texts(ctx, 1000, 100, 20)), fail));
  CHECK(spilled_bytes(ctx) > 0);
  CHECK(is_unused(temp));
}

TEST_CASE_METHOD(spilling_context, "jobs of one context and of two share a folder") {
  const sf::context other = make_context({.temp_dir = temp.path(), .always_spill = true});
  std::vector<std::future<bool>> jobs;
  for (const sf::context& owner : {ctx, ctx, other, other}) {
    jobs.push_back(std::async(std::launch::async, [owner, size = 20 + std::ssize(jobs)] {
      bool right = true;
      for (int round = 0; round < 5; ++round)
        right = right && sorts_correctly(keyed_texts(owner, 500, 50, size));
      return right;
    }));
  }
  for (std::future<bool>& job : jobs) CHECK(job.get());
  CHECK(is_unused(temp));
}

TEST_CASE("a folder that cannot be used fails the first spill, by name, and works once it can") {
  const scratch_folder folder;
  const std::string late = folder.path("late");
  const sf::context ctx = make_context({.temp_dir = late, .always_spill = true});
  CHECK_FAILS(sf::io_error, "temp_dir \"" + late + '"', sorts_correctly(keyed_texts(ctx, 10, 10, 10)));
  std::filesystem::create_directory(late);
  CHECK(sorts_correctly(keyed_texts(ctx, 10, 10, 10)));
}

TEST_CASE("files that a cache keeps open do not grow from job to job, and go with the cache") {
  for (const number record_bytes : {64 * kib, 3 * mib / 2}) {
    CAPTURE(record_bytes);
    const scratch_folder temp;
    const sf::context ctx = make_context({.memory_limit = 4 * mib, .temp_dir = temp.path()});
    {
      const sf::dataset<keyed_text> kept = keyed_texts(ctx, 64, 64, 64 * kib, 16) | sf::cache;
      const auto bytes_after = [&](int rounds) {
        for (; rounds > 0; --rounds)
          visit(in_key_order(keyed_texts(ctx, 3 * mib / record_bytes, 8, record_bytes, 1)), [](auto&) {});
        return bytes_of_open_files(temp);
      };
      visit(kept, [](auto&) {});
      const number settled = bytes_after(8);
      CHECK(settled > 0);
      CHECK(bytes_after(8) <= settled * 5 / 4);
    }
    CHECK(is_unused(temp));
  }
}
