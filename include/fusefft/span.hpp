#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace fusefft {

/// `std::span` for C++17, which is nvcc's default. It converts from any contiguous container, and to a `std::span`.
template <class T>
class Span {
  template <class Range>
  using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

 public:
  constexpr Span() = default;
  constexpr Span(T* data, std::size_t size) : data_(data), size_(size) {}
  // NOLINTNEXTLINE(modernize-use-constraints): C++17
  template <class Range, std::enable_if_t<std::is_convertible_v<ElementOf<Range> (*)[], T (*)[]>, int> = 0>
  constexpr Span(Range&& range)  // NOLINT(bugprone-forwarding-reference-overload): from a Span it does what a copy does
      : Span(std::data(range), std::size(range)) {}

  constexpr T* data() const { return data_; }
  constexpr std::size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr T* begin() const { return data_; }
  constexpr T* end() const { return data_ + size_; }
  constexpr T& front() const { return data_[0]; }
  constexpr T& back() const { return data_[size_ - 1]; }
  constexpr T& operator[](std::size_t index) const { return data_[index]; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace fusefft
