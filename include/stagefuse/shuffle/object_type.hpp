#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <typeinfo>

#include <stagefuse/core/type_signature.hpp>
#include <stagefuse/shuffle/object_file.hpp>

namespace stagefuse::detail {

/// Adds, in words, what a signature leaves unsaid and a reader must still agree on.
template <storable T, class... Outer>
void add_type_details(std::string& details) {
  namespace chrono = std::chrono;
  if constexpr (one_of<T, Outer...> ||
                (!has_serializer<T> && (std::same_as<T, std::string> || !std::is_class_v<T>))) {
    details += '.';
  } else if constexpr (has_serializer<T>) {
    details += typeid(T).name();
  } else if constexpr (is_instance<T, chrono::duration>) {
    details +=
        message({T::period::num, "/", T::period::den, std::floating_point<typename T::rep> ? "f" : "i"});
  } else if constexpr (is_instance<T, chrono::time_point>) {
    details += '@';
    add_type_details<typename T::duration>(details);
  } else if constexpr (is_instance<T, chrono::hh_mm_ss>) {
    details += ':';
    add_type_details<typename T::precision>(details);
  } else if constexpr (word_shaped<T>) {
    details += "calendar";
  } else if constexpr (has_members<T>) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (add_type_details<member_t<I, T>, T, Outer...>(details), ...);
    }(member_indexes<T>{});
  } else {
    if (is_std_array<T> && !encoded_as<T, encoding::flat>) details += '#';  // it is stored with a length
    add_type_details<typename T::value_type, T, Outer...>(details);
  }
}

/// What a saved object file says of its records. A checkpoint's fingerprint is odd or 0, and has no details.
struct object_type {
  std::string signature;
  std::uint64_t fingerprint;

  template <storable T>
  STAGEFUSE_COLD static object_type of() {
    std::string details;
    detail::add_type_details<T>(details);
    return {type_signature<T>(), (checksum_of(std::as_bytes(std::span(details))) | 3) - 1};
  }

  STAGEFUSE_COLD void check(const object_index& found, const std::string& description) const {
    if (found.type != signature)
      fail<io_error>({description, " holds records of type ", found.type, ", not ", signature});
    if (found.fingerprint % 2 == 0 && found.fingerprint != 0 && found.fingerprint != fingerprint) {
      fail<io_error>({description, " holds records of another type like ", signature,
                      ": a unit of time, a type with a serializer or the elements of an array differ"});
    }
  }
};

}  // namespace stagefuse::detail
