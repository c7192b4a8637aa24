#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"
#include "support/shared_folder.hpp"

#include <oneapi/tbb/global_control.h>

#include <cstdlib>

int main(int argc, char* argv[]) {
  // Without this, oneTBB quietly runs a context of 8 threads on as many as there are cores.
  const tbb::global_control allow_threads{tbb::global_control::max_allowed_parallelism, 8};

  // Catch2 2 returns the number of failures, which could pass for the code of a skip.
  if (Catch::Session{}.run(argc, argv) != 0) return EXIT_FAILURE;
  return test::any_skipped() ? STAGEFUSE_SKIPPED_EXIT_CODE : EXIT_SUCCESS;
}
