// usage: planted race|use-after-free|overflow|leak
//
// Runs a job with that mistake in it. A sanitizer that does not report it would miss ours too.

#include <stagefuse/stagefuse.hpp>

#include <atomic>
#include <cstdint>
#include <iostream>
#include <limits>
#include <string>
#include <string_view>
#include <thread>

namespace sf = stagefuse;

int main(int argc, char* argv[]) {
  const std::string_view mistake = argc == 2 ? argv[1] : "";
  std::atomic<int> started = 0;
  std::int64_t unguarded = 0;
  const auto go_wrong = [&](std::int64_t value) -> std::int64_t {
    if (mistake == "race") {
      // Each task waits for the other, so they are on different threads. Relaxed operations order nothing.
      started.fetch_add(1, std::memory_order_relaxed);
      while (started.load(std::memory_order_relaxed) < 2) std::this_thread::yield();
      return unguarded += value;
    }
    if (mistake == "use-after-free") {
      std::string text(100, 'x');
      const std::string_view view = text;
      text.resize(10'000);
      return view.front();
    }
    if (mistake == "overflow") return std::numeric_limits<std::int64_t>::max() + value;
    if (mistake == "leak") return *new std::int64_t(value);
    return value;
  };
  const sf::context ctx{{.threads = 2, .memory_limit = 1 << 30}};
  std::cout << (sf::range(ctx, 1, 3, 1, 2) | sf::map(go_wrong) | sf::max) << '\n';
}
