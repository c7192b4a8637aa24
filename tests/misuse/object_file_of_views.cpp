// error: stagefuse: objectFile: the record has a part that cannot be read from a file

#include "fixtures.hpp"

int main() { std::cout << (sf::objectFile<borrowed_name>("names") | sf::count); }
