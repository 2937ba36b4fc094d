// Small DFTs in registers, in place, natural order in and out. All are forward: the inverse transform is the forward
// one between two conjugations.
#pragma once

#include "kernels/complex.hpp"
#include "kernels/roots.hpp"

namespace fusefft::kernel {

/// A prime butterfly costs about `radix` operations a point, so beyond this a convolution is cheaper.
inline constexpr int largest_prime_radix = 31;

/// The length of the first of the two DFTs that make up a butterfly, or `radix` itself if it is prime.
/// Coprime factors are preferred, since they need no twiddles between them.
constexpr int first_factor(int radix) {
  int prime = 2;
  while (radix % prime != 0) ++prime;
  int power = prime;
  while (radix % (power * prime) == 0) power *= prime;
  if (power < radix) return power;
  return radix > 4 && prime == 2 ? 4 : prime;
}

template <class Real, int Radix>
FUSEFFT_INLINE void butterfly(Complex<Real> (&x)[Radix]);

/// Bins k and Radix - k share their cosine terms and their sine terms, which quarters the multiplications.
template <class Real, int Radix>
FUSEFFT_INLINE void odd_prime_butterfly(Complex<Real> (&x)[Radix]) {
  constexpr Roots<Real, Radix> roots;
  constexpr int pairs = Radix / 2;
  const Complex<Real> first = x[0];
  Complex<Real> sums[pairs];
  Complex<Real> differences[pairs];
  FUSEFFT_UNROLL
  for (int n = 1; n <= pairs; ++n) {
    sums[n - 1] = x[n] + x[Radix - n];
    differences[n - 1] = quarter_turn(x[Radix - n] - x[n]);
    x[0] = x[0] + sums[n - 1];
  }
  FUSEFFT_UNROLL
  for (int k = 1; k <= pairs; ++k) {
    Complex<Real> even = multiply_add(sums[0], roots.values[k].re, first);
    Complex<Real> odd = differences[0] * roots.values[k].im;
    FUSEFFT_UNROLL
    for (int n = 2; n <= pairs; ++n) {
      even = multiply_add(sums[n - 1], roots.values[n * k % Radix].re, even);
      odd = multiply_add(differences[n - 1], roots.values[n * k % Radix].im, odd);
    }
    x[k] = even + odd;
    x[Radix - k] = even - odd;
  }
}

/// DFTs down the columns of a First x Second matrix and then along its rows: Good-Thomas indexing where the factors
/// are coprime, Cooley-Tukey twiddles where they are not.
template <int First, int Second, class Real>
FUSEFFT_INLINE void composite_butterfly(Complex<Real> (&x)[First * Second]) {
  constexpr int radix = First * Second;
  constexpr bool coprime = Second % first_factor(First) != 0;
  Complex<Real> rows[First][Second];
  FUSEFFT_UNROLL
  for (int column = 0; column < Second; ++column) {
    Complex<Real> values[First];
    FUSEFFT_UNROLL
    for (int row = 0; row < First; ++row) values[row] = x[(row * Second + column * (coprime ? First : 1)) % radix];
    butterfly(values);
    if constexpr (!coprime) {
      constexpr Roots<Real, radix> roots;
      FUSEFFT_UNROLL
      for (int row = 1; row < First; ++row) values[row] = roots.rotate(values[row], row * column);
    }
    FUSEFFT_UNROLL
    for (int row = 0; row < First; ++row) rows[row][column] = values[row];
  }
  FUSEFFT_UNROLL
  for (int row = 0; row < First; ++row) butterfly(rows[row]);
  FUSEFFT_UNROLL
  for (int k = 0; k < radix; ++k) x[k] = rows[k % First][coprime ? k % Second : k / First];
}

template <class Real, int Radix>
FUSEFFT_INLINE void butterfly(Complex<Real> (&x)[Radix]) {
  if constexpr (Radix == 2) {
    const Complex<Real> sum = x[0] + x[1];
    x[1] = x[0] - x[1];
    x[0] = sum;
  } else if constexpr (Radix > 2) {
    constexpr int first = first_factor(Radix);
    if constexpr (first == Radix) {
      odd_prime_butterfly(x);
    } else {
      composite_butterfly<first, Radix / first>(x);
    }
  }
}

/// Of the first `Radix` values of a longer array.
template <int Radix, class Real>
FUSEFFT_INLINE void leading_butterfly(Complex<Real>* x) {
  Complex<Real> values[Radix];
  FUSEFFT_UNROLL
  for (int n = 0; n < Radix; ++n) values[n] = x[n];
  butterfly(values);
  FUSEFFT_UNROLL
  for (int k = 0; k < Radix; ++k) x[k] = values[k];
}

}  // namespace fusefft::kernel
