// A chain of narrow operators, whose instructions are counted against those of loop/chain.cpp.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <stagefuse/stagefuse.hpp>

#include <cstdint>
#include <functional>
#include <span>

namespace sf = stagefuse;

std::int64_t chain(sf::context& ctx, std::span<const std::int64_t> numbers) {
  return sf::parallelize(ctx, numbers) | sf::map([](std::int64_t n) { return 3 * n + 1; }) |
         sf::filter([](std::int64_t n) { return n % 7 != 0; }) |
         sf::map([](std::int64_t n) { return n * n / 1024; }) | sf::reduce(std::plus{});
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    // One thread, because an idle worker spins, and callgrind would count that too.
    sf::options options;
    options.threads = 1;
    sf::context ctx{options};
    const auto numbers = bench::read_integers(self.input("numbers.u32"));
    self.measure([&] { return chain(ctx, numbers); }, bench::answer::of_number);
  });
}
