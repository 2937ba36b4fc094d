// Everything that only a GPU has. The emulator in the tests replaces this one file.
#pragma once

#include "kernels/portable.hpp"

#define FUSEFFT_KERNEL(threads, resident_blocks) extern "C" __global__ __launch_bounds__(threads, resident_blocks) void
#define FUSEFFT_BY_VALUE(Type) const __grid_constant__ Type  // so that references to an argument do not copy it

namespace fusefft::kernel {

/// Opaque to the compiler, which would otherwise keep one step's addresses and twiddles in registers for a later one.
template <unsigned Threads>
FUSEFFT_INLINE unsigned thread_index() {
  unsigned index = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(index));
  __builtin_assume(index < Threads);
  return index;
}

/// The same value, of which the compiler then knows only the bound.
template <unsigned Bound>
FUSEFFT_INLINE unsigned opaque(unsigned value) {
  if constexpr (Bound > 1) asm volatile("" : "+r"(value));
  __builtin_assume(value < Bound);
  return value;
}

FUSEFFT_INLINE unsigned block_index() { return blockIdx.x; }
FUSEFFT_INLINE void synchronize_block() { __syncthreads(); }

FUSEFFT_INLINE void* shared_memory() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return bytes;
}

/// Tables never change while a kernel runs, so these reads may move ahead of any write.
FUSEFFT_INLINE int read_table(const int* entry) { return __ldg(entry); }

template <template <class> class Pair>
FUSEFFT_INLINE Pair<float> read_table(const Pair<float>* entry) {
  const float2 value = __ldg(reinterpret_cast<const float2*>(entry));
  return {value.x, value.y};
}

template <template <class> class Pair>
FUSEFFT_INLINE Pair<double> read_table(const Pair<double>* entry) {
  const double2 value = __ldg(reinterpret_cast<const double2*>(entry));
  return {value.x, value.y};
}

/// A read that also brings the 256 bytes around it into the L2 cache, so that DRAM serves them in one burst.
template <class Value>
FUSEFFT_INLINE Value read_with_neighbours(const Value* address) {
#if __CUDA_ARCH__ >= 800
  unsigned words[sizeof(Value) / 4];
  if constexpr (sizeof(Value) == 4) {
    asm volatile("ld.global.L2::256B.b32 %0, [%1];" : "=r"(words[0]) : "l"(address));
  } else if constexpr (sizeof(Value) == 8) {
    asm volatile("ld.global.L2::256B.v2.b32 {%0, %1}, [%2];" : "=r"(words[0]), "=r"(words[1]) : "l"(address));
  } else {
    asm volatile("ld.global.L2::256B.v4.b32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "l"(address));
  }
  return bit_cast<Value>(words);
#else
  return *address;
#endif
}

FUSEFFT_INLINE float from_float16(unsigned short bits) {
  float value = 0;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

FUSEFFT_INLINE unsigned short to_float16(float value) {
  unsigned short bits = 0;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}

FUSEFFT_INLINE unsigned long multiply_high(unsigned long a, unsigned long b) { return __umul64hi(a, b); }

/// Starts moving an aligned range of global memory into the L2 cache. Does nothing before sm_90.
FUSEFFT_INLINE void prefetch(const char* address, unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes));
#endif
}

/// From sm_90, a kernel may start while the one before it on the stream is finishing. It then waits here, before it
/// touches any data, and lets its own successor start likewise.
FUSEFFT_INLINE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

}  // namespace fusefft::kernel
