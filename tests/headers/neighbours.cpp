#include "neighbours.hpp"

#include "check.hpp"

// First, because libstdc++ removes the macros min and max when it is first included.
#include <vector>

// As <windows.h> and Qt define them.
#define min(a, b) ((a) < (b) ? (a) : (b))                        // NOLINT(readability-identifier-naming)
#define max(a, b) ((a) > (b) ? (a) : (b))                        // NOLINT(readability-identifier-naming)
#define emit                                                     // NOLINT(readability-identifier-naming)
#define signals public                                           // NOLINT(readability-identifier-naming)
#define slots                                                    // NOLINT(readability-identifier-naming)
#define foreach(variable, container) for (variable : container)  // NOLINT(readability-identifier-naming)

#include <stagefuse/stagefuse.hpp>

#if !defined(min) || !defined(max) || !defined(emit) || !defined(foreach)
#error "the user's macros must survive"
#endif
#undef min
#undef max

#include <range/v3/view/transform.hpp>

#include <ranges>

using namespace stagefuse;

void check_beside_macros_and_other_pipes() {
  const std::vector numbers{1, 2, 3};
  const auto twice = [](int number) { return 2 * number; };

  const auto standard = numbers | (std::views::transform(twice) | std::views::drop(1));
  const auto v3 = numbers | ranges::views::transform(twice);
  check(standard.front() == 4 && v3.front() == 2);

  const accumulator<int> total;
  standard | unionAll(v3) | (map(twice) | forEach([total](int number) { total.add(number); }));
  check(total.value() == 2 * (10 + 12));
}
