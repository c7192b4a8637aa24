// error: stagefuse: saveAsJsonLinesFile: needs Hana structs whose members are numbers, bools, strings

#include "fixtures.hpp"

#include <stagefuse/json.hpp>

int main() { scores() | sf::saveAsJsonLinesFile("scores"); }
