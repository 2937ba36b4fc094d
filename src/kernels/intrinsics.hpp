// Everything that only a GPU has. The emulator in the tests replaces this one file.
#pragma once

#include "kernels/portable.hpp"

#define FUSEFFT_KERNEL(threads, resident_blocks) extern "C" __global__ __launch_bounds__(threads, resident_blocks) void
#define FUSEFFT_BY_VALUE(Type) const __grid_constant__ Type  // so that references to an argument do not copy it

namespace fusefft::kernel {

FUSEFFT_INLINE unsigned thread_index() { return threadIdx.x; }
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

template <int Mode, class T>
FUSEFFT_INLINE T load_data(const T* p) {
  if constexpr (Mode == 0) return *p;
  union { T t; float f; float2 g; double2 d; } u;
  if constexpr (Mode == 1) { if constexpr (sizeof(T) == 4) u.f = __ldcs((const float*)p); else if constexpr (sizeof(T) == 8) u.g = __ldcs((const float2*)p); else u.d = __ldcs((const double2*)p); }
#define LOAD(M, H) if constexpr (Mode == M) { if constexpr (sizeof(T) == 4) asm volatile("ld.global" H ".f32 %0, [%1];" : "=f"(u.f) : "l"(p)); else if constexpr (sizeof(T) == 8) asm volatile("ld.global" H ".v2.f32 {%0,%1}, [%2];" : "=f"(u.g.x), "=f"(u.g.y) : "l"(p)); else asm volatile("ld.global" H ".v2.f64 {%0,%1}, [%2];" : "=d"(u.d.x), "=d"(u.d.y) : "l"(p)); }
  LOAD(2, ".L2::128B") LOAD(3, ".L2::256B")
  return u.t;
}
template <int Mode, class T>
FUSEFFT_INLINE void store_data(T* p, T v) {
  union { T t; float f; float2 g; double2 d; } u; u.t = v;
  if constexpr (Mode != 1) *p = v; else if constexpr (sizeof(T) == 4) __stcs((float*)p, u.f); else if constexpr (sizeof(T) == 8) __stcs((float2*)p, u.g); else __stcs((double2*)p, u.d);
}

FUSEFFT_INLINE unsigned long multiply_high(unsigned long a, unsigned long b) { return __umul64hi(a, b); }

/// Starts moving an aligned range of global memory into the L2 cache. Needs sm_90.
FUSEFFT_INLINE void prefetch(const char* address, unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes));
#endif
}

FUSEFFT_INLINE void prefetch_sector(const char* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

/// From sm_90, a kernel may start while the one before it on the stream is finishing. It then waits here, before it
/// touches any data, and lets its own successor start likewise.
FUSEFFT_INLINE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

}  // namespace fusefft::kernel
