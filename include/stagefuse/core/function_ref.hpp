#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace stagefuse::detail {

template <class Signature>
class function_ref;

/// A borrowed callable, for parameters only.
template <class Result, class... Args>
class function_ref<Result(Args...)> {
 public:
  template <class F>
    requires(!std::same_as<F, function_ref> && std::is_invocable_v<const F&, Args...>)
  function_ref(const F& callable) noexcept
      : callable_(std::addressof(callable)), invoke_([](const void* target, Args... args) -> Result {
          return (*static_cast<const F*>(target))(std::forward<Args>(args)...);
        }) {}

  Result operator()(Args... args) const { return invoke_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  Result (*invoke_)(const void*, Args...);
};

}  // namespace stagefuse::detail
