// error: stagefuse: csvFile: the record must be a struct, tuple or vector of numbers, bools, strings

#include "fixtures.hpp"

int main() { std::cout << (sf::csvFile<std::pair<int, std::vector<int>>>("file") | sf::count); }
