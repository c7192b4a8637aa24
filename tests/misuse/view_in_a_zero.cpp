// error: stagefuse: aggregate: keeps the record, which holds a view or pointer that would dangle

#include "fixtures.hpp"

int main() {
  const auto keep = [](borrowed_name so_far, const auto&) { return so_far; };
  const borrowed_name name = numbers() | sf::aggregate(borrowed_name{}, keep, keep);
  std::cout << name.text;
}
