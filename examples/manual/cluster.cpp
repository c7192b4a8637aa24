#include <stagefuse/mpi.hpp>

#include <exception>
#include <iostream>

namespace sf = stagefuse;

int main() try {
  const sf::context ctx = sf::mpi::make_context();
  const auto counts = sf::textFile(ctx, "hamlet.txt", 4) | sf::flatMap(sf::tokens) | sf::countByValue;
  if (ctx.rank() == 0) std::cout << counts.at("be") << " on " << ctx.ranks() << " ranks\n";
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
