// Births per year: the demo's own job.

#include "births/job.hpp"
#include "common/answers.hpp"
#include "common/jobs.hpp"

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    bench::measure_jobs(
        self, [&] { return births::per_year(stagefuse::default_context(), self.input_folder()); },
        bench::answer::of_pairs);
  });
}
