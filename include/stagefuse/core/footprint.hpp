#pragma once

// What a record holds on the heap, as far as we can see into it.

#include <cstddef>
#include <memory>
#include <type_traits>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/core/serializer.hpp>

namespace stagefuse::detail {

template <class T>
concept may_own_heap = !std::is_trivially_destructible_v<T>;

enum class counting : std::uint8_t {
  contents,  // the same for equal records, so a decision that follows from it repeats
  capacity
};

template <counting What, class T>
std::size_t heap_bytes_of_parts(const T& record);

template <counting What = counting::contents, class T>
STAGEFUSE_INLINE std::size_t heap_bytes(const T& record) {
  constexpr std::size_t longest_inline_text = 15;
  if constexpr (one_of<T, std::string, std::string_view>) {
    std::size_t size = record.size();
    if constexpr (What == counting::capacity && std::same_as<T, std::string>) size = record.capacity();
    return size > longest_inline_text ? size + 16 : 0;
  } else if constexpr (!may_own_heap<T>) {
    return 0;
  } else if constexpr (pair_shaped<T>) {
    return detail::heap_bytes<What>(record.first) + detail::heap_bytes<What>(record.second);
  } else {
    return detail::heap_bytes_of_parts<What>(record);
  }
}

template <counting What, class T>
std::size_t heap_bytes_of_elements(const T& container) {
  constexpr std::size_t per_allocation = 16;
  constexpr std::size_t links_per_node = 48;
  using element = typename T::value_type;
  std::size_t total = 0;
  if constexpr (requires { container.capacity(); }) {
    total = (What == counting::capacity ? container.capacity() : container.size()) * sizeof(element) +
            per_allocation;
  } else if constexpr (!is_std_array<T>) {
    total = container.size() * (sizeof(element) + links_per_node);
  }
  if constexpr (may_own_heap<element>) {
    for (const element& each : container) total += detail::heap_bytes<What>(each);
  }
  return total;
}

template <counting What, class T>
std::size_t heap_bytes_of_parts(const T& record) {
  if constexpr (has_members<T>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (detail::heap_bytes<What>(detail::member<I>(record)) + ... + 0);
    }(member_indexes<T>{});
  } else if constexpr (optional_shaped<T>) {
    return record ? detail::heap_bytes<What>(*record) : 0;
  } else if constexpr (requires {
                         typename T::value_type;
                         record.begin();
                         record.size();
                       }) {
    return detail::heap_bytes_of_elements<What>(record);
  } else if constexpr (is_instance<T, std::unique_ptr> && requires { sizeof(*record); }) {
    return record ? sizeof(*record) + detail::heap_bytes<What>(*record) : 0;
  } else if constexpr (requires { std::size_t{serializer<T>::heap_bytes(record)}; }) {
    return serializer<T>::heap_bytes(record);
  } else {
    return 0;
  }
}

}  // namespace stagefuse::detail
