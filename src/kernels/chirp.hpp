// Builds the tables of a long Bluestein convolution, which are as large as its data.
#pragma once

#include "kernels/chirp_arguments.hpp"
#include "kernels/intrinsics.hpp"

namespace fusefft::kernel {

/// The fine root adds little to the coarse one, so only the last addition rounds to speak of.
FUSEFFT_INLINE Complex<double> chirp_at(const ChirpArguments& arguments, Index n) {
  const auto k = static_cast<Index>(static_cast<__uint128_t>(n) * n % (2 * arguments.length));
  const LongRoot coarse = arguments.coarse_roots[k >> arguments.fine_bits];
  const Complex<double> fine = arguments.fine_roots[k & ((Index{1} << arguments.fine_bits) - 1)];
  return coarse.high + (coarse.low + coarse.high * fine);
}

FUSEFFT_INLINE Complex<double> table_entry(const ChirpArguments& arguments, Index entry) {
  const Index count = arguments.entries;
  if (arguments.table == ChirpArguments::Table::filter) {
    const Index columns = count / arguments.rows;
    const Complex<double> bin = arguments.spectrum[entry / columns + entry % columns * arguments.rows];
    return {bin.re / static_cast<double>(count), bin.im / static_cast<double>(count)};
  }
  if (arguments.table == ChirpArguments::Table::chirp) return chirp_at(arguments, entry);
  const Index lag = lag_of_tap(entry, count, arguments.inputs);
  return lag < arguments.length ? conjugate(chirp_at(arguments, lag)) : Complex<double>{};
}

FUSEFFT_INLINE void run_chirp(const ChirpArguments& arguments) {
  const Index entry = Index{block_index()} * chirp_threads + thread_index<chirp_threads>();
  if (entry >= arguments.entries) return;
  const Complex<double> value = table_entry(arguments, entry);
  if (arguments.writes_floats) {
    static_cast<Complex<float>*>(arguments.output)[entry] = {static_cast<float>(value.re),
                                                             static_cast<float>(value.im)};
  } else {
    static_cast<Complex<double>*>(arguments.output)[entry] = value;
  }
}

}  // namespace fusefft::kernel
