// Everything that only a GPU has. The emulator in the tests replaces this one file.
#pragma once

#include "kernels/portable.hpp"

#define FUSEFFT_KERNEL(threads, resident_blocks) extern "C" __global__ __launch_bounds__(threads, resident_blocks) void
#define FUSEFFT_BY_VALUE(Type) const __grid_constant__ Type  // so that references to an argument do not copy it

// NOLINTBEGIN(bugprone-branch-clone,bugprone-dynamic-static-initializers): it sees neither assembly nor __shared__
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

FUSEFFT_INLINE Index opaque(Index value) {
  asm("" : "+l"(value));
  return value;
}

/// In global memory.
template <class Element>
FUSEFFT_INLINE Element* opaque(Element* pointer) {
  return static_cast<Element*>(__cvta_global_to_generic(opaque(static_cast<Index>(__cvta_generic_to_global(pointer)))));
}

FUSEFFT_INLINE unsigned block_index() { return blockIdx.x; }
FUSEFFT_INLINE void synchronize_block() { __syncthreads(); }

FUSEFFT_INLINE void* shared_memory() {
  extern __shared__ __align__(16) unsigned char bytes[];
  return bytes;
}

/// The same place in shared memory. The compiler would otherwise work it out again in every branch that uses it.
template <class Value>
FUSEFFT_INLINE Value* opaque_slots(Value* slots) {
  unsigned address = __cvta_generic_to_shared(slots);
  asm("" : "+r"(address));
  return static_cast<Value*>(__cvta_shared_to_generic(address));
}

/// One for all threads of a block, beside `shared_memory`.
template <class Type>
FUSEFFT_INLINE Type& block_variable() {
  __shared__ __align__(16) unsigned char bytes[sizeof(Type)];
  return *reinterpret_cast<Type*>(bytes);
}

/// Tables never change while a kernel runs, so these reads may move ahead of any write.
template <class Number>
FUSEFFT_INLINE Number read_table(const Number* entry) {
  return __ldg(entry);
}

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

// An instruction on the 1, 2 or 4 `words` of a value. Operand 4 is `address`.
#define FUSEFFT_BY_SIZE(statement, instruction)           \
  if constexpr (sizeof(Value) == 4) {                     \
    statement(instruction ".b32", "%0");                  \
  } else if constexpr (sizeof(Value) == 8) {              \
    statement(instruction ".v2.b32", "{%0, %1}");         \
  } else {                                                \
    statement(instruction ".v4.b32", "{%0, %1, %2, %3}"); \
  }
#define FUSEFFT_READ(instruction, registers)                                    \
  asm volatile(instruction " " registers ", [%4];"                              \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) \
               : "l"(address))
#define FUSEFFT_WRITE(instruction, registers)                                                                    \
  asm volatile(instruction " [%4], " registers ";" ::"r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]), \
               "l"(address))

/// @tparam LastUse     Makes it the first to leave the L2 cache.
/// @tparam Neighbours  Also brings the 256 bytes around it into that cache, so that DRAM serves them in one burst.
template <bool LastUse, bool Neighbours, class Value>
FUSEFFT_INLINE Value read_global(const Value* address) {
#if __CUDA_ARCH__ >= 800
  if constexpr (LastUse || Neighbours) {
    unsigned words[4];
    if constexpr (!LastUse) {
      FUSEFFT_BY_SIZE(FUSEFFT_READ, "ld.global.L2::256B")
    } else if constexpr (!Neighbours) {
      FUSEFFT_BY_SIZE(FUSEFFT_READ, "ld.global.cs")
    } else {
      FUSEFFT_BY_SIZE(FUSEFFT_READ, "ld.global.cs.L2::256B")
    }
    Value value;
    memcpy(&value, words, sizeof(Value));
    return value;
  }
#endif
  return *address;
}

template <bool LastUse, class Value>
FUSEFFT_INLINE void write_global(Value* address, Value value) {
  if constexpr (LastUse) {
    unsigned words[4] = {};
    memcpy(words, &value, sizeof(Value));
    FUSEFFT_BY_SIZE(FUSEFFT_WRITE, "st.global.cs")
  } else {
    *address = value;
  }
}

FUSEFFT_INLINE unsigned multiply_high(unsigned a, unsigned b) { return __umulhi(a, b); }
FUSEFFT_INLINE unsigned long multiply_high(unsigned long a, unsigned long b) { return __umul64hi(a, b); }

/// Starts moving an aligned range of global memory into the L2 cache. Does nothing before sm_90.
FUSEFFT_INLINE void prefetch(const char* address, unsigned bytes) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes));
#endif
}

FUSEFFT_INLINE unsigned draw_ticket(unsigned* counter) { return atomicAdd(counter, 1); }

/// Adds 1. Whoever then sees that with `wait_for_count` is ordered after all that this block did before its last
/// barrier.
FUSEFFT_INLINE void count_as_done(unsigned* counter) {
  asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(counter) : "memory");
}

FUSEFFT_INLINE void wait_for_count(const unsigned* counter, unsigned count) {
  unsigned seen = 0;
  for (unsigned tries = 0;; ++tries) {
    // After minutes, another launch must have cleared the counters, in a work area that the two should not have shared.
    if (tries == 1U << 29) __trap();
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
    if (seen >= count) return;
  }
}

#if __CUDA_ARCH__ >= 900
/// Once they have waited, other blocks may overwrite what this thread has read of its own shared memory. Without the
/// fence they can overtake a read that is still queued. A release of everything would also wait for global memory.
FUSEFFT_INLINE void arrive_after_reading() {
  asm volatile("fence.release.sync_restrict::shared::cta.cluster; barrier.cluster.arrive.relaxed;" ::: "memory");
}

FUSEFFT_INLINE void arrive_after_writing() { asm volatile("barrier.cluster.arrive.release;" ::: "memory"); }
FUSEFFT_INLINE void wait_for_cluster() { asm volatile("barrier.cluster.wait.acquire;" ::: "memory"); }

/// Writes to the shared memory of a block of this cluster, at the place that `slot` is in our own.
template <class Value>
FUSEFFT_INLINE void write_to_block(unsigned rank, Value* slot, Value value) {
  unsigned address = __cvta_generic_to_shared(slot);
  asm volatile("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
  if constexpr (sizeof(Value) == 8) {
    asm volatile("st.shared::cluster.v2.f32 [%0], {%1, %2};" ::"r"(address), "f"(value.re), "f"(value.im));
  } else {
    asm volatile("st.shared::cluster.v2.f64 [%0], {%1, %2};" ::"r"(address), "d"(value.re), "d"(value.im));
  }
}
#else
// Older GPUs run clusters of one block alone, which call none of these.
void arrive_after_reading();
void arrive_after_writing();
void wait_for_cluster();
void write_to_block(...);
#endif

/// From sm_90, a kernel may start while the one before it on the stream is finishing. It then waits here, before it
/// touches any data, and lets its own successor start likewise.
FUSEFFT_INLINE void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

}  // namespace fusefft::kernel
// NOLINTEND(bugprone-branch-clone,bugprone-dynamic-static-initializers)
