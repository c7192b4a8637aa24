// Saves and checkpoints, from several ranks.

#include "support/datasets.hpp"
#include "support/failures.hpp"
#include "support/scratch_folder.hpp"

#include <atomic>
#include <map>
#include <sstream>

using namespace test;

namespace {

/// Every file under a folder, hidden ones too.
std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  over_all_ranks(0);
  for (const auto& found : std::filesystem::recursive_directory_iterator(folder)) {
    if (!found.is_regular_file()) continue;
    std::ostringstream bytes;
    bytes << std::ifstream(found.path(), std::ios::binary).rdbuf();
    files[found.path().lexically_relative(folder).string()] = bytes.str();
  }
  over_all_ranks(0);
  return files;
}

}  // namespace

TEST_CASE("saves write the files that a plain context does") {
  const entries records = random_entries(3000, 100, 1);
  const auto save_all = [&](const sf::context& ctx, const scratch_folder& folder) {
    for (const number partitions : {0, 1, 7}) {
      const sf::dataset<entry> input = partitions == 0
                                           ? sf::emptyDataset<entry>(ctx)
                                           : spread(ctx, records, 3) | sf::partitionBy(partitions);
      for (const bool single_file : {false, true}) {
        const std::string name =
            folder.path(std::to_string(partitions) + (single_file ? "-file" : "-folder"));
        input | sf::saveAsTextFile(name + ".txt", {.single_file = single_file});
        input | sf::saveAsCsvFile(name + ".csv", {.single_file = single_file});
        input | sf::saveAsObjectFile(name + ".objects", {.single_file = single_file});
        CHECK(records_of(sf::objectFile<entry>(ctx, name + ".objects")) == records_of(input));
      }
    }
  };
  const scratch_folder expected;
  const scratch_folder written;
  on_one_rank([&] { save_all(sf::context(), expected); });
  save_all(make_context(), written);
  CHECK(files_in(written.path()).size() == 42);
  CHECK((files_in(written.path()) == files_in(expected.path())));
}

TEST_CASE("a single file is whole though the ranks' parts of it had to wait on disk") {
  const scratch_folder folder;
  const sf::context ctx = make_context({.memory_limit = 4 << 20});
  const auto line = [](number n) { return std::string(100'000, static_cast<char>('a' + n % 26)); };
  sf::range(ctx, 0, 200, 1, 8) | sf::map(line) |
      sf::saveAsTextFile(folder.path("all"), {.single_file = true});
  if (ctx.ranks() > 1) CHECK(last_job(ctx).stages[0].spilled_bytes > 0);
  std::string expected;
  for (number n = 0; n < 200; ++n) expected += line(n) + '\n';
  CHECK((files_in(folder.path()).at("all") == expected));
}

TEST_CASE("a save that fails on one rank leaves nothing, and one that exists is refused on all") {
  const scratch_folder folder;
  const sf::context ctx = make_context();
  const auto save = [&](number unlucky) {
    sf::range(ctx, 0, 100, 1, 8) |
        sf::map([=](number n) { return n != unlucky ? n : throw std::domain_error("unlucky"); }) |
        sf::saveAsTextFile(folder.path("out"));
  };
  CHECK_FAILS_IN_TASK(std::domain_error, "unlucky", save(99));
  CHECK(files_in(folder.path()).empty());
  save(-1);
  CHECK(std::filesystem::exists(folder.path("out/_SUCCESS")));
  CHECK_FAILS(sf::io_error, "it already exists", save(-1));
}

TEST_CASE("a checkpoint is one file, which any number of ranks can resume") {
  const entries records = random_entries(5000, 100, 2);
  std::atomic<number> computed = 0;
  const auto job = [&](const sf::context& ctx, const scratch_folder& folder) {
    const sf::dataset<entry> cached = spread(ctx, records, 5) | sf::cache;
    records_of(cached);  // a full cache is known by its records, wherever they lie
    const auto kept = cached | sf::filter([&](const entry&) { return ++computed > 0; }) |
                      sf::checkpoint(folder.path(), {.resume = true});
    return records_of(kept | sf::coalesce(2));
  };
  const scratch_folder from_ranks;
  CHECK(job(make_context(), from_ranks) == records);
  CHECK(files_in(from_ranks.path()).size() == 1);
  CHECK(job(make_context(), from_ranks) == records);
  CHECK(job(sf::context(), from_ranks) == records);
  CHECK(over_all_ranks(computed) == 5000);

  const scratch_folder from_plain;
  on_one_rank([&] { job(sf::context(), from_plain); });
  CHECK(job(make_context(), from_plain) == records);
  CHECK(over_all_ranks(computed) == 10'000);
}

TEST_CASE("ranks that do not mean the same folder, for a checkpoint or a save, are told so",
          "[several_ranks]") {
  const scratch_folder folder;
  folder.write("0/other", "");
  folder.write("1/other", "");
  const sf::context ctx = make_context();
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path(ctx.rank() == 0 ? "0" : "1"));
  CHECK_FAILS(sf::io_error, "must be on a shared file system",
              records_of(spread(ctx, up_to(9), 4) | sf::checkpoint("kept")));
  std::filesystem::current_path(before);
  CHECK(files_in(folder.path()).size() == 2);
  CHECK_FAILS(
      sf::error, "the path of a save differs",
      spread(ctx, up_to(9), 4) | sf::saveAsTextFile(folder.path(std::to_string(ctx.rank()) + "/out")));
}
