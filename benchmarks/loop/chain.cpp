// The loop that stagefuse/chain.cpp should compile to.

#include "common/answers.hpp"
#include "common/inputs.hpp"

#include <cstdint>
#include <span>

std::int64_t chain(std::span<const std::int64_t> numbers) {
  std::int64_t sum = 0;
  for (const std::int64_t number : numbers) {
    const std::int64_t n = 3 * number + 1;
    if (n % 7 != 0) sum += n * n / 1024;
  }
  return sum;
}

int main(int argc, char* argv[]) {
  return bench::run(argc, argv, [](const bench::program& self) {
    const auto numbers = bench::read_integers(self.input("numbers.u32"));
    self.measure([&] { return chain(numbers); }, bench::answer::of_number);
  });
}
