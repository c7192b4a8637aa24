#pragma once

namespace stagefuse {

/// Specialise this for a type that is not made of the shapes we know, or to replace our encoding:
///
///     template <> struct stagefuse::serializer<money> {
///       static void write(auto& out, const money& value) { out.write(value.cents()); }
///       static money read(stagefuse::byte_reader& in) { return money{in.read<std::int64_t>()}; }
///     };
///
/// `write` runs twice for a value, first to measure it, and must write the same both times, and at least a
/// byte. If values hold much on the heap, add `static std::size_t heap_bytes(const money&)`, for the memory
/// limit.
template <class T>
struct serializer {
  using unspecialised = void;
};

namespace detail {

template <class T>
concept has_serializer = !requires { typename serializer<T>::unspecialised; };

}  // namespace detail
}  // namespace stagefuse
