// error: stagefuse: jsonLinesFile: needs a Hana struct whose members are numbers, bools, strings

#include "fixtures.hpp"

#include <stagefuse/json.hpp>

struct unnamed {
  int id;
};

int main() { std::cout << (sf::jsonLinesFile<unnamed>("events") | sf::count); }
