// Your own code in place of a pipeline's reads or writes.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <fusefft/access.hpp>
#include <fusefft/span.hpp>

namespace fusefft {

/// The element that your code is to read or write. Source for the GPU sees a type of the same name and members.
struct Element {
  std::int64_t offset = 0;              ///< In elements, by the array's strides.
  std::array<std::int64_t, 8> index{};  ///< Along each dimension of the array's shape.
};

/// One parameter of your code, as the kernel spells its type.
struct Parameter {
  std::string_view type;  ///< Empty for a pointer to what the kernel has no name for.
  bool is_pointer = false;
  int offset = 0;  ///< Among the bytes of all arguments.

  constexpr bool operator==(const Parameter& other) const {
    return type == other.type && is_pointer == other.is_pointer && offset == other.offset;
  }
  constexpr bool operator!=(const Parameter& other) const { return !(*this == other); }
};

namespace detail {

inline constexpr std::size_t argument_bytes = 64;

template <class Type>
constexpr std::string_view name_in_kernel() {
  if constexpr (std::is_same_v<Type, bool>) return "bool";
  if constexpr (std::is_same_v<Type, float>) return "float";
  if constexpr (std::is_same_v<Type, double>) return "double";
  if constexpr (std::is_same_v<Type, std::complex<float>>) return "float2";
  if constexpr (std::is_same_v<Type, std::complex<double>>) return "double2";
  if constexpr (std::is_integral_v<Type>) {
    constexpr bool sign = std::is_signed_v<Type>;
    if (sizeof(Type) == 1) return sign ? "signed char" : "unsigned char";
    if (sizeof(Type) == 2) return sign ? "short" : "unsigned short";
    if (sizeof(Type) == 4) return sign ? "int" : "unsigned";
    return sign ? "long" : "unsigned long";
  }
  return {};
}

/// Each is aligned to its size.
template <class... Types>
constexpr std::array<Parameter, sizeof...(Types)> parameter_list = [] {
  static_assert(((std::is_pointer_v<Types> || !name_in_kernel<Types>().empty()) && ...),
                "an argument is a number or a pointer");
  std::size_t end = 0;
  [[maybe_unused]] const auto place = [&](std::size_t size) {
    end = (end + size - 1) / size * size + size;
    return static_cast<int>(end - size);
  };
  return std::array<Parameter, sizeof...(Types)>{
      Parameter{name_in_kernel<std::remove_cv_t<std::remove_pointer_t<Types>>>(), std::is_pointer_v<Types>,
                place(sizeof(std::conditional_t<std::is_pointer_v<Types>, void*, Types>))}...};
}();

}  // namespace detail

/// For `Code::parameters`: numbers, `std::complex` and pointers, of up to 64 bytes in all.
template <class... Types>
std::vector<Parameter> parameters() {
  return {detail::parameter_list<Types...>.begin(), detail::parameter_list<Types...>.end()};
}

/// The values of those parameters for one execution, as in `{0.5F, table}`. Their types must be the planned ones.
class Arguments {
 public:
  template <class... Types>
  Arguments(Types... values) : parameters_(detail::parameter_list<Types...>) {
    [[maybe_unused]] const Parameter* next = parameters_.data();
    (new (&bytes_.at(next++->offset)) Types(values), ...);
    if constexpr (sizeof...(Types) > 0) {
      static_assert(detail::parameter_list<Types...>.back().offset < int{detail::argument_bytes},
                    "arguments take at most 64 bytes: pass a pointer to the rest");
    }
  }

  /// For types that are known only at run time. `parameters` must outlive the result.
  static Arguments from_bytes(Span<const Parameter> parameters,
                              const std::array<std::byte, detail::argument_bytes>& bytes) {
    Arguments arguments;
    arguments.parameters_ = parameters;
    arguments.bytes_ = bytes;
    return arguments;
  }

  Span<const Parameter> parameters() const { return parameters_; }
  Span<const std::byte> bytes() const { return bytes_; }

 private:
  Span<const Parameter> parameters_;
  alignas(std::complex<double>) std::array<std::byte, detail::argument_bytes> bytes_{};
};

/// What the GPU runs, inlined into the kernels. Set `source` or `linked`.
struct Code {
  /// CUDA C++ that defines one of these, where `T` is float, float2, double or double2 and `Any` is your choice:
  ///
  ///     T load(const Any* input, Element at, parameters...);
  ///     void store(Any* output, Element at, T value, parameters...);
  std::string source = {};
  std::vector<Parameter> parameters = {};
  std::shared_ptr<const LinkedCallback> linked = {};  ///< With no shared memory.
  /// What the input or output holds, as `source` spells it, such as "short". If set, `Any` must agree with it.
  std::string array_type = {};
};

}  // namespace fusefft
