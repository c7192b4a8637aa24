#pragma once

// Values on their way to another rank.

#include <cstddef>
#include <span>
#include <string_view>

#include <stagefuse/core/buffer.hpp>
#include <stagefuse/core/fingerprint.hpp>
#include <stagefuse/core/serialize.hpp>

namespace stagefuse::detail {

struct sendable_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (has_serializer<T> || std::same_as<T, std::string> || scalar_shaped<T> ||
                  std::is_enum_v<T> || packed_record<T>)
      return verdict::yes;
    else if constexpr (standard_composite<T> || plain_aggregate<T>)
      return verdict::ask_parts;
    else  // We cannot see into it, so it may hold an address, unless its alignment rules that out.
      return std::is_trivially_copyable_v<T> && alignof(T) < alignof(void*) ? verdict::yes : verdict::no;
  }
};

/// Its encoding means the same to another process of the same executable.
template <class T>
concept sendable = holds_throughout<sendable_rule, T>();

[[noreturn]] STAGEFUSE_COLD inline void fail_unsendable(std::string_view who, std::string_view what) {
  fail({who, ": ", what,
        " cannot be sent to another rank, as a part has no serializer or may hold an address; specialise "
        "stagefuse::serializer for that part"});
}

template <sendable T>
void append_encoded(buffer<std::byte>& bytes, const T& value) {
  const std::size_t size = detail::encoded_size<T>(value);
  if (size == 0) fail_empty_encoding();
  bytes.resize(bytes.size() + size);
  box_list none;
  byte_writer(bytes.end() - size, none).write_as<T>(value);
}

/// Appends nothing where T is not sendable, which an action refuses before it runs.
template <class T>
void append_each_encoded([[maybe_unused]] buffer<std::byte>& bytes,
                         [[maybe_unused]] std::span<const T> values) {
  if constexpr (is_plain_bytes<T>()) {
    bytes.append(std::as_bytes(values));
  } else if constexpr (sendable<T>) {
    for (const T& each : values) detail::append_encoded(bytes, each);
  }
}

/// Calls `take` with each T that was appended. Where T is not sendable, none can have been.
template <class T, class Take>
void decode_each([[maybe_unused]] std::span<const std::byte> bytes, [[maybe_unused]] const Take& take) {
  if constexpr (sendable<T>) {
    for (byte_reader in(bytes.data()); in.position() != bytes.data() + bytes.size();) take(in.read<T>());
  }
}

}  // namespace stagefuse::detail
