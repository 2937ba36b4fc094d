#pragma once

#include "kernels/complex.hpp"

namespace fusefft::kernel {

inline constexpr int chirp_threads = 256;

/// The filter has a tap for each lag k - n. Those from 1 - inputs to -1 wrap around, and equal the positive ones.
constexpr Index lag_of_tap(Index tap, Index padded, Index inputs) { return tap > padded - inputs ? padded - tap : tap; }

/// A value with twice the digits of a double.
struct LongRoot {
  Complex<double> high;
  Complex<double> low;
};

/// A thread writes one entry of a table. cpu/convolution_tables.hpp defines the tables.
struct ChirpArguments {
  enum class Table {
    chirp,
    taps,    ///< Of the filter.
    filter,  ///< From the spectrum of those.
  };

  Table table = Table::chirp;
  void* output = nullptr;
  bool writes_floats = false;
  Index entries = 0;

  Index length = 0;
  Index inputs = 0;
  /// Root k of order 2 * length is coarse root `k >> fine_bits`, times 1 plus the fine one for the other bits.
  const LongRoot* coarse_roots = nullptr;
  const Complex<double>* fine_roots = nullptr;
  int fine_bits = 0;

  const Complex<double>* spectrum = nullptr;
  Index rows = 1;
};

}  // namespace fusefft::kernel
