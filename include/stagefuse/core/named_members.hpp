#pragma once

// Structs whose members have names, by which file formats find their columns.

#include <array>
#include <boost/hana/accessors.hpp>
#include <boost/hana/adapt_struct.hpp>
#include <boost/hana/at.hpp>
#include <boost/hana/concept/struct.hpp>
#include <boost/hana/define_struct.hpp>
#include <boost/hana/first.hpp>
#include <boost/hana/length.hpp>
#include <boost/hana/second.hpp>
#include <boost/hana/string.hpp>
#include <boost/hana/unpack.hpp>
#include <string_view>
#include <type_traits>
#include <utility>

#include <stagefuse/platform/compiler.hpp>

namespace stagefuse::detail {

/// Made with BOOST_HANA_DEFINE_STRUCT or BOOST_HANA_ADAPT_STRUCT.
template <class T>
concept named_struct = boost::hana::Struct<T>::value;

template <named_struct T>
inline constexpr std::size_t named_count = decltype(boost::hana::length(boost::hana::accessors<T>()))::value;

template <named_struct T>
constexpr std::array<std::string_view, named_count<T>> member_names() {
  return boost::hana::unpack(boost::hana::accessors<T>(), [](auto... named) {
    return std::array<std::string_view, sizeof...(named)>{boost::hana::first(named).c_str()...};
  });
}

template <std::size_t I, class T>
  requires named_struct<std::remove_const_t<T>>
STAGEFUSE_INLINE auto& named_member(T& record) {
  return boost::hana::second(boost::hana::at_c<I>(boost::hana::accessors<std::remove_const_t<T>>()))(record);
}

template <std::size_t I, named_struct T>
using named_member_t = std::remove_cvref_t<decltype(detail::named_member<I>(std::declval<T&>()))>;

/// Calls `visit(index, member)` for each member in order, with the index as an `integral_constant`.
template <class T, class Visit>
STAGEFUSE_INLINE void for_each_named(T& record, Visit&& visit) {
  [&]<std::size_t... I>(std::index_sequence<I...>) STAGEFUSE_INLINE_LAMBDA {
    (visit(std::integral_constant<std::size_t, I>{}, detail::named_member<I>(record)), ...);
  }(std::make_index_sequence<named_count<std::remove_const_t<T>>>{});
}

/// Takes the next byte that counts in a name off the front, in lower case; 0 if there is none.
constexpr char take_name_letter(std::string_view& name) noexcept {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  while (!name.empty()) {
    const bool is_space = name.starts_with(no_break_space);
    const char letter = name.front();
    name.remove_prefix(is_space ? no_break_space.size() : 1);
    if (letter >= 'A' && letter <= 'Z') return static_cast<char>(letter | 0x20);
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) return letter;
    if ((letter & 0x80) != 0 && !is_space) return letter;
  }
  return 0;
}

/// Whether two names agree but for ASCII case, spaces and punctuation.
constexpr bool same_name(std::string_view a, std::string_view b) noexcept {
  for (char letter = 1; letter != 0;) {
    letter = take_name_letter(a);
    if (letter != take_name_letter(b)) return false;
  }
  return true;
}

}  // namespace stagefuse::detail
