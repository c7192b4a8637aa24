#pragma once

// An exception on its way to the other ranks.

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include <stagefuse/core/error.hpp>

namespace stagefuse::detail {

/// It has a fixed size, since it may have to say that memory has run out.
class failure_notice {
 public:
  /// Call while handling the exception.
  void describe_current() noexcept {
    try {
      throw;
    } catch (const cancelled& thrown) {
      set(kind::cancelled, thrown.what());
    } catch (const io_error& thrown) {
      set(kind::io, thrown.what());
    } catch (const parse_error& thrown) {
      set(kind::parse, thrown.what());
    } catch (const memory_error& thrown) {
      set(kind::memory, thrown.what());
    } catch (const std::exception& thrown) {
      set(kind::other, thrown.what());
    } catch (...) {
      set(kind::other, "an exception that is not a std::exception");
    }
  }

  /// The library's own exceptions keep their type, and any other becomes an `error`.
  [[noreturn]] void raise() const {
    const std::string text(text_.data(), size_);
    switch (kind_) {
      case kind::cancelled:
        throw cancelled();
      case kind::io:
        throw io_error(text);
      case kind::parse:
        throw parse_error(text);
      case kind::memory:
        throw memory_error(text);
      default:
        throw error(text);
    }
  }

 private:
  enum class kind : std::uint8_t { other, cancelled, io, parse, memory };

  void set(kind thrown, std::string_view text) noexcept {
    kind_ = thrown;
    size_ = text.copy(text_.data(), text_.size());
  }

  kind kind_ = kind::other;
  std::size_t size_ = 0;
  std::array<char, 16'384> text_{};
};

}  // namespace stagefuse::detail
