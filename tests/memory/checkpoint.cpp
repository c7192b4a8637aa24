#include "memory/spill_checks.hpp"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

using namespace test;
namespace fs = std::filesystem;

namespace {

using numbers_from = std::function<sf::dataset<number>(const sf::context&)>;

numbers_from range_of(number begin, number end, number partitions = 3) {
  return [=](const sf::context& ctx) -> sf::dataset<number> {
    return sf::range(ctx, begin, end, 1, partitions);
  };
}

numbers_from vector_of(const numbers& records) {
  return [records](const sf::context& ctx) { return spread(ctx, records, 2); };
}

numbers_from lines_of(const std::string& path) {
  return [path](const sf::context& ctx) -> sf::dataset<number> {
    return sf::textFile(ctx, path) | sf::map([](std::string_view line) { return sf::parse<number>(line); });
  };
}

struct checkpoint_folder {
  const scratch_folder folder;
  const std::string file = folder.path("checkpoint-0");
  std::atomic<number> computed = 0;
  std::atomic<number> fails_at = -1;

  sf::dataset<number> checkpointed(const sf::dataset<number>& input, sf::checkpoint_options settings = {}) {
    const auto watch = [this](number value) {
      if (value == fails_at) throw std::range_error("half way");
      ++computed;
      return value;
    };
    return input | sf::map(watch) | sf::checkpoint(folder.path(), std::move(settings));
  }

  /// As a new run of the program would, with a context of its own.
  numbers run(const numbers_from& input, const std::string& parameters = {}) {
    computed = 0;
    return records_of(checkpointed(input(make_context()), {.resume = true, .parameters = parameters}));
  }

  bool resumes(const numbers_from& first, const numbers_from& second) {
    fs::remove(file);
    run(first);
    CHECK(run(second) == records_of(second(make_context())));
    return computed == 0;
  }
};

}  // namespace

TEST_CASE_METHOD(checkpoint_folder, "a checkpoint is lazy, computes once, and keeps the partitions") {
  for_each_layout([&](const sf::context& ctx, number partitions) {
    computed = 0;
    const sf::dataset<number> kept = checkpointed(spread(ctx, up_to(20), partitions));
    CHECK(computed == 0);
    CHECK(partitions_of(kept) == sliced(up_to(20), partitions));
    CHECK(records_of(kept) == up_to(20));
    CHECK(computed == 20);
  });
  CHECK(records_of(checkpointed(sf::emptyDataset<number>(make_context()))).empty());
}

TEST_CASE_METHOD(checkpoint_folder, "a checkpoint lets go of its lineage, and keeps the partitioner") {
  const sf::context ctx = make_context();
  auto captured = std::make_shared<number>(7);
  const std::weak_ptr<number> lineage = captured;
  const sf::dataset<entry> kept =
      sf::range(ctx, 0, 50) |
      sf::map([keys = std::move(captured)](number i) { return entry{i % *keys, i}; }) | sf::partitionBy(3) |
      sf::checkpoint(folder.path());
  CHECK_FALSE(lineage.expired());
  CHECK(records_of(kept).size() == 50);
  CHECK(lineage.expired());
  CHECK(records_of(kept | sf::partitionBy(3)).size() == 50);
  CHECK(last_job(ctx).stages.size() == 1);
}

TEST_CASE_METHOD(checkpoint_folder, "a partition of many blocks reads back whole") {
  const sf::dataset<keyed_text> input = keyed_texts(make_context(), 20, 20, 300 * kib, 2);
  CHECK((records_of(input | sf::checkpoint(folder.path())) == records_of(input)));
}

TEST_CASE_METHOD(checkpoint_folder,
                 "a loop uses one folder, within few descriptors, and resumes where it was") {
  const descriptor_limit few_files(64);
  const auto run_rounds = [&](int rounds) {
    computed = 0;
    sf::dataset<number> state = sf::range(make_context(), 0, 2);
    for (int round = 0; round < rounds; ++round) {
      state = checkpointed(state | sf::map([](number value) { return value + 1; }), {.resume = true});
      records_of(state);
    }
    return records_of(state);
  };
  CHECK(run_rounds(70) == numbers{70, 71});
  CHECK(computed == 140);
  CHECK(run_rounds(73) == numbers{73, 74});
  CHECK(computed == 6);
}

TEST_CASE_METHOD(checkpoint_folder, "a checkpoint keeps its records when another takes its name") {
  const sf::dataset<number> first = checkpointed(range_of(0, 5)(make_context()));
  records_of(first);
  CHECK(run(range_of(5, 7)) == numbers{5, 6});
  CHECK(records_of(first) == up_to(5));
}

TEST_CASE_METHOD(checkpoint_folder, "jobs on several threads may be the first to use a checkpoint") {
  const sf::dataset<number> kept = checkpointed(range_of(0, 3000)(make_context()));
  std::vector<std::future<numbers>> jobs(4);
  for (auto& job : jobs) job = std::async(std::launch::async, [&] { return records_of(kept); });
  for (auto& job : jobs) CHECK((job.get() == up_to(3000)));
  CHECK(names_in(folder.path()) == strings{"checkpoint-0"});
}

TEST_CASE_METHOD(checkpoint_folder, "a failure leaves no draft, and the next action writes the checkpoint") {
  const sf::dataset<number> kept = checkpointed(range_of(0, 100)(make_context()));
  fails_at = 80;
  CHECK_FAILS(std::range_error, "half way", records_of(kept));
  CHECK(is_unused(folder));
  fails_at = -1;
  CHECK(records_of(kept) == up_to(100));
}

TEST_CASE_METHOD(checkpoint_folder, "a checkpoint that cannot take its name is an io_error that gives it") {
  folder.write("checkpoint-0/in the way", "");
  CHECK_FAILS(sf::io_error, file, run(range_of(0, 5)));
  CHECK(names_in(folder.path()) == strings{"checkpoint-0"});
}

TEST_CASE_METHOD(checkpoint_folder, "only the same range or vector is resumed") {
  CHECK(resumes(range_of(0, 9), range_of(0, 9)));
  CHECK_FALSE(resumes(range_of(0, 9), range_of(1, 10)));
  CHECK_FALSE(resumes(range_of(0, 9), range_of(0, 10)));
  CHECK_FALSE(resumes(range_of(0, 9, 3), range_of(0, 9, 4)));
  CHECK(resumes(vector_of({1, 2, 3}), vector_of({1, 2, 3})));
  CHECK_FALSE(resumes(vector_of({1, 2, 3}), vector_of({1, 2, 4})));
  CHECK_FALSE(resumes(vector_of({1, 2, 3}), vector_of({1, 3, 2})));
  CHECK_FALSE(resumes(vector_of({0, 0}), vector_of({0, 0, 0})));
}

TEST_CASE_METHOD(checkpoint_folder, "only the same files are resumed") {
  const scratch_folder input;
  const std::string changing = input.write("a", "1\n2\n");
  run(lines_of(input.path()));
  CHECK(run(lines_of(input.path())) == numbers{1, 2});
  CHECK(computed == 0);

  input.write("b", "3\n");
  CHECK(run(lines_of(input.path())) == numbers{1, 2, 3});

  const auto date = fs::last_write_time(changing);
  fs::last_write_time(input.write("a", "1\n5\n"), date + std::chrono::seconds(1));
  CHECK(run(lines_of(input.path())) == numbers{1, 5, 3});

  // As a copy that preserves dates would leave it.
  fs::last_write_time(input.write(".copy", "1\n6\n"), date + std::chrono::seconds(1));
  fs::rename(input.path(".copy"), changing);
  CHECK(run(lines_of(input.path())) == numbers{1, 6, 3});
}

TEST_CASE_METHOD(checkpoint_folder, "input behind a shuffle or a full cache is recognised") {
  const auto shuffled = [](const numbers_from& input) -> numbers_from {
    return [input](const sf::context& ctx) -> sf::dataset<number> { return input(ctx) | sf::repartition(2); };
  };
  CHECK(resumes(shuffled(range_of(0, 9)), shuffled(range_of(0, 9))));
  CHECK_FALSE(resumes(shuffled(range_of(0, 9)), shuffled(range_of(1, 10))));

  const auto cached = [](const numbers_from& input) -> numbers_from {
    return [input](const sf::context& ctx) {
      sf::dataset<number> kept = input(ctx) | sf::cache;
      records_of(kept);
      return kept;
    };
  };
  CHECK(resumes(cached(range_of(0, 9)), cached(range_of(0, 9))));
  CHECK_FALSE(resumes(cached(range_of(0, 9)), cached(range_of(1, 10))));
}

TEST_CASE_METHOD(checkpoint_folder, "input that can be read only once is never resumed") {
  const auto run_on = [&](const char* text) {
    std::istringstream words(text);
    return run([&](const sf::context& ctx) -> sf::dataset<number> {
      return sf::parallelize(ctx, std::views::istream<number>(words));
    });
  };
  CHECK(run_on("1 2") == numbers{1, 2});
  CHECK(run_on("3 4") == numbers{3, 4});
}

TEST_CASE_METHOD(checkpoint_folder, "only the same parameters are resumed") {
  run(range_of(0, 9), "depth 1");
  run(range_of(0, 9), "depth 1");
  CHECK(computed == 0);
  run(range_of(0, 9), "depth 2");
  CHECK(computed == 9);
}

TEST_CASE_METHOD(checkpoint_folder, "another function in the same place is not resumed") {
  const auto mapped = [](auto function) -> numbers_from {
    return [=](const sf::context& ctx) -> sf::dataset<number> {
      return range_of(2, 9)(ctx) | sf::map(function);
    };
  };
  CHECK(resumes(mapped(std::negate{}), mapped(std::negate{})));
  CHECK_FALSE(resumes(mapped(std::negate{}), mapped(std::bit_not{})));
}

TEST_CASE_METHOD(checkpoint_folder, "another sample is not resumed") {
  const auto sampled = [](double fraction, std::uint64_t seed) -> numbers_from {
    return [=](const sf::context& ctx) -> sf::dataset<number> {
      return range_of(0, 99)(ctx) | sf::sample(false, fraction, seed);
    };
  };
  CHECK(resumes(sampled(0.5, 1), sampled(0.5, 1)));
  CHECK_FALSE(resumes(sampled(0.5, 1), sampled(0.5, 2)));
  CHECK_FALSE(resumes(sampled(0.5, 1), sampled(0.25, 1)));
}

TEST_CASE_METHOD(checkpoint_folder, "another type is not resumed, even if it is encoded alike") {
  const auto run_as = [&]<class T>(T) {
    const auto convert = [this](number value) {
      ++computed;
      return static_cast<T>(value);
    };
    computed = 0;
    range_of(0, 9)(make_context()) | sf::map(convert) | sf::checkpoint(folder.path(), {.resume = true}) |
        sf::count;
    return computed.load();
  };
  CHECK(run_as(std::chrono::seconds{}) == 9);
  CHECK(run_as(std::chrono::seconds{}) == 0);
  CHECK(run_as(std::chrono::minutes{}) == 9);
}

TEST_CASE_METHOD(checkpoint_folder, "a file cut short at any length is computed again") {
  run(range_of(0, 3));
  const std::string whole = contents_of(file);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CAPTURE(size);
    folder.write("checkpoint-0", whole.substr(0, size));
    CHECK(run(range_of(0, 3)) == up_to(3));
    CHECK(computed == 3);
  }
}

TEST_CASE_METHOD(checkpoint_folder, "a change to any byte is noticed") {
  run(range_of(0, 3));
  const std::string whole = contents_of(file);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    CAPTURE(at);
    std::string damaged = whole;
    damaged[at] ^= 0x10;
    folder.write("checkpoint-0", damaged);
    try {
      const numbers result = run(range_of(0, 3));
      CHECK(result == up_to(3));
      CHECK(computed == 3);
    } catch (const sf::io_error& failure) {
      CHECK_THAT(failure.what(), ContainsSubstring(file) && ContainsSubstring("corrupt"));
    }
  }
}
