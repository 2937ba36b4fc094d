// The 16-bit formats, and the few functions of the maths library that stages need.
#pragma once

#include "kernels/complex.hpp"

namespace fusefft::kernel {

enum class Float16 : unsigned short {};
enum class Bfloat16 : unsigned short {};

#ifdef __CUDACC_RTC__
FUSEFFT_INLINE float widen(Float16 number) {
  float value = 0;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(static_cast<unsigned short>(number)));
  return value;
}

FUSEFFT_INLINE void narrow(float value, Float16& number) {
  unsigned short bits = 0;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  number = Float16{bits};
}

FUSEFFT_INLINE auto magnitude(auto value) { return hypot(value.re, value.im); }
FUSEFFT_INLINE auto decimal_logarithm(auto value) { return log10(value); }
#else
inline float widen(Float16 number) { return static_cast<float>(bit_cast<_Float16>(number)); }
inline void narrow(float value, Float16& number) { number = bit_cast<Float16>(static_cast<_Float16>(value)); }

inline float magnitude(Complex<float> value) { return __builtin_hypotf(value.re, value.im); }
inline double magnitude(Complex<double> value) { return __builtin_hypot(value.re, value.im); }
inline float decimal_logarithm(float value) { return __builtin_log10f(value); }
inline double decimal_logarithm(double value) { return __builtin_log10(value); }
#endif

FUSEFFT_INLINE float widen(Bfloat16 number) { return bit_cast<float>(static_cast<unsigned>(number) << 16); }

template <class Number>
FUSEFFT_INLINE Number widen(Number number) {
  return number;
}

FUSEFFT_INLINE void narrow(float value, Bfloat16& number) {
  const auto bits = bit_cast<unsigned>(value);
  const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
  number = static_cast<Bfloat16>(is_nan ? 0x7fffU : (bits + 0x7fffU + (bits >> 16 & 1U)) >> 16);
}

/// Towards whichever neighbour is odd, after which a second rounding to fewer bits gives what a single one would.
FUSEFFT_INLINE float round_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  auto bits = bit_cast<unsigned>(nearest);
  if (bits % 2 == 0 && nearest < value) bits += value > 0 ? 1 : -1;
  if (bits % 2 == 0 && nearest > value) bits += value > 0 ? -1 : 1;
  return bit_cast<float>(bits);
}

/// To nearest, ties to even.
template <class Number, class Real>
FUSEFFT_INLINE Number round_to(Real value) {
  if constexpr (sizeof(Number) == sizeof(Real)) {
    return value;
  } else {
    Number number{};
    narrow(sizeof(Real) == sizeof(float) ? static_cast<float>(value) : round_to_odd(value), number);
    return number;
  }
}

}  // namespace fusefft::kernel
