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

/// Initialises any member that `Test` accepts. It binds no reference to one, as Boost.PFR would, and so suits
/// bit-fields and packed members too.
template <class Aggregate, template <class> class Test>
struct member_that {
  template <class Member>
    requires(!std::same_as<Member, Aggregate> && Test<Member>::value)
  operator Member() const;

  // Or braces would be taken as left out, and the first member of this one be tried instead.
  template <class Member>
    requires(!std::same_as<Member, Aggregate> && !Test<Member>::value)
  operator Member() const = delete;
};

template <class T, template <class> class Test, std::size_t... I>
consteval bool initialised_by(std::index_sequence<I...>) {
  return requires { T{((void)I, member_that<T, Test>{})...}; };
}

template <class T, template <class> class Test>
inline constexpr bool every_member =
    initialised_by<T, Test>(std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});

template <class T>
struct lacks_pointers : std::bool_constant<is_pointer_free<T>()> {};
template <class T>
struct fits_any_address : std::bool_constant<alignof(T) == 1> {};

template <class T>
consteval bool is_pointer_free() {
  if constexpr (!std::is_class_v<T>) {
    return std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_union_v<T>;
  } else if constexpr (!std::is_trivially_copyable_v<T>) {
    return false;
  } else if constexpr (is_std_array<T> || optional_shaped<T>) {
    return is_pointer_free<typename T::value_type>();
  } else if constexpr (std::is_aggregate_v<T> && !begins_with_base<T>) {
    return every_member<T, lacks_pointers>;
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

/// A packed struct, such as a binary file holds. Its members cannot be referred to, so it is kept as its
/// bytes.
template <class T>
concept packed_record = std::is_class_v<T> && alignof(T) == 1 && plain_aggregate<T> && pointer_free<T> &&
                        !every_member<T, fits_any_address>;

}  // namespace stagefuse::detail
