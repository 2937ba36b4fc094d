// The `Memory` of staging.hpp, for one end of a pass.
#pragma once

#include "kernels/arguments.hpp"
#include "kernels/intrinsics.hpp"
#include "kernels/pointer.hpp"
#include "kernels/staging.hpp"

namespace fusefft::kernel {

template <class Type>
FUSEFFT_INLINE Type code_argument(const StageArguments& arguments, int offset) {
  return *reinterpret_cast<const Type*>(arguments.code + offset);
}

/// `Side` has the constant `stages`, and the user's code if they call for it.
template <class Side, class RealType, bool LastUse>
class StagedMemory {
 public:
  using Real = RealType;
  static constexpr Stages stages = Side::stages;

  FUSEFFT_INLINE StagedMemory(const Array& array, const StageArguments& arguments)
      : array_(array), arguments_(arguments) {}

  FUSEFFT_INLINE StagedValue<StagedMemory> at(Index offset, const Move& move) const {
    return {*this, arguments_, offset, move};
  }

  static FUSEFFT_INLINE Fold fold() {
    constexpr Fold fold = stages.fold;
    return fold;
  }

  static FUSEFFT_INLINE Dimension main() {
    constexpr Dimension main = stages.main;
    return main;
  }

  template <class Visitor>
  static FUSEFFT_INLINE void for_each_other(const Visitor& visit) {
    for_each_constant<stages.other_count>([&](auto index) {
      constexpr Dimension other = stages.others[index.value];
      visit(other);
    });
  }

  FUSEFFT_INLINE void* data() const { return array_.address; }
  static FUSEFFT_INLINE Index opaque(Index offset) { return kernel::opaque(offset); }
  static FUSEFFT_INLINE auto read_table(const auto* entry) { return kernel::read_table(entry); }

  template <class Type>
  static FUSEFFT_INLINE Type read(const Type* array, Index offset, bool exists) {
    // A fold along a row comes back for the rest of each sector.
    constexpr bool last_use =
        LastUse && sizeof(Type) >= sizeof(float) && (stages.fold.kind == Fold::Kind::none || stages.main.stride != 1);
    return exists ? read_global<last_use, false>(array + offset) : Type{};
  }

  template <class Type>
  static FUSEFFT_INLINE Type read_factor(const Type* array, Index offset, bool exists) {
    return exists ? array[offset] : Type{};
  }

  template <class Type>
  static FUSEFFT_INLINE void write(Type* address, Type value) {
    constexpr bool last_use = LastUse && sizeof(Type) >= sizeof(float) && !stages.sums;
    write_global<last_use>(address, value);
  }

  FUSEFFT_INLINE Complex<Real> call_load(const Element& element) const {
    if constexpr (!requires { Side::load(array_, element, arguments_); }) {
      return {};
    } else if constexpr (stages.is_real) {
      return {Side::load(array_, element, arguments_), 0};
    } else {
      return bit_cast<Complex<Real>>(Side::load(array_, element, arguments_));
    }
  }

  FUSEFFT_INLINE void call_store(const Element& element, Complex<Real> value) const {
    if constexpr (requires { Side::store(array_, element, value, arguments_); }) {
      Side::store(array_, element, value, arguments_);
    }
  }

 private:
  const Array& array_;
  const StageArguments& arguments_;
};

template <class Pass, class Real>
FUSEFFT_INLINE auto staged_input(const Arguments<Real>& arguments) {
  return StagedMemory<typename Pass::Input, Real, Pass::shape.input.last_use>(
      arguments.input, static_cast<const StagedArguments<Real>&>(arguments).input_stages);
}

template <class Pass, class Real>
FUSEFFT_INLINE auto staged_output(const Arguments<Real>& arguments) {
  return StagedMemory<typename Pass::Output, Real, Pass::shape.output.last_use>(
      arguments.output, static_cast<const StagedArguments<Real>&>(arguments).output_stages);
}

}  // namespace fusefft::kernel
