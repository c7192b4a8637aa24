#pragma once

// The forms that a key of type K takes inside a shuffle. Strings get one of their own, also
// inside tuples and structs; every other key is hashed and compared in whatever spelling it arrives.

#include <array>
#include <cstring>
#include <string>
#include <string_view>

#include <stagefuse/core/compare.hpp>
#include <stagefuse/core/footprint.hpp>
#include <stagefuse/core/hash.hpp>
#include <stagefuse/core/serialize.hpp>
#include <stagefuse/runtime/arena.hpp>

namespace stagefuse::detail {

/// Bytes past a page's last record that may be read and written, so that short keys move as two words.
inline constexpr std::size_t page_slack = 16;

/// A string key in two words. Up to 15 bytes are held inline, laid out as they are encoded in a page, so
/// hashing, comparing and writing them never loops. Longer text is pointed to.
class packed_text {
 public:
  STAGEFUSE_INLINE explicit packed_text(std::string_view text) noexcept
      : words_(text.size() <= longest_short_text
                   ? pack_short(text)
                   : two_words{text.size() << 8 | long_length, std::bit_cast<std::uint64_t>(text.data())}) {}

  STAGEFUSE_INLINE static packed_text read(byte_reader& in) noexcept {
    const std::size_t size = load<std::uint8_t>(in.position());
    if (size > longest_short_text) return packed_text(in.read<std::string_view>());
    const auto words = load<two_words>(in.read_bytes(size + 1));
    const auto mask = load<two_words>(ones_then_zeros.data() + longest_short_text - size);
    return packed_text(two_words{words.low & mask.low, words.high & mask.high});
  }

  STAGEFUSE_INLINE std::size_t encoded_size() const noexcept {
    return is_short() ? short_size() + 1 : detail::encoded_size<std::string>(long_text());
  }

  STAGEFUSE_INLINE void write(byte_writer& out) const {
    if (!is_short()) return out.write_as<std::string>(long_text());
    out.write_as<std::uint64_t>(words_.low);
    out.write_as<std::uint64_t>(words_.high);
    out.rewind(longest_short_text - short_size());
  }

  STAGEFUSE_INLINE std::uint64_t hash() const noexcept {
    return is_short() ? hash_words(words_) : hash_long_text(long_text());
  }

  STAGEFUSE_INLINE bool operator==(const packed_text& other) const noexcept {
    return words_.low == other.words_.low &&
           (words_.high == other.words_.high || (!is_short() && long_text() == other.long_text()));
  }

  /// With no branch, and so false for long text in two places.
  STAGEFUSE_INLINE bool same_words(const packed_text& other) const noexcept {
    return ((words_.low ^ other.words_.low) | (words_.high ^ other.words_.high)) == 0;
  }

  /// A copy that no longer depends on the original text.
  STAGEFUSE_INLINE packed_text kept_in(arena& memory) const {
    if (is_short()) return *this;
    const std::string_view text = long_text();
    void* copy = std::memcpy(memory.allocate(text.size(), text.size()).data(), text.data(), text.size());
    return packed_text(two_words{words_.low, std::bit_cast<std::uint64_t>(copy)});
  }

  /// Valid while this object is.
  std::string_view view() const noexcept {
    return is_short() ? std::string_view(static_cast<const char*>(static_cast<const void*>(&words_)) + 1,
                                         short_size())
                      : long_text();
  }

 private:
  static constexpr std::array<std::uint8_t, 32> ones_then_zeros = {255, 255, 255, 255, 255, 255, 255, 255,
                                                                   255, 255, 255, 255, 255, 255, 255, 255};

  explicit packed_text(two_words words) noexcept : words_(words) {}

  std::size_t short_size() const noexcept { return words_.low & 0xff; }
  bool is_short() const noexcept { return short_size() != long_length; }
  std::string_view long_text() const noexcept {
    return {std::bit_cast<const char*>(words_.high), words_.low >> 8};
  }

  two_words words_;
};

template <class K>
struct key_view {
  using type = K;
};

/// K as it is read from a page without copying its strings.
template <class K>
using key_view_t = typename key_view<K>::type;

template <>
struct key_view<std::string> {
  using type = std::string_view;
};
template <class A, class B>
  requires(!has_serializer<std::pair<A, B>>)
struct key_view<std::pair<A, B>> {
  using type = std::pair<key_view_t<A>, key_view_t<B>>;
};
template <class... Ts>
  requires(!has_serializer<std::tuple<Ts...>>)
struct key_view<std::tuple<Ts...>> {
  using type = std::tuple<key_view_t<Ts>...>;
};

/// A `probe` is a key about to be looked up or written, and may borrow. A table holds `stored` keys, which
/// also serve as probes.
template <class K>
struct key_form {
  using stored = K;

  template <class Key>
  STAGEFUSE_INLINE static decltype(auto) probe(const Key& key) {
    if constexpr (one_of<Key, K, key_view_t<K>>)
      return key;
    else
      return detail::own_as<K>(key);
  }
  STAGEFUSE_INLINE static key_view_t<K> read(byte_reader& in) { return in.read<key_view_t<K>>(); }

  STAGEFUSE_INLINE static std::uint64_t hash(const auto& key) { return detail::hash_of(key); }
  STAGEFUSE_INLINE static bool equal(const K& kept, const auto& key) { return detail::equal_keys(kept, key); }
  STAGEFUSE_INLINE static bool plainly_equal(const K& kept, const K& key) { return equal(kept, key); }
  STAGEFUSE_INLINE static std::size_t size(const auto& key) { return detail::encoded_size<K>(key); }
  STAGEFUSE_INLINE static void write(byte_writer& out, const auto& key) { out.write_as<K>(key); }
  STAGEFUSE_INLINE static decltype(auto) keep(const auto& key, arena&) { return detail::own_as<K>(key); }

  /// Something that a K can be constructed from.
  template <class Key>
  STAGEFUSE_INLINE static decltype(auto) initialiser(Key&& key) {
    return detail::own_as<K>(std::forward<Key>(key));
  }
};

template <>
struct key_form<std::string> {
  using stored = packed_text;

  STAGEFUSE_INLINE static packed_text probe(std::string_view key) noexcept { return packed_text(key); }
  STAGEFUSE_INLINE static packed_text read(byte_reader& in) noexcept { return packed_text::read(in); }

  STAGEFUSE_INLINE static std::uint64_t hash(const packed_text& key) noexcept { return key.hash(); }
  STAGEFUSE_INLINE static bool equal(const packed_text& kept, const packed_text& key) noexcept {
    return kept == key;
  }
  STAGEFUSE_INLINE static bool plainly_equal(const packed_text& kept, const packed_text& key) noexcept {
    return kept.same_words(key);
  }
  STAGEFUSE_INLINE static std::size_t size(const packed_text& key) noexcept { return key.encoded_size(); }
  STAGEFUSE_INLINE static void write(byte_writer& out, const packed_text& key) { key.write(out); }
  STAGEFUSE_INLINE static packed_text keep(const packed_text& key, arena& memory) {
    return key.kept_in(memory);
  }
  STAGEFUSE_INLINE static std::string_view initialiser(const packed_text& key) noexcept { return key.view(); }
};

struct packable_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (has_serializer<T>)
      return verdict::no;
    else if constexpr (std::same_as<T, std::string> || scalar_shaped<T>)
      return verdict::yes;
    else
      return memberwise<T> ? verdict::ask_parts : verdict::no;
  }
};

/// A tuple or struct of strings and scalars.
template <class K>
concept packs_its_text = has_members<K> && may_own_heap<K> && holds_throughout<packable_rule, K>();

/// Each member takes its own form, so the key is copied as words and never allocates.
template <class K, class Indexes = member_indexes<K>>
struct memberwise_form;

template <class K, std::size_t... I>
struct memberwise_form<K, std::index_sequence<I...>> {
  template <std::size_t N>
  using part = key_form<member_t<N, K>>;
  using stored = std::tuple<typename part<I>::stored...>;

  template <class Key>
  STAGEFUSE_INLINE static stored probe(const Key& key) {
    return {part<I>::probe(detail::member<I>(key))...};
  }
  STAGEFUSE_INLINE static stored read(byte_reader& in) { return stored{part<I>::read(in)...}; }

  STAGEFUSE_INLINE static std::uint64_t hash(const stored& key) {
    member_hasher hasher;
    const auto add = [&]<class Form>(Form, const auto& member) STAGEFUSE_INLINE_LAMBDA {
      if constexpr (scalar_shaped<typename Form::stored>)
        hasher.add(member);
      else
        hasher.add(Form::hash(member));
    };
    (add(part<I>{}, std::get<I>(key)), ...);
    return hasher.value();
  }
  STAGEFUSE_INLINE static bool equal(const stored& kept, const stored& key) {
    return (part<I>::equal(std::get<I>(kept), std::get<I>(key)) && ...);
  }
  STAGEFUSE_INLINE static bool plainly_equal(const stored& kept, const stored& key) {
    return (unsigned{part<I>::plainly_equal(std::get<I>(kept), std::get<I>(key))} & ...) != 0;
  }

  STAGEFUSE_INLINE static std::size_t size(const stored& key) {
    return (part<I>::size(std::get<I>(key)) + ...);
  }
  STAGEFUSE_INLINE static void write(byte_writer& out, const stored& key) {
    (part<I>::write(out, std::get<I>(key)), ...);
  }
  STAGEFUSE_INLINE static stored keep(const stored& key, arena& memory) {
    return {part<I>::keep(std::get<I>(key), memory)...};
  }
  STAGEFUSE_INLINE static K initialiser(const stored& key) {
    return K{member_t<I, K>(part<I>::initialiser(std::get<I>(key)))...};
  }
};

template <packs_its_text K>
struct key_form<K> : memberwise_form<K> {};

/// How to pass a T (a reference) out of a hot loop: as a copy if that is cheap, so that it needs no address
/// there.
template <class T>
using by_value_if_cheap =
    std::conditional_t<std::is_trivially_copy_constructible_v<std::remove_cvref_t<T>> && sizeof(T) <= 64,
                       std::remove_cvref_t<T>, T>;

/// The value of a record that is only a key.
struct no_value {};

}  // namespace stagefuse::detail

template <>
struct stagefuse::serializer<stagefuse::detail::no_value> {
  static void write(auto&, detail::no_value) noexcept {}
  static detail::no_value read(byte_reader&) noexcept { return {}; }
};
