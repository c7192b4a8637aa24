#pragma once

#include <memory>
#include <utility>

#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/core/require.hpp>
#include <stagefuse/core/sendable.hpp>
#include <stagefuse/shuffle/page_writer.hpp>
#include <stagefuse/shuffle/routing.hpp>

namespace stagefuse::detail {

/// The end of a stage's types: a pipeline, fused with whatever writes its records to pages.
class map_side : public node {
 public:
  virtual void write(task& work, std::int64_t partition, const routing& route, page_writer& pages) const = 0;

  /// Whether its pages mean the same on another rank.
  virtual bool is_sendable() const noexcept = 0;

 protected:
  using node::node;
};

/// What a `Writer` works with. A writer is a sink made from this and its own `parameters`, with `finish()`.
/// It names what it encodes as `written`.
struct write_target {
  task* work;
  std::int64_t partition;
  std::uint64_t sibling_partitions;  // of the input, this one included
  routing route;
  page_writer* pages;
};

struct no_parameters {};

template <class P, class Writer>
class fused_map_side final : public map_side {
 public:
  fused_map_side(P input, typename Writer::parameters parameters)
      : map_side({input.source()}), input_(std::move(input)), parameters_(std::move(parameters)) {}

  planned prepare(plan& whole, std::span<const node_ptr>) const override { return {input_.layout_in(whole)}; }

  void write(task& work, std::int64_t partition, const routing& route, page_writer& pages) const override {
    const auto siblings = static_cast<std::uint64_t>(input_.partitions_in(*work.whole));
    Writer writer(write_target{&work, partition, siblings, route, &pages}, parameters_);
    cursor_t<P>(input_, work, partition).drain(writer);
    writer.finish();
  }

  bool is_sendable() const noexcept override { return sendable<typename Writer::written>; }

 private:
  P input_;
  typename Writer::parameters parameters_;
};

template <class Writer, class P>
node_ptr make_map_side(P input, typename Writer::parameters parameters = {}) {
  return std::unique_ptr<const node>(new fused_map_side<P, Writer>(std::move(input), std::move(parameters)));
}

/// Writes each pair to its key's bucket.
template <class K, class V>
class scatter_writer : scattering_sink, parts_sink {
 public:
  using parameters = no_parameters;
  using written = std::pair<K, V>;

  explicit scatter_writer(const write_target& target, parameters = {}) noexcept
      : route_(target.route), pages_(target.pages) {}

  template <class Pair>
  STAGEFUSE_INLINE void operator()(Pair&& record) {
    const auto& key = key_form<K>::probe(record.first);
    write(key, key_form<K>::hash(key), std::get<1>(std::forward<Pair>(record)));
  }

  template <class Probe, class Value>
  STAGEFUSE_INLINE void write(const Probe& key, std::uint64_t hash, Value&& value) {
    pages_->append_pair<K, V>(route_.bucket_of<K>(key, hash), key, std::forward<Value>(value));
  }

  static void finish() noexcept {}

 private:
  routing route_;
  page_writer* pages_;
};

/// Deals whole records to the buckets in turn. Each task starts at a different one, to even out the
/// remainders.
template <class T>
class dealing_writer {
 public:
  using parameters = no_parameters;
  using written = T;

  dealing_writer(const write_target& target, parameters) noexcept
      : pages_(target.pages),
        buckets_(target.route.buckets()),
        next_(static_cast<std::size_t>(target.partition) % buckets_) {}

  template <class R>
  STAGEFUSE_INLINE void operator()(R&& record) {
    pages_->append(next_, detail::encoded_size<T>(record)).template write_as<T>(std::forward<R>(record));
    next_ = next_ + 1 == buckets_ ? 0 : next_ + 1;
  }

  static void finish() noexcept {}

 private:
  page_writer* pages_;
  std::size_t buckets_;
  std::size_t next_;
};

}  // namespace stagefuse::detail
