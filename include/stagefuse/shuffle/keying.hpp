#pragma once

// Steps that put records into the key-and-value form that a shuffle takes. They pass references, so nothing
// is copied or owned before it is encoded.

#include <utility>

#include <stagefuse/core/call.hpp>
#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/shuffle/key.hpp>
#include <stagefuse/shuffle/map_side.hpp>

namespace stagefuse::detail {

/// `function(record)` is the key, and the record the value. A key is encoded before its value is moved.
template <class In, class F>
struct keying_operator {
  using output = std::pair<read_only_t<call_result_t<F, read_only_t<In>>>, In>;
  using reference = output&&;

  static void describe(layout& shape) { shape.partitioner.reset(); }

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    return next(output(detail::call(function, std::as_const(record)), static_cast<In>(record)));
  }

  F function;
};

template <class P, class F>
auto keyed_by(P input, F function) {
  return std::move(input).then(keying_operator<reference_t<P>, F>{std::move(function)});
}

template <class P, class F>
using key_result_t = call_result_t<F, read_only_t<reference_t<P>>>;

/// Only a key is shuffled: the whole record, or else its first member.
template <class In, bool WholeRecord>
struct key_only_operator {
  static const auto& key_in(read_only_t<In> record) noexcept {
    if constexpr (WholeRecord)
      return record;
    else
      return record.first;
  }

  using output = std::pair<decltype(key_in(std::declval<In>())), no_value>;
  using reference = output&&;

  static void describe(layout&) noexcept {}

  template <class Next>
  STAGEFUSE_INLINE bool operator()(In record, Next& next) {
    return next(output(key_in(record), {}));
  }
};

template <class P>
auto records_as_keys(P input) {
  return std::move(input).then(key_only_operator<reference_t<P>, true>{});
}

template <class P>
auto without_values(P input) {
  return std::move(input).then(key_only_operator<reference_t<P>, false>{});
}

/// The map side that sends each pair, as it is, to its key's bucket.
template <class P>
node_ptr scattered(P input) {
  return make_map_side<scatter_writer<key_of<P>, value_of<P>>>(std::move(input));
}

}  // namespace stagefuse::detail
