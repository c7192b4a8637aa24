#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <stagefuse/core/anatomy.hpp>

namespace stagefuse::detail {

template <class T>
consteval bool is_pointer_free();

/// Initialises any member that is free of pointers. It binds no reference to one, as Boost.PFR would, and so
/// suits bit-fields and packed members too.
template <class Aggregate>
struct pointer_free_member_of {
  template <class Member>
    requires(!std::same_as<Member, Aggregate> && is_pointer_free<Member>())
  operator Member() const;

  // Or braces would be taken as left out, and the first member of this one be tried instead.
  template <class Member>
    requires(!std::same_as<Member, Aggregate> && !is_pointer_free<Member>())
  operator Member() const = delete;
};

template <class T, std::size_t... I>
consteval bool takes_pointer_free_members(std::index_sequence<I...>) {
  return requires { T{((void)I, pointer_free_member_of<T>{})...}; };
}

template <class T>
consteval bool is_pointer_free() {
  if constexpr (!std::is_class_v<T>) {
    return std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_union_v<T>;
  } else if constexpr (!std::is_trivially_copyable_v<T>) {
    return false;
  } else if constexpr (is_std_array<T> || optional_shaped<T>) {
    return is_pointer_free<typename T::value_type>();
  } else if constexpr (std::is_aggregate_v<T> && !begins_with_base<T>) {
    return takes_pointer_free_members<T>(std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});
  } else {
    // No constant can be made of bytes if a pointer lies anywhere in the type, even in a private member.
    return requires {
      typename std::bool_constant<(
          static_cast<void>(std::bit_cast<T>(std::array<unsigned char, sizeof(T)>{})), true)>;
    };
  }
}

/// Its bytes are all there is to it, and mean the same to another process.
template <class T>
concept pointer_free = is_pointer_free<T>();

}  // namespace stagefuse::detail
