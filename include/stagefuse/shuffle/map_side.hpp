#pragma once

#include <memory>
#include <utility>

#include <stagefuse/core/pipeline.hpp>
#include <stagefuse/core/require.hpp>
#include <stagefuse/shuffle/page_writer.hpp>
#include <stagefuse/shuffle/routing.hpp>

namespace stagefuse::detail {

/// The end of a stage's types: a pipeline, fused with whatever writes its records to pages.
class map_side : public node {
 public:
  virtual void write(task& work, std::int64_t partition, const routing& route, page_writer& pages) const = 0;

 protected:
  using node::node;
};

/// What a `Writer` works with. A writer is a sink made from this and its own `parameters`, with `finish()`.
struct write_target {
  task* work;
  std::int64_t partition;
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
    Writer writer(write_target{&work, partition, route, &pages}, parameters_);
    cursor_t<P>(input_, work, partition).drain(writer);
    writer.finish();
  }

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
class scatter_writer {
 public:
  using parameters = no_parameters;

  explicit scatter_writer(const write_target& target, parameters = {}) noexcept : route_(target.route), pages_(target.pages) {}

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

}  // namespace stagefuse::detail
