#pragma once

// Combining by key, on both sides of the shuffle. A key's values meet in input order: a map task writes its
// partial results in the order that it made them, and a bucket's pages are in the order of the map tasks.

#include <cstdint>
#include <utility>

#include <stagefuse/core/reducer.hpp>
#include <stagefuse/shuffle/key_table.hpp>
#include <stagefuse/shuffle/map_side.hpp>
#include <stagefuse/shuffle/wide_node.hpp>

namespace stagefuse::detail {

/// Combines in one table per map task, for as long as that pays. `Combiner` has `create(value)`, which gives
/// a C, and `add(C&, value)`. Every decision depends on the data alone, so results repeat bit for bit.
template <class K, class C, class Combiner>
class combining_writer {
  using form = key_form<K>;

 public:
  using parameters = Combiner;

  combining_writer(const write_target& target, const Combiner& combiner)
      : combiner_(combiner),
        output_(target),
        table_(*target.work->memory),
        most_keys_(static_cast<std::size_t>(target.work->whole->settings().tuning.combine_keys)) {}

  template <class Pair>
  STAGEFUSE_INLINE void operator()(Pair&& record) {
    const auto& key = form::probe(record.first);
    const std::uint64_t hash = form::hash(key);
    const auto create = [&]() -> C { return combiner_.create(std::get<1>(std::forward<Pair>(record))); };
    if (++records_ <= 0) return output_.write(key, hash, create());
    const auto [found, is_new] = table_.find_or_add(key, hash, create);
    if (!is_new) [[likely]] {
      combiner_.add(found->value, std::get<1>(std::forward<Pair>(record)));
    } else if (table_.size() >= most_keys_ || table_.size() == most_keys_ / 8 || table_.bytes() >= most_bytes)
        [[unlikely]] {
      review();
    }
  }

  STAGEFUSE_NOINLINE void finish() {
    for (auto& each : table_.entries()) output_.write(each.key, form::hash(each.key), std::move(each.value));
  }

 private:
  static constexpr std::size_t most_bytes = std::size_t{8} << 20;

  /// Empties a table that is full, or that sees too few repeats. In that case the next records bypass it.
  STAGEFUSE_NOINLINE void review() {
    const auto keys = static_cast<std::int64_t>(table_.size());
    const bool full = table_.size() >= most_keys_ || table_.bytes() >= most_bytes;
    const bool pays = full ? records_ >= 2 * keys : (records_ - keys) * 32 >= records_;
    if (!full && pays) return;
    finish();
    table_.clear();
    records_ = pays ? 0 : -32 * static_cast<std::int64_t>(most_keys_);
  }

  Combiner combiner_;
  scatter_writer<K, C> output_;
  key_table<K, C> table_;
  std::size_t most_keys_;
  std::int64_t records_ = 0;  // taken by the table; if negative, how many are yet to bypass it
};

template <class K, class C, class Merge>
class combining_merger {
  using form = key_form<K>;

 public:
  using record = keyed_record_t<K, C>;
  using parameters = Merge;

  combining_merger(task& work, const Merge& merge) : task_(&work), merge_(merge), table_(*work.memory) {}

  void load(std::span<const bucket> sides) {
    table_.clear();
    bucket_reader(sides[0], *task_).read_all([&](byte_reader& in) {
      const auto key = form::read(in);
      C value = in.read<C>();
      const auto [found, is_new] = table_.find_or_add(key, form::hash(key), [&] { return std::move(value); });
      if (!is_new) detail::reduce_into(found->value, merge_, std::move(value));
    });
    unsent_ = table_.entries();
  }

  bool fill(buffer<record>& block) {
    const std::size_t count = std::min(unsent_.size(), block_records<record>);
    for (auto& each : unsent_.first(count))
      detail::add_keyed<K, C>(block, std::move(each.key), std::move(each.value));
    unsent_ = unsent_.subspan(count);
    return !unsent_.empty();
  }

 private:
  task* task_;
  Merge merge_;
  key_table<K, C> table_;
  std::span<typename key_table<K, C>::entry> unsent_;
};

}  // namespace stagefuse::detail
