#include "examples/run_example.hpp"
#include "support/scratch_folder.hpp"

using test::failure_of;
using test::output_of;

TEST_CASE("each example explains its usage and names what is wrong") {
  const std::string example =
      GENERATE("word_count", "pagerank", "components", "triangles", "kmeans", "tfidf", "sessions");
  const test::scratch_folder folder;
  const auto usage = ContainsSubstring("usage: " + example);

  CHECK_THAT(output_of(example, {"--help"}), usage);
  CHECK_THAT(failure_of(example, {}), ContainsSubstring("expected a file") && usage);
  CHECK_THAT(failure_of(example, {"--tpo", "3", folder.path()}),
             ContainsSubstring("unexpected option --tpo") && usage);
  CHECK_THAT(failure_of(example, {folder.path("absent")}), ContainsSubstring(folder.path("absent")));
}

TEST_CASE("an option needs a positive number") {
  for (const char* value : {"0", "-1", "ten", "1.5"})
    CHECK_THAT(failure_of("word_count", {"--top", value, "file"}),
               ContainsSubstring("--top needs a whole number"));
  CHECK_THAT(failure_of("word_count", {"file", "--top"}), ContainsSubstring("--top needs a whole number"));
}
