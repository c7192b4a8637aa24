#pragma once

// Actions that return a `key_map`.

#include <cstdint>
#include <source_location>
#include <string_view>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <stagefuse/actions/collect.hpp>
#include <stagefuse/shuffle/keying.hpp>
#include <stagefuse/wide/combine_by_key.hpp>

namespace stagefuse {
namespace detail {

template <class K>
struct key_hash {
  using is_avalanching = void;
  std::size_t operator()(const K& key) const { return detail::hash_of(key); }
};

template <>
struct key_hash<std::string> {
  using is_avalanching = void;
  using is_transparent = void;
  std::size_t operator()(std::string_view key) const noexcept { return hash_of(key); }
};

template <class K>
struct key_equal {
  bool operator()(const K& a, const K& b) const { return detail::equal_keys(a, b); }
};

template <>
struct key_equal<std::string> : std::equal_to<> {};

}  // namespace detail

/// A hash map for any key that stagefuse takes, with the same idea of equality.
template <class K, class V>
using key_map = boost::unordered_flat_map<K, V, detail::key_hash<K>, detail::key_equal<K>>;

namespace detail {

template <class P>
key_map<key_of<P>, value_of<P>> collect_as_map(const char* name, const P& input) {
  key_map<key_of<P>, value_of<P>> result;
  detail::perform(name, input, [&](action& run) {
    std::vector<record_t<P>> pairs = detail::collect_all(run, input);
    result.reserve(pairs.size());
    for (auto& [key, value] : pairs) {
      if (!result.try_emplace(std::move(key), std::move(value)).second) {
        fail({name, ": record ", result.size(),
              " repeats an earlier key, and a map would lose one of them; use reduceByKey first"});
      }
    }
  });
  return result;
}

struct occurrence_counter {
  static std::int64_t create(no_value) noexcept { return 1; }
  static void add(std::int64_t& so_far, no_value) noexcept { ++so_far; }
};

/// `input` has keys with no value.
template <class P>
auto count_keys(P input, exchange_request request) {
  using K = key_of<P>;
  const char* const name = request.where.name;
  return detail::collect_as_map(
      name,
      make_wide<combining_merger<K, std::int64_t, std::plus<>>, P>(
          std::move(request), {make_map_side<combining_writer<K, no_value, std::int64_t, occurrence_counter>>(
                                  std::move(input))}));
}

template <class P, class F>
auto reduce_locally(const P& input, F reducer) {
  using K = key_of<P>;
  using V = value_of<P>;
  using form = key_form<K>;
  key_map<K, V> result;
  const auto reduce_partition = [&](cursor_t<P>& records, task& work) {
    key_table<K, V> table(work);
    F own_copy = reducer;
    records.drain([&](reference_t<P> record) {
      const auto& key = form::probe(record.first);
      const auto value = [&]() -> decltype(auto) {
        return detail::own(static_cast<value_reference_t<P>>(record.second));
      };
      table.update_or_add(
          key, form::hash(key), [&](auto& found) { detail::reduce_into(found.value, own_copy, value()); },
          value);
    });
    std::vector<std::pair<K, V>> pairs;
    pairs.reserve(table.entries().size());
    for (auto& each : table.entries())
      pairs.emplace_back(form::initialiser(std::move(each.key)), std::move(each.value));
    return pairs;
  };
  detail::run_job("reduceByKeyLocally", input, reduce_partition, [&](std::vector<std::pair<K, V>> pairs) {
    if (result.empty()) result.reserve(pairs.size());
    for (auto& [key, value] : pairs) {
      const auto [found, is_new] = result.try_emplace(std::move(key), std::move(value));
      // NOLINTNEXTLINE(bugprone-use-after-move): try_emplace moves only when it inserts
      if (!is_new) detail::reduce_into(found->second, reducer, std::move(value));
    }
  });
  return result;
}

struct make_collect_as_map {
  auto operator()() const {
    return step{[]<class P>(const P& input) {
      STAGEFUSE_NEEDS("collectAsMap", keyed<P>)
      return detail::collect_as_map("collectAsMap", input);
    }};
  }
};

struct make_count_by_key {
  auto operator()(std::source_location where = std::source_location::current()) const {
    return step{[where]<class P>(P input) {
      STAGEFUSE_NEEDS("countByKey", pairs<P>)
      STAGEFUSE_NEEDS("countByKey", keyed<decltype(detail::without_values(std::move(input)))>)
      return detail::count_keys(detail::without_values(std::move(input)), {{"countByKey", where}});
    }};
  }
};

struct make_count_by_value {
  auto operator()(std::source_location where = std::source_location::current()) const {
    return step{[where]<class P>(P input) {
      STAGEFUSE_NEEDS("countByValue", keyed<decltype(detail::records_as_keys(std::move(input)))>)
      return detail::count_keys(detail::records_as_keys(std::move(input)),
                                {.where = {"countByValue", where}, .keyed_by_record = true});
    }};
  }
};

}  // namespace detail

/// Action. The pairs as a map. A key that comes twice is an error.
inline constexpr detail::bare<detail::make_collect_as_map> collectAsMap;

/// Action. How many pairs have each key. It combines and shuffles as `reduceByKey` does.
inline constexpr detail::bare<detail::make_count_by_key> countByKey;

/// Action. How many times each different record comes. It combines and shuffles as `reduceByKey` does.
inline constexpr detail::bare<detail::make_count_by_value> countByValue;

/// Action. As `reduceByKey`, with no shuffle: the partitions' tables are merged on the calling thread. For
/// few keys.
template <class F>
auto reduceByKeyLocally(F reducer) {
  return detail::step{[f = detail::hold(std::move(reducer))]<class P>(const P& input) mutable {
    STAGEFUSE_NEEDS("reduceByKeyLocally", keyed<P>)
    STAGEFUSE_NEEDS("reduceByKeyLocally", reducer<decltype(f), detail::value_of<P>, detail::kept_value_t<P>>)
    return detail::reduce_locally(input, std::move(f));
  }};
}

}  // namespace stagefuse
