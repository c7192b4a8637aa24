#pragma once

#include <cstdint>
#include <functional>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/core/bytes.hpp>

namespace stagefuse {
namespace detail {

STAGEFUSE_INLINE std::uint64_t fold_product(std::uint64_t a, std::uint64_t b) noexcept {
  const wide_product product = multiply_wide(a, b);
  return product.low ^ product.high;
}

inline constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
inline constexpr std::uint64_t digits_of_pi = 0x243f6a8885a308d3;

/// Spreads a word over all 64 bits. Seeds are constants: placement must repeat across runs and machines.
STAGEFUSE_INLINE std::uint64_t mix(std::uint64_t word) noexcept {
  return fold_product(word ^ digits_of_pi, golden_ratio);
}

STAGEFUSE_INLINE std::uint64_t mix(std::uint64_t state, std::uint64_t word) noexcept {
  return mix(mix(state) + word);
}

/// Short text in 16 bytes: its length, then its bytes, then zeros.
STAGEFUSE_INLINE two_words pack_short(std::string_view text) noexcept {
  const two_words bytes = load_short(text.data(), text.size());
  return {bytes.low << 8 | text.size(), bytes.high << 8 | bytes.low >> 56};
}

STAGEFUSE_INLINE std::uint64_t hash_words(two_words words) noexcept { return mix(words.high, words.low); }

inline std::uint64_t hash_long_text(std::string_view text) noexcept {
  // Two chains, so that the multiplications overlap.
  two_words state{text.size(), 0};
  const auto absorb = [&](const char* at) {
    state = {mix(state.low + load<std::uint64_t>(at)), mix(state.high + load<std::uint64_t>(at + 8))};
  };
  const char* const last = text.data() + text.size() - 16;
  for (const char* at = text.data(); at < last; at += 16) absorb(at);
  absorb(last);
  return hash_words(state);
}

template <class T>
concept has_std_hash = requires(const T& value) { std::hash<T>{}(value); };
template <class T>
concept has_own_equality = requires(const T& value) { value == value; };

/// An `==` that is not const cannot be called on a key, and to compare members instead would overrule it.
template <class T>
concept has_unusable_equality = !has_own_equality<T> && requires(T& value) { value == value; };

struct users_hashable_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (has_own_equality<T>)
      return has_std_hash<T> ? verdict::yes : verdict::no;
    else
      return plain_aggregate<T> && !has_unusable_equality<T> ? verdict::ask_parts : verdict::no;
  }
};

/// A type that can be a key. Pointers cannot: an address differs from run to run.
template <class T>
concept hashable = holds_throughout<key_rule_with<users_hashable_rule>, T>();

/// A tuple or struct that is hashed and compared member by member, with no say of the user's.
template <class T>
concept memberwise = tuple_shaped<T> || (plain_aggregate<T> && !has_own_equality<T> && !has_std_hash<T>);

struct integers_rule {
  template <class T>
  static consteval verdict judge() {
    if constexpr (integer_shaped<T>)
      return verdict::yes;
    else
      return memberwise<T> ? verdict::ask_parts : verdict::no;
  }
};

/// So small and plain that comparing two costs less than a branch.
template <class T>
concept few_integers = sizeof(T) <= 32 && holds_throughout<integers_rule, T>();

template <class T>
STAGEFUSE_INLINE std::uint64_t hash_members(const T& record);
template <class T>
std::uint64_t hash_elements(const T& sequence);

/// Equal for keys that are equal once owned, so a view finds its string.
template <class T>
STAGEFUSE_INLINE std::uint64_t hash_of(const T& key) {
  if constexpr (text_shaped<T>) {
    const std::string_view text = key;
    return text.size() <= longest_short_text ? hash_words(pack_short(text)) : hash_long_text(text);
  } else if constexpr (integer_shaped<T>) {
    return fold_product(static_cast<std::uint64_t>(detail::as_number(key)), golden_ratio);
  } else if constexpr (scalar_shaped<T>) {
    return mix(detail::ordered_bits(key));
  } else if constexpr (optional_shaped<T>) {
    return key ? mix(detail::hash_of(*key)) : golden_ratio;
  } else if constexpr (sequence_shaped<T>) {
    return detail::hash_elements(key);
  } else if constexpr (!tuple_shaped<T> && has_std_hash<T>) {
    return mix(std::hash<T>{}(key));
  } else {
    return detail::hash_members(key);
  }
}

/// Hashes members in turn. Narrow integers share a word, which the compiler lays out in advance.
class member_hasher {
 public:
  template <class T>
  STAGEFUSE_INLINE void add(const T& part) {
    if constexpr (integer_shaped<T>) {
      const auto number = detail::as_number(part);
      constexpr unsigned bits = 8 * sizeof number;
      add_bits(static_cast<std::uint64_t>(number) & ~std::uint64_t{0} >> (64 - bits), bits);
    } else if constexpr (scalar_shaped<T>) {
      add_bits(detail::ordered_bits(part), 64);
    } else {
      add_bits(detail::hash_of(part), 64);
    }
  }

  STAGEFUSE_INLINE std::uint64_t value() const noexcept { return mix(state_ + word_); }

 private:
  STAGEFUSE_INLINE void add_bits(std::uint64_t number, unsigned bits) noexcept {
    if (used_ + bits > 64) {
      state_ = value();
      word_ = used_ = 0;
    }
    word_ |= number << used_;
    used_ += bits;
  }

  std::uint64_t state_ = 0;
  std::uint64_t word_ = 0;
  unsigned used_ = 0;
};

template <class T>
STAGEFUSE_INLINE std::uint64_t hash_members(const T& record) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) STAGEFUSE_INLINE_LAMBDA {
    member_hasher hasher;
    (hasher.add(detail::member<I>(record)), ...);
    return hasher.value();
  }(member_indexes<T>{});
}

template <class T>
std::uint64_t hash_elements(const T& sequence) {
  member_hasher hasher;
  hasher.add(mix(sequence.size()));
  for (const typename T::value_type& element : sequence) hasher.add(element);
  return hasher.value();
}

}  // namespace detail

/// The hash of a plain aggregate's members, for a key whose own `==` compares them all:
///
///     template <> struct std::hash<point> : stagefuse::memberwise_hash {};
struct memberwise_hash {
  template <detail::has_members T>
  std::size_t operator()(const T& key) const {
    return detail::hash_members(key);
  }
};

}  // namespace stagefuse
