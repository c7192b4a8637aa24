// Contexts, their defaults, and reports.

#include "support/datasets.hpp"
#include "support/scratch_folder.hpp"

#include <stagefuse/mpi.hpp>

using namespace test;

TEST_CASE("ranks on a host share its cores and its memory") {
  using sf::detail::core_set;
  constexpr number none = sf::detail::machine_limits::none;
  const auto limits = [](number cores, number quota, const std::vector<core_set>& ranks) {
    const auto found = sf::detail::share_of_host({cores, 512 << 20}, quota, ranks[0], ranks).limits();
    return entry{found.cores, found.memory_bytes >> 20};
  };
  CHECK(limits(8, none, {0xff}) == entry{8, 512});
  CHECK(limits(8, none, {0xff, 0xff}) == entry{4, 256});
  CHECK(limits(4, none, {0x0f, 0xf0}) == entry{4, 256});  // the launcher has already divided them
  CHECK(limits(2, 2, {0x0f, 0xf0}) == entry{1, 256});     // but not a container's quota
  CHECK(limits(2, none, {3, 3, 3, 3}) == entry{1, 128});
}

TEST_CASE("a context's defaults are its share of the host, and its parallelism is rank 0's") {
  MPI_Comm host = MPI_COMM_NULL;
  const sf::context ctx = sf::mpi::make_context({});
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  int neighbours = 0;
  MPI_Comm_size(host, &neighbours);
  MPI_Comm_free(&host);
  const sf::options alone = sf::context().settings();
  CHECK(ctx.settings().threads == std::max<number>(alone.threads / neighbours, 1));
  CHECK(ctx.settings().memory_limit == alone.memory_limit / neighbours);
  CHECK(ctx.settings().parallelism == alone.parallelism * ctx.ranks() / neighbours);
  CHECK(make_context({.parallelism = 3 + ctx.rank()}).settings().parallelism == 3);
  CHECK(over_all_ranks(ctx.rank()) == ctx.ranks() * (ctx.ranks() - 1) / 2);
}

TEST_CASE("every rank's report has the tasks of all, and the bytes that they sent") {
  const sf::context ctx = make_context();
  sf::range(ctx, 0, 14'400, 1, 12) | sf::repartition(12) | sf::foreach ([](number) {});
  const sf::job_report job = last_job(ctx);
  CHECK(job.ranks == ctx.ranks());
  for (const sf::stage_report& stage : job.stages) {
    REQUIRE(stage.tasks.size() == 12);
    for (const sf::task_report& task : stage.tasks) {
      CHECK(task.rank == task.partition / (12 / ctx.ranks()));
      CHECK(task.state == sf::run_state::succeeded);
      CHECK(task.seconds > 0);
    }
  }
  const number bytes = 14'400 * sizeof(number);
  const number must_move = bytes - bytes / ctx.ranks();
  CHECK(job.stages[0].shuffle_write_bytes == bytes);
  CHECK(job.stages[0].sent_bytes >= must_move);
  CHECK(job.stages[0].sent_bytes <= must_move * 5 / 4);  // each page has a label
  CHECK(job.stages[1].shuffle_read_bytes == bytes);

  const scratch_folder folder;
  sf::write_json_report(ctx, folder.path("report.json"));
  std::string json;
  std::getline(std::ifstream(folder.path("report.json")), json, '\0');
  CHECK_THAT(json, ContainsSubstring("\"ranks\":" + std::to_string(ctx.ranks())));
  CHECK_THAT(json, ContainsSubstring("\"sent_bytes\":" + std::to_string(job.stages[0].sent_bytes)));
  if (ctx.ranks() > 1)
    CHECK_THAT(json, ContainsSubstring("\"partition\":11,\"rank\":" + std::to_string(ctx.ranks() - 1)));
}
