// This and neighbours.cpp both include everything, and link with each other and with a shared library.

#include "check.hpp"
#include "library.hpp"
#include "neighbours.hpp"

#include <string_view>
#include <vector>

namespace {

namespace sf = stagefuse;

void check_pipelines_cross_the_boundary() {
  const sf::context ctx;
  const sf::accumulator<int> seen{ctx};
  check((library::squares(sf::range(ctx, 1, 5), seen) | sf::sum) == 30);
  check(seen.value() == 4);
  check(ctx.jobs().size() == 1 && ctx.jobs().front().stages.size() == 2);

  check(library::first_of(sf::range(ctx, 7, 9)) == 7);
  check((library::three_numbers() | sf::sum) == 3);
}

void check_errors_cross_the_boundary() {
  try {
    library::first_of(sf::emptyDataset<std::int64_t>());
    check(false);
  } catch (const sf::error& failure) {
    check(std::string_view(failure.what()).starts_with("first: "));
  }
}

}  // namespace

int main() {
  check_beside_macros_and_other_pipes();
  check_pipelines_cross_the_boundary();
  check_errors_cross_the_boundary();
}
