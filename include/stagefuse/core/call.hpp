#pragma once

// How users' functions are called.

#include <functional>
#include <memory>

#include <stagefuse/core/anatomy.hpp>
#include <stagefuse/core/own.hpp>

namespace stagefuse::detail {

template <class F, class R, class... Leading, std::size_t... I>
consteval bool takes_members(std::index_sequence<I...>) {
  return std::is_invocable_v<F&, Leading..., decltype(std::get<I>(std::declval<R>()))...>;
}

template <class R>
using tuple_indexes = std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<R>>>;

template <class F, class R, class... Leading>
concept takes_unpacked = (tuple_shaped<std::remove_cvref_t<R>> || is_std_array<std::remove_cvref_t<R>>) &&
                         takes_members<F, R, Leading...>(tuple_indexes<R>{});

template <class F, class R, class... Leading>
concept takes_as_is = std::is_invocable_v<F&, Leading..., R> || takes_unpacked<F, R, Leading...>;

/// F takes a record pushed as R: whole or as its members, and as an lvalue if it asks for `auto&`.
template <class F, class R, class... Leading>
concept callable = takes_as_is<F, R, Leading...> || takes_as_is<F, R&, Leading...>;

template <class F, class... Args>
STAGEFUSE_INLINE decltype(auto) invoke_directly(F& function, Args&&... args) {
  if constexpr (std::is_member_pointer_v<F>)
    return std::invoke(function, std::forward<Args>(args)...);
  else
    return function(std::forward<Args>(args)...);
}

template <class F, class R, std::size_t... I, class... Leading>
STAGEFUSE_INLINE decltype(auto) call_unpacked(F& function, R&& record, std::index_sequence<I...>,
                                              Leading&&... leading) {
  return detail::invoke_directly(function, std::forward<Leading>(leading)...,
                                 // NOLINTNEXTLINE(bugprone-use-after-move): each member is forwarded once
                                 std::get<I>(std::forward<R>(record))...);
}

/// Calls `function(leading..., record)`, in the first form that `callable` lists and the function takes.
template <class F, class R, class... Leading>
STAGEFUSE_INLINE decltype(auto) call(F& function, R&& record, Leading&&... leading) {
  if constexpr (std::is_invocable_v<F&, Leading&&..., R&&>) {
    return detail::invoke_directly(function, std::forward<Leading>(leading)..., std::forward<R>(record));
  } else if constexpr (takes_unpacked<F, R&&, Leading&&...>) {
    return detail::call_unpacked(function, std::forward<R>(record), tuple_indexes<R>{},
                                 std::forward<Leading>(leading)...);
  } else {
    return detail::call(function, record, std::forward<Leading>(leading)...);
  }
}

template <class F, class R, class... Leading>
using call_result_t =
    decltype(detail::call(std::declval<F&>(), std::declval<R>(), std::declval<Leading>()...));

/// Lends one function that cannot be copied to every task. It is called as const, so they cannot race.
template <class F>
class shared_function {
 public:
  explicit shared_function(F function) : function_(std::make_shared<const F>(std::move(function))) {}

  template <class... Args>
  auto operator()(Args&&... args) const -> std::invoke_result_t<const F&, Args...> {
    return (*function_)(std::forward<Args>(args)...);
  }

 private:
  std::shared_ptr<const F> function_;
};

/// A function in a form that each task can copy.
template <class F>
auto hold(F function) {
  if constexpr (std::is_copy_constructible_v<F>)
    return function;
  else
    return shared_function<F>(std::move(function));
}

}  // namespace stagefuse::detail
