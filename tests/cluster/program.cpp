// Whole programs for test_programs.py, chosen by the first argument.

#include <stagefuse/mpi.hpp>

#include <sys/resource.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

namespace sf = stagefuse;
using number = std::int64_t;
using arguments = std::vector<std::string>;

/// In one piece, so that the lines of different ranks do not mix.
void say(const std::string& label, number value) {
  std::cout << label + " " + std::to_string(value) + "\n" << std::flush;
}

sf::dataset<number> counting(const sf::context& ctx, number size) { return sf::range(ctx, 0, size, 1, 8); }

void throw_in_map(const arguments&) {
  const sf::context ctx = sf::mpi::make_context();
  counting(ctx, 100) | sf::foreach ([&](number) {
    if (ctx.rank() == 1) throw std::domain_error("unlucky");
  });
}

void leave_early(const arguments&) {
  const sf::context ctx = sf::mpi::make_context();
  if (ctx.rank() == 1) return;
  try {
    counting(ctx, 100) | sf::count;
  } catch (const sf::error&) {
    counting(ctx, 100) | sf::count;
  }
}

/// FOLDER, and how the last task ends: `kill`, `exit` or `finish`.
void checkpoint_and_save(const arguments& given) {
  const sf::context ctx = sf::mpi::make_context();
  const sf::accumulator<number> computed(ctx);
  const auto count = [=](number) { return computed.add(1), true; };
  const auto risk = [&](number n) {
    if (n == 999 && given.at(1) == "kill") std::raise(SIGKILL);
    if (n == 999 && given.at(1) == "exit") std::exit(EXIT_FAILURE);  // NOLINT(concurrency-mt-unsafe)
    return n;
  };
  counting(ctx, 1000) | sf::filter(count) | sf::checkpoint(given.at(0) + "/kept", {.resume = true}) |
      sf::map(risk) | sf::saveAsTextFile(given.at(0) + "/out");
  say("computed", computed.value());
}

/// The host splits its ranks in two, leaves a message in flight across a job, and finalises MPI itself.
void live_in_host(const arguments&) {
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  const sf::context ctx = sf::mpi::make_context(half);

  int greeting = -1;
  MPI_Request waiting = MPI_REQUEST_NULL;
  MPI_Irecv(&greeting, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &waiting);
  say("half", counting(ctx, 100 + rank % 2) | sf::repartition(3) | sf::count);
  MPI_Send(&rank, 1, MPI_INT, static_cast<int>((ctx.rank() + 1) % ctx.ranks()), 0, half);
  MPI_Wait(&waiting, MPI_STATUS_IGNORE);
  say("greeting", greeting);
  MPI_Comm_free(&half);
  say("freed", counting(ctx, 5) | sf::count);
  say("all", counting(sf::mpi::make_context(), 7) | sf::count);
  MPI_Finalize();
  try {
    counting(ctx, 5) | sf::count;
  } catch (const sf::error& failure) {
    say(failure.what(), 0);
  }
}

void sort_lines(const arguments&) {
  sf::default_context() = sf::mpi::make_context();
  sf::standardInput() | sf::map(sf::parse<number>) | sf::sortBy(std::identity{}, 7) |
      sf::saveToStandardOutput;
}

/// MEBIBYTES go from the first partition to the last. With a LIMIT of memory, they spill on both sides.
void send_much(const arguments& given) {
  const sf::context ctx = sf::mpi::make_context({.memory_limit = std::stoll(given.at(1))});
  const auto block = [](number n) { return std::pair{n, std::vector<number>(8192, n)}; };
  const auto is_intact = [&](const std::pair<number, std::vector<number>>& each) {
    return each == block(each.first);
  };
  say("intact", sf::range(ctx, 0, 16 * std::stoll(given.at(0)), 1, 1) | sf::map(block) |
                    sf::partitionBy(sf::custom_partitioner(2, [](number) { return 1; })) |
                    sf::filter(is_intact) | sf::count);
  say("sent", ctx.jobs().back().stages.front().sent_bytes);
}

/// Shuffles 256 MiB evenly.
void shuffle_evenly(const arguments&) {
  const sf::context ctx = sf::mpi::make_context({.threads = 1});
  say("count", counting(ctx, 32 << 20) | sf::repartition(8) | sf::count);
}

void say_peak_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  say("peak", number{usage.ru_maxrss} << 10);
}

}  // namespace

int main(int argc, char* argv[]) {
  try {
    const std::map<std::string, void (*)(const arguments&)> programs{
        {"throw", throw_in_map},    {"leave", leave_early}, {"checkpoint", checkpoint_and_save},
        {"host", live_in_host},     {"sort", sort_lines},   {"send", send_much},
        {"shuffle", shuffle_evenly}};
    const arguments given(argv + 1, argv + argc);
    programs.at(given.at(0))({given.begin() + 1, given.end()});
    if (given[0] == "send" || given[0] == "shuffle") say_peak_memory();
  } catch (const std::exception& failure) {
    std::cerr << std::string("failed: ") + failure.what() + "\n";
    return EXIT_FAILURE;
  }
}
