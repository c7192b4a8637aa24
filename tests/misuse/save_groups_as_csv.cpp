// error: stagefuse: saveAsCsvFile: each cell must be text, a number, a time or an optional of one

#include "fixtures.hpp"

int main() { scores() | sf::groupByKey | sf::saveAsCsvFile("out"); }
