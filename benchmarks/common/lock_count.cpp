// The linker's --wrap sends every lock of a std::mutex in the program, and so in stagefuse's headers, here.

#include "common/lock_count.hpp"

#include <pthread.h>

#include <atomic>

namespace {
std::atomic<std::int64_t> locks = 0;
}

extern "C" int __real_pthread_mutex_lock(pthread_mutex_t* mutex);

extern "C" int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  locks.fetch_add(1, std::memory_order_relaxed);
  return __real_pthread_mutex_lock(mutex);
}

std::int64_t bench::take_lock_count() { return locks.exchange(0); }
