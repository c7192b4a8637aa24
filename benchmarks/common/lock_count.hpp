#pragma once

#include <cstdint>

namespace bench {

/// The mutexes locked since the last call.
std::int64_t take_lock_count();

}  // namespace bench
