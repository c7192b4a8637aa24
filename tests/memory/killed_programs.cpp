#include "memory/process.hpp"
#include "support/catch.hpp"
#include "support/contexts.hpp"
#include "support/files.hpp"
#include "support/scratch_folder.hpp"

#include <filesystem>
#include <string>
#include <vector>

using namespace test;
namespace fs = std::filesystem;

namespace {

/// Runs killable_job.cpp, which prints its sum and the records that it computed for each checkpoint.
struct killable_job {
  const scratch_folder checkpoints;
  const scratch_folder temp;
  const std::vector<std::string> both_files{"checkpoint-0", "checkpoint-1"};

  std::string run(const char* start, const char* death,
                  const std::string& program = STAGEFUSE_KILLABLE_JOB) const {
    return output_of_program({program, checkpoints.path(), temp.path(), start, death});
  }
};

}  // namespace

TEST_CASE_METHOD(killable_job, "SIGKILL leaves no spill file") {
  REQUIRE_THAT(run("afresh", "spilling"), ContainsSubstring("spilled killed"));
  CHECK(names_in(temp.path()).empty());
}

TEST_CASE_METHOD(killable_job, "a killed program resumes from its last checkpoint") {
  REQUIRE(run("resume", "between") == "killed");
  CHECK(run("resume", "never") == "328350 0 100");
  CHECK(run("resume", "never") == "328350 0 0");
  CHECK(names_in(checkpoints.path()) == both_files);
}

TEST_CASE_METHOD(killable_job, "a killed program does not resume unless it is asked to") {
  REQUIRE_THAT(run("afresh", "spilling"), ContainsSubstring("killed"));
  REQUIRE(names_in(checkpoints.path()) == both_files);
  CHECK(run("afresh", "never") == "328350 100 100");
}

TEST_CASE_METHOD(killable_job,
                 "a checkpoint that was being written is not resumed, and its draft is removed") {
  REQUIRE(run("resume", "writing") == "killed");
  CHECK_FALSE(fs::exists(checkpoints.path("checkpoint-0")));
  CHECK(run("resume", "never") == "328350 100 100");
  CHECK(names_in(checkpoints.path()) == both_files);
}

TEST_CASE_METHOD(killable_job, "a checkpoint survives the death of a program that was replacing it") {
  REQUIRE(run("afresh", "never") == "328350 100 100");
  REQUIRE(run("afresh", "writing") == "killed");
  CHECK(run("resume", "never") == "328350 0 0");
}

TEST_CASE_METHOD(killable_job,
                 "a killed save leaves no output, or the old one, and the next removes its draft") {
  const std::string out = checkpoints.path("out");
  REQUIRE(run("afresh", "saving") == "killed");
  CHECK_FALSE(fs::exists(out));
  REQUIRE(files_under(checkpoints.path()).size() > 1);

  sf::range(make_context(), 0, 2, 1, 1) | sf::saveAsTextFile(out);
  const folder_contents whole{{"_SUCCESS", ""}, {"part-00000", "0\n1\n"}};
  CHECK(names_in(checkpoints.path()) == std::vector<std::string>{"out"});
  REQUIRE(run("afresh", "saving") == "killed");
  CHECK(files_under(out) == whole);
}

TEST_CASE_METHOD(killable_job, "another executable does not resume, even with the same size and date") {
  std::string bytes = contents_of(STAGEFUSE_KILLABLE_JOB);
  const std::size_t marker = bytes.find("factor=1");
  REQUIRE(marker != std::string::npos);
  const scratch_folder builds;
  const std::string other = builds.write("other", bytes.replace(marker, 8, "factor=2"));
  fs::permissions(other, fs::perms::owner_all);
  fs::last_write_time(other, fs::last_write_time(STAGEFUSE_KILLABLE_JOB));

  REQUIRE(run("resume", "never") == "328350 100 100");
  CHECK(run("resume", "never", other) == "1313400 100 100");
}
