// error: stagefuse: mean: needs records that are numbers; first map each to one, or use values

#include "fixtures.hpp"

int main() { std::cout << (scores() | sf::mean); }
