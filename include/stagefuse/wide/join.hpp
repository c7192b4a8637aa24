#pragma once

// Joins yield `pair{key, pair{value, other_value}}` for every match, with an `optional` for a side that may
// be missing. Within a key, matches follow the input's order and then the other side's. Output is streamed,
// and only `other` is indexed, so put the smaller side there. A side that already has the result's
// partitioner is not shuffled. `n` is a partition count or a partitioner.

#include <optional>
#include <source_location>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/shuffle/key_groups.hpp>
#include <stagefuse/shuffle/keying.hpp>
#include <stagefuse/shuffle/partitioning.hpp>
#include <stagefuse/shuffle/wide_node.hpp>

namespace stagefuse {
namespace detail {

/// Which sides keep their records that have no match.
struct join_kind {
  bool keeps_left;
  bool keeps_right;
};

template <join_kind Kind, class K, class V, class W>
class joining_merger {
  using form = key_form<K>;
  using left_value = std::conditional_t<Kind.keeps_right, std::optional<V>, V>;
  using right_value = std::conditional_t<Kind.keeps_left, std::optional<W>, W>;
  using both = std::pair<left_value, right_value>;

 public:
  using record = std::pair<K, both>;
  using parameters = no_parameters;
  using sides = hashed_sides<1, K, V, W>;

  joining_merger(task& work, parameters) : task_(&work), left_(work), right_(work), partners_(work) {}

  void load(std::span<const bucket> buckets) {
    right_.load(buckets.subspan(1), *task_);
    left_.open(buckets[0]);
    if constexpr (Kind.keeps_right) matched_.assign(right_.size(), false);
    next_unmatched_ = 0;
  }

  bool fill(record_block<record>& block) {
    if (continue_group(block)) return true;
    const bool more = left_.read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      match_one(in, block);
      return block.has_room();
    });
    if constexpr (Kind.keeps_right)
      return more || add_unmatched(block);
    else
      return more;
  }

 private:
  STAGEFUSE_INLINE void match_one(byte_reader& in, record_block<record>& block) {
    const auto key = form::read(in);
    const std::byte* const value = in.position();
    in.skip<V>();
    const std::size_t group = right_.find(key);
    if (group == right_.none) {
      if constexpr (Kind.keeps_left)
        block.emplace_back(form::initialiser(key), both(left_value(value_at<V>(value)), right_value()));
      return;
    }
    if constexpr (Kind.keeps_right) matched_[group] = true;
    const value_positions partners = right_.values(group);
    if (partners.size() != 1) return start_group(group, value, block);
    block.emplace_back(form::initialiser(key),
                       both(left_value(value_at<V>(value)), right_value(value_at<W>(partners[0]))));
  }

  bool add_unmatched(record_block<record>& block) {
    for (; next_unmatched_ < right_.size() && block.has_room(); ++next_unmatched_) {
      if (!matched_[next_unmatched_]) start_group(next_unmatched_, nullptr, block);
    }
    return !block.has_room();
  }

  /// Pairs one left value, or none, with each of a group's values, over as many blocks as that takes.
  STAGEFUSE_NOINLINE void start_group(std::size_t group, const std::byte* value,
                                      record_block<record>& block) {
    group_ = group;
    value_ = value;
    right_.open(partners_, group);
    continue_group(block);
  }

  /// Returns whether the block is full.
  bool continue_group(record_block<record>& block) {
    return partners_.read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      block.emplace_back(form::initialiser(right_.key(group_)),
                         both(current_left_value(), right_value(in.read<W>())));
      return block.has_room();
    });
  }

  left_value current_left_value() const {
    if constexpr (Kind.keeps_right) {
      if (value_ == nullptr) return std::nullopt;
    }
    return left_value(value_at<V>(value_));
  }

  task* task_;
  bucket_reader left_;
  key_groups<K, W> right_;
  buffer<bool> matched_;
  std::size_t next_unmatched_ = 0;
  value_reader<K, W> partners_;
  std::size_t group_ = 0;
  const std::byte* value_ = nullptr;  // in the page that left_ is at
};

template <join_kind Kind, class P, class Q, class N>
auto join_sides(P left, Q right, origin where, const N& n) {
  using K = key_of<P>;
  return make_wide<joining_merger<Kind, K, value_of<P>, value_of<Q>>, P, Q>(
      {where, requested_placement<K>(where.name, n)},
      {detail::scattered(std::move(left)), detail::scattered(std::move(right))});
}

}  // namespace detail

/// Wide. The keys that both sides have.
template <detail::source_like Other, detail::partitioning N = detail::default_partitioning>
auto join(Other&& other, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{
      [right = detail::as_pipeline(std::forward<Other>(other)), n, where]<class P>(P left) mutable {
        STAGEFUSE_NEEDS("join", joinable<P, decltype(right), N>)
        return detail::join_sides<detail::join_kind{false, false}>(std::move(left), std::move(right),
                                                                   {"join", where}, n);
      }};
}

/// Wide. Every record of the input; the other value is an `optional`.
template <detail::source_like Other, detail::partitioning N = detail::default_partitioning>
auto leftOuterJoin(Other&& other, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{
      [right = detail::as_pipeline(std::forward<Other>(other)), n, where]<class P>(P left) mutable {
        STAGEFUSE_NEEDS("leftOuterJoin", joinable<P, decltype(right), N>)
        return detail::join_sides<detail::join_kind{true, false}>(std::move(left), std::move(right),
                                                                  {"leftOuterJoin", where}, n);
      }};
}

/// Wide. Every record of `other`; the input's value is an `optional`.
template <detail::source_like Other, detail::partitioning N = detail::default_partitioning>
auto rightOuterJoin(Other&& other, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{
      [right = detail::as_pipeline(std::forward<Other>(other)), n, where]<class P>(P left) mutable {
        STAGEFUSE_NEEDS("rightOuterJoin", joinable<P, decltype(right), N>)
        return detail::join_sides<detail::join_kind{false, true}>(std::move(left), std::move(right),
                                                                  {"rightOuterJoin", where}, n);
      }};
}

/// Wide. Every record of both sides; both values are `optional`.
template <detail::source_like Other, detail::partitioning N = detail::default_partitioning>
auto fullOuterJoin(Other&& other, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{
      [right = detail::as_pipeline(std::forward<Other>(other)), n, where]<class P>(P left) mutable {
        STAGEFUSE_NEEDS("fullOuterJoin", joinable<P, decltype(right), N>)
        return detail::join_sides<detail::join_kind{true, true}>(std::move(left), std::move(right),
                                                                 {"fullOuterJoin", where}, n);
      }};
}

}  // namespace stagefuse
