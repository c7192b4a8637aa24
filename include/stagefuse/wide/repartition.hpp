#pragma once

#include <source_location>
#include <utility>

#include <stagefuse/core/step.hpp>
#include <stagefuse/shuffle/keying.hpp>
#include <stagefuse/shuffle/partitioning.hpp>
#include <stagefuse/shuffle/wide_node.hpp>

namespace stagefuse {
namespace detail {

/// Gives back a bucket's records as they were written.
template <class K, class V>
class decoding_merger {
 public:
  using record = keyed_record_t<K, V>;
  using parameters = no_parameters;
  using sides = streamed_sides;

  decoding_merger(task& work, parameters) noexcept : records_(work) {}

  void load(std::span<const bucket> buckets) noexcept { records_.open(buckets[0]); }

  bool fill(record_block<record>& block) {
    return records_.read_while([&](byte_reader& in) {
      detail::decode_keyed<K, V>(block, in);
      return block.has_room();
    });
  }

 private:
  bucket_reader records_;
};

}  // namespace detail

/// Wide. Places pairs by `n`, a partition count or a partitioner, which the result then has. Each partition
/// keeps the order of the input. Cache the result to spare later joins and reductions their shuffle.
template <detail::partitioning N>
auto partitionBy(N n, std::source_location where = std::source_location::current()) {
  return detail::step{[n, where]<class P>(P input) {
    STAGEFUSE_NEEDS("partitionBy", keyed<P>)
    STAGEFUSE_NEEDS("partitionBy", placing<N, detail::key_of<P>>)
    {
      using K = detail::key_of<P>;
      return detail::make_wide<detail::decoding_merger<K, detail::value_of<P>>, P>(
          {.where = {"partitionBy", where},
           .target = detail::requested_placement<K>("partitionBy", n),
           .whole_partitions = true},
          {detail::scattered(std::move(input))});
    }
  }};
}

/// Wide. Deals records evenly into `partitions` partitions, each of which keeps the order of the input.
inline auto repartition(std::int64_t partitions,
                        std::source_location where = std::source_location::current()) {
  return detail::step{
      [request = detail::exchange_request{
           .where = {"repartition", where},
           .target = detail::placement{detail::checked_partitions("repartition", partitions), nullptr},
           .whole_partitions = true,
           .keyed_by_record = true}]<class P>(P input) {
        using T = detail::record_t<P>;
        STAGEFUSE_NEEDS("repartition", ownable<detail::reference_t<P>>)
        return detail::make_wide<detail::decoding_merger<T, detail::no_value>, P>(
            request, {detail::make_map_side<detail::dealing_writer<T>>(std::move(input))});
      }};
}

}  // namespace stagefuse
