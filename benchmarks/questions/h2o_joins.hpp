#pragma once

// The tables of db-benchmark's joins. Each join's result has every column of both sides.

#include "question.hpp"

struct large_row {
  std::int32_t id1, id2, id3;
  bench::category id4, id5, id6;
  double value;
};

struct medium_row {
  std::int32_t id1, id2;
  bench::category id4, id5;
  double v2;
};

inline std::vector<large_row> read_x(const bench::program& self) {
  return bench::read_rows<large_row>(self, "x", {"id1", "id2", "id3", "id4", "id5", "id6", "v1"});
}

inline std::vector<medium_row> read_medium(const bench::program& self) {
  return bench::read_rows<medium_row>(self, "medium", {"id1", "id2", "id4", "id5", "v2"});
}

inline constexpr auto medium_by_id2 = [](const medium_row& r) {
  return std::pair{r.id2, std::tuple{r.id1, r.id4, r.id5, r.v2}};
};
