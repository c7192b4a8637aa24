#pragma once

// A sink takes one record and returns whether it wants more, or nothing if it always does. This is what else
// it may tell those who push into it. None of it changes which records it gets.

#include <concepts>
#include <span>
#include <type_traits>
#include <utility>

#include <stagefuse/core/own.hpp>
#include <stagefuse/core/serializer.hpp>

namespace stagefuse::detail {

/// A base for sinks with cache misses of their own, which keep the processor from reading far enough ahead in
/// the source. A source in memory then prefetches; for other sinks that would be an instruction wasted.
struct scattering_sink {};

template <class Sink>
inline constexpr bool stalls_reading = std::is_base_of_v<scattering_sink, Sink>;

/// With wide records memory is the limit, and one more instruction each is nothing.
template <class Record, class Sink>
inline constexpr bool is_worth_prefetching = stalls_reading<Sink> || sizeof(Record) > 16;

/// An operator may push a pair as references to its parts. That converts to the pair itself, which is
/// therefore built only where something asks for it by type, as a user's function does.
template <class T>
concept pair_in_parts =
    pair_shaped<std::remove_cvref_t<T>> && std::is_reference_v<typename std::remove_cvref_t<T>::first_type> &&
    std::is_reference_v<typename std::remove_cvref_t<T>::second_type>;

/// A Pair in parts; or else built, if they would not convert or a user's serializer would be given them.
template <class Pair, class First, class Second>
STAGEFUSE_INLINE auto in_parts(First&& first, Second&& second) {
  using parts = std::pair<pushed_t<First>, pushed_t<Second>>;
  constexpr bool stands_in = std::is_convertible_v<parts, Pair> && !has_serializer<owned_t<Pair>>;
  return std::conditional_t<stands_in, parts, Pair>(std::forward<First>(first), std::forward<Second>(second));
}

/// A base for sinks that take a `pair_in_parts` as it is.
struct parts_sink {};

/// Owned records that lie side by side, and can be moved from unless they are const.
template <class Reference>
using block_of = std::span<std::remove_reference_t<Reference>>;

/// Where no operator stands between them, a source that has a block in memory gives it to such a sink whole.
template <class Sink, class Reference>
concept takes_blocks = std::same_as<owned_t<Reference>, std::remove_cvref_t<Reference>> &&
                       requires(Sink& sink, block_of<Reference> block) {
                         { sink.take_block(block) } -> std::same_as<bool>;
                       };

/// A sink made of a function for one record, another for a block, and any of the bases above.
template <class One, class Block, class... Bases>
struct block_taking_sink : One, Bases... {
  Block take_block;
};

template <class... Bases, class One, class Block>
STAGEFUSE_INLINE block_taking_sink<One, Block, Bases...> taking_blocks(One one, Block block) {
  return {one, Bases{}..., block};
}

}  // namespace stagefuse::detail
