// error: stagefuse: parquetFile: needs a Hana struct, not recursive, whose members are numbers

#include "fixtures.hpp"

#include <stagefuse/parquet.hpp>

struct tree {
  BOOST_HANA_DEFINE_STRUCT(tree, (std::vector<tree>, children));
};

int main() { sf::parquetFile<tree>("trees") | sf::saveAsParquetFile("copy"); }
