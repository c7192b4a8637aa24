#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <stagefuse/core/hash.hpp>
#include <stagefuse/core/serialize.hpp>

namespace stagefuse::detail {

struct storable_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (has_serializer<T> || std::same_as<T, std::string> || word_shaped<T> || packed_record<T>)
      return verdict::yes;
    else
      return standard_composite<T> || plain_aggregate<T> ? verdict::ask_parts : verdict::no;
  }
};

/// Its encoding means the same to another process: no part of it is a class that we cannot see into.
template <class T>
concept storable = holds_throughout<storable_rule, T>();

/// Whether T's memory is its encoding, so that an array of them can be hashed in one piece.
template <class T>
consteval bool is_plain_bytes() {
  if constexpr (pair_shaped<T>) {
    return !has_serializer<T> && is_plain_bytes<member_t<0, T>>() && is_plain_bytes<member_t<1, T>>() &&
           !has_padding<T>(member_indexes<T>{});
  } else {
    return storable<T> && encoded_as<T, encoding::flat>;
  }
}

/// A running hash of everything that a dataset is known to depend on.
class fingerprint : public encoder<fingerprint> {
 public:
  fingerprint() = default;

  STAGEFUSE_NOINLINE void write_bytes(const void* data, std::size_t size) noexcept {
    value_ = mix(value_, hash_of(std::string_view(static_cast<const char*>(data), size)));
  }

  /// Notes a dependence on something that cannot be recognised again, such as a pipe.
  void spoil() noexcept { is_complete_ = false; }

  /// 0 if it was spoiled.
  std::uint64_t value() const noexcept { return is_complete_ ? value_ | 1 : 0; }

 private:
  std::uint64_t value_ = 0;
  bool is_complete_ = true;
};

}  // namespace stagefuse::detail
