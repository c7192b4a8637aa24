#pragma once

// Operators that treat records, or keys, as members of a set. Output comes in an order that repeats but is
// not sorted. `n` is a partition count or a partitioner.

#include <source_location>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/shuffle/combine.hpp>
#include <stagefuse/shuffle/keying.hpp>
#include <stagefuse/shuffle/partitioning.hpp>

namespace stagefuse {
namespace detail {

/// Both the combiner and the reducer of records that are only keys.
struct ignore_repeats {
  static no_value create(no_value) noexcept { return {}; }
  static void add(no_value&, no_value) noexcept {}
  void operator()(no_value&, no_value) const noexcept {}
};

template <class T>
class distinct_node final : public wide_node<combining_merger<T, no_value, ignore_repeats>> {
 public:
  using distinct_node::wide_node::wide_node;

  /// Equal pairs have equal keys, so under any partitioner they already share a partition.
  planned prepare(plan& whole, std::span<const node_ptr> sides) const override {
    exchange_request wanted = this->request();
    const std::optional<placement>& present = whole.layout_of(*sides[0]).partitioner;
    if (present && (!wanted.target || wanted.target == placement{present->partitions, nullptr}))
      wanted = {wanted.where, present};
    return plan_exchange(whole, sides, wanted);
  }
};

enum class membership : std::uint8_t { absent, first_present };

/// Streams the left side, keeping the records whose key has the wanted standing on the right.
template <membership Wanted, class K, class V>
class membership_merger {
  using form = key_form<K>;

 public:
  using record = keyed_record_t<K, V>;
  using parameters = no_parameters;
  using sides = hashed_sides<1, K, V, no_value>;

  membership_merger(task& work, parameters) : task_(&work), left_(work), right_(work) {}

  void load(std::span<const bucket> buckets) {
    right_.clear();
    bucket_reader(*task_, buckets[1]).read_all([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      const auto key = form::read(in);
      right_.add(key, form::hash(key));
    });
    left_.open(buckets[0]);
  }

  bool fill(record_block<record>& block) {
    return left_.read_while([&](byte_reader& in) STAGEFUSE_INLINE_LAMBDA {
      auto key = form::read(in);
      auto* found = right_.find(key, form::hash(key));
      const bool keep = Wanted == membership::absent ? found == nullptr
                                                     : found != nullptr && !std::exchange(found->value, true);
      if (keep)
        detail::add_keyed<K, V>(block, std::move(key), in.read<V>());
      else
        in.skip<V>();
      return block.has_room();
    });
  }

 private:
  task* task_;
  bucket_reader left_;
  key_table<K, bool> right_;  // whether the key has been given out
};

template <class T, class N>
exchange_request by_record(origin where, const N& n) {
  return {.where = where, .target = requested_placement<T>(where.name, n), .keyed_by_record = true};
}

template <membership Wanted, class P, class Q, class N>
auto compare_sets(P left, Q right, origin where, const N& n) {
  exchange_request request = by_record<record_t<P>>(where, n);
  request.follows_first_side = Wanted == membership::absent;
  return make_wide<membership_merger<Wanted, record_t<P>, no_value>, P, Q>(
      std::move(request), {detail::scattered(detail::records_as_keys(std::move(left))),
                           detail::scattered(detail::records_as_keys(std::move(right)))});
}

namespace needs {

template <class P, class Q, class N>
consteval unmet set_operands() {
  return first_of(
      {same_records<P, Q>(), ownable<reference_t<P>>(), hashed<record_t<P>>(), placing<N, record_t<P>>()});
}

}  // namespace needs

struct make_distinct {
  template <partitioning N>
  auto operator()(N n, std::source_location where = std::source_location::current()) const {
    return step{[n, where]<class P>(P input) {
      using T = record_t<P>;
      STAGEFUSE_NEEDS("distinct", set_operands<P, P, N>)
      return make_erased<distinct_node<T>, stage_count<P> + 1>(
          by_record<T>({"distinct", where}, n),
          std::vector{make_map_side<combining_writer<T, no_value, no_value, ignore_repeats>>(
              detail::records_as_keys(std::move(input)))});
    }};
  }

  auto operator()(std::source_location where = std::source_location::current()) const {
    return (*this)(default_partitioning{}, where);
  }
};

}  // namespace detail

/// Wide. `distinct([n])`: each different record once. Pairs that have a partitioner keep it, and are not
/// shuffled.
inline constexpr detail::bare<detail::make_distinct> distinct;

/// Wide. Each different record that both sides have, once.
template <detail::source_like Other, detail::partitioning N = detail::default_partitioning>
auto intersection(Other&& other, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{
      [right = detail::as_pipeline(std::forward<Other>(other)), n, where]<class P>(P left) mutable {
        STAGEFUSE_NEEDS("intersection", set_operands<P, decltype(right), N>)
        return detail::compare_sets<detail::membership::first_present>(std::move(left), std::move(right),
                                                                       {"intersection", where}, n);
      }};
}

/// Wide. The records, duplicates included, that `other` does not have. By default, as many partitions as the
/// input.
template <detail::source_like Other, detail::partitioning N = detail::default_partitioning>
auto subtract(Other&& other, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{
      [right = detail::as_pipeline(std::forward<Other>(other)), n, where]<class P>(P left) mutable {
        STAGEFUSE_NEEDS("subtract", set_operands<P, decltype(right), N>)
        return detail::compare_sets<detail::membership::absent>(std::move(left), std::move(right),
                                                                {"subtract", where}, n);
      }};
}

/// Wide. The pairs whose key `other` does not have. By default, the input's partitioner or number of
/// partitions.
template <detail::source_like Other, detail::partitioning N = detail::default_partitioning>
auto subtractByKey(Other&& other, N n = {}, std::source_location where = std::source_location::current()) {
  return detail::step{[right = detail::as_pipeline(std::forward<Other>(other)), n,
                       where]<class P>(P left) mutable {
    using Q = decltype(right);
    STAGEFUSE_NEEDS("subtractByKey", joinable<P, Q, N>)
    {
      using K = detail::key_of<P>;
      return detail::make_wide<detail::membership_merger<detail::membership::absent, K, detail::value_of<P>>,
                               P, Q>(
          {.where = {"subtractByKey", where},
           .target = detail::requested_placement<K>("subtractByKey", n),
           .follows_first_side = true},
          {detail::scattered(std::move(left)), detail::scattered(detail::without_values(std::move(right)))});
    }
  }};
}

}  // namespace stagefuse
