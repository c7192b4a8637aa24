// error: stagefuse: countByKey: needs std::pair records; first map each to std::pair{key, value}, or use
// error: keyBy

#include "fixtures.hpp"

int main() { std::cout << (numbers() | sf::countByKey).at(1); }
