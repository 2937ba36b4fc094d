// The run-time description of a launch: whatever can change without costing a new kernel.
#pragma once

#include "kernels/complex.hpp"
#include "kernels/shape.hpp"
#include "kernels/stages.hpp"

namespace fusefft::kernel {

inline constexpr int most_line_axes = 6;
inline constexpr int callback_alignment = 16;  ///< Of a callback's shared memory.

/// An axis of the data that a pass does not transform.
struct LineAxis {
  Index length = 1;
  Index input_stride = 0;
  Index output_stride = 0;
  Index position_stride = 0;  ///< Not 0 if it is a factor of the long axis that the pass transforms part of.
  Index filter_stride = 0;    ///< In rows of a filter, each for one line.
};

/// Division by a constant d of at least 2, for dividends below 2^63 (Granlund and Montgomery, 1994).
struct Divisor {
  unsigned long multiplier = 0;  ///< 2^(64 + shift) / d, rounded up.
  int shift = 0;                 ///< log2(d), rounded up, less 1.
};

/// What a pass reads or writes. A part of the batch keeps the address of the whole, which is what callbacks expect.
struct Array {
  void* address = nullptr;
  Index start = 0;  ///< The offset of the first line.
  Index strides[most_tile_axes] = {};
  void* callback_info = nullptr;
  int callback_shared = -1;  ///< Where the callback's shared memory starts, if it has any.
};

template <class Real>
struct Arguments {
  Array input = {};
  Array output = {};

  Real input_sign = 1;                 ///< On imaginary parts: -1 conjugates.
  Complex<Real> output_factors{1, 1};  ///< On the real and on the imaginary part.

  Index length = 0;                ///< The true length of the whole of axis 0.
  Index position_stride = 0;       ///< What one step along the tile's axis 0 is along the long axis.
  Index half_spectrum_stride = 0;  ///< Of the long axis, where it is one.
  Real twiddle_angle = 0;          ///< Of root 1 between two passes, in half turns.

  const Complex<Real>* twiddles = nullptr;  ///< For each digit and each bit of its radix, a row of powers.
  const Complex<Real>* chirp = nullptr;
  const Complex<Real>* filter = nullptr;
  const int* slots = nullptr;  ///< Of each of Rader's points.

  Index prefetch_lines = 0;     ///< How far ahead the tile is whose input a block asks the L2 cache for.
  unsigned prefetch_bytes = 0;  ///< A multiple of 16, or 0 for no prefetch.

  Index line_count = 0;
  LineAxis line_axes[most_line_axes] = {};  ///< Fastest first.
  Divisor line_divisors[most_line_axes] = {};
};

/// What every pass of a launch has if one of them is staged. Other launches are spared the bytes.
template <class Real>
struct StagedArguments : Arguments<Real> {
  Index terms = 1;  ///< Of a sum, that each block works through.
  Index term_stride = 0;
  StageArguments input_stages = {};
  StageArguments output_stages = {};
};

/// Where a line is in global memory and in its tables.
struct Line {
  Index input_offset = 0;
  Index output_offset = 0;
  Index position = 0;  ///< Of its first point along the long axis.
  Index filter_row = 0;
};

/// The tile that a block of a chain has drawn.
struct Assignment {
  Index first_line = 0;
  Index ring_shift = 0;       ///< From where its slab would be if all had room, to where it is.
  unsigned* tally = nullptr;  ///< To add 1 to when it is done, if any block will ask.
  int lines = 0;
  int pass = 0;
};

/// A kernel's argument. One for more passes starts with the same bytes.
template <class OfPass, int Passes>
struct LaunchArguments {
  unsigned* counters = nullptr;  ///< Zero at the start: the next ticket, then the finished tiles by slab and pass.
  OfPass passes[Passes] = {};
};

}  // namespace fusefft::kernel
