// The maths library's own would tie the bits of a result to the version of the compiler.
#pragma once

#include "kernels/complex.hpp"

namespace fusefft::kernel {

/// Highest power first.
template <class Real, class... Later>
FUSEFFT_INLINE Real polynomial(Real x, Real sum, Later... later) {
  ((sum = multiply_add(sum, x, later)), ...);
  return sum;
}

// NOLINTBEGIN(modernize-use-std-numbers): kernels have no standard header
// exp(i pi x) for |x| up to 1/4, by Chebyshev interpolation in x^2. The sine has pi in two parts.
FUSEFFT_INLINE Complex<float> near_one(float x) {
  const float square = x * x;
  const float rest = x * polynomial(square, -0x1.2ee7bcp-1F, 0x1.4665e8p+1F, -0x1.4abbccp+2F, -0x1.777a5cp-24F);
  return {polynomial(square, 0x1.db6492p-3F, -0x1.55cb98p+0F, 0x1.03c1eap+2F, -0x1.3bd3ccp+2F, 1.0F),
          multiply_add(x, 0x1.921fb6p+1F, rest)};
}

FUSEFFT_INLINE Complex<double> near_one(double x) {
  const double square = x * x;
  const double rest =
      x * polynomial(square, 0x1.e4a9d9166f052p-12, -0x1.e3027dea82bd7p-8, 0x1.50783208843ebp-4, -0x1.32d2cce500387p-1,
                     0x1.466bc6775a476p+1, -0x1.4abbce625be52p+2, 0x1.1a62633145c07p-53);
  return {polynomial(square, -0x1.b2f3eb054afcdp-14, 0x1.f9ce245cada0bp-10, -0x1.a6d1eef479be1p-6, 0x1.e1f5068688d5bp-3,
                     -0x1.55d3c7e3cb241p+0, 0x1.03c1f081b5ac0p+2, -0x1.3bd3cc9be45dep+2, 1.0),
          multiply_add(x, 0x1.921fb54442d18p+1, rest)};
}

// NOLINTEND(modernize-use-std-numbers)

FUSEFFT_INLINE unsigned low_bits(float number) { return bit_cast<unsigned>(number); }
FUSEFFT_INLINE unsigned low_bits(double number) { return static_cast<unsigned>(bit_cast<unsigned long>(number)); }

/// exp(i pi half_turns), for up to a million turns.
template <class Real>
FUSEFFT_INLINE Complex<Real> unit_root(Real half_turns) {
  // Adding this rounds to a whole number, and leaves it in the lowest bits.
  constexpr auto rounder = static_cast<Real>(sizeof(Real) == sizeof(float) ? 0x1.8p23 : 0x1.8p52);
  const Real quarters = multiply_add(half_turns, Real{2}, rounder);
  Complex<Real> root = near_one(multiply_add(quarters - rounder, Real{-0.5}, half_turns));
  if (low_bits(quarters) % 2 == 1) root = -quarter_turn(root);
  return low_bits(quarters) % 4 < 2 ? root : -root;
}

}  // namespace fusefft::kernel
