// Stands in for src/kernels/intrinsics.hpp when the host compiler builds a kernel.
#pragma once

#include "emulator/block.hpp"
#include "kernels/portable.hpp"

// NOLINTNEXTLINE(misc-definitions-in-headers): a kernel is one translation unit, and the emulator looks this up in it
extern "C" fusefft::emulator::Block* (*current_block)();
fusefft::emulator::Block* (*current_block)() = nullptr;  // NOLINT(misc-definitions-in-headers)

#define FUSEFFT_KERNEL(threads, resident_blocks) extern "C" void
#define FUSEFFT_BY_VALUE(Type) const Type&

namespace fusefft::kernel {

template <unsigned Threads>
unsigned thread_index() {
  return current_block()->thread;
}

template <unsigned Bound>
unsigned opaque(unsigned value) {
  return value;
}

inline unsigned block_index() { return current_block()->index; }
inline void synchronize_block() { current_block()->synchronize(); }
inline void* shared_memory() { return current_block()->shared_memory; }

template <class Entry>
Entry read_table(const Entry* entry) {
  return *entry;
}

template <class Value>
Value read_with_neighbours(const Value* address) {
  return *address;
}

inline float from_float16(unsigned short bits) { return static_cast<float>(bit_cast<_Float16>(bits)); }
inline unsigned short to_float16(float value) { return bit_cast<unsigned short>(static_cast<_Float16>(value)); }

inline unsigned long multiply_high(unsigned long a, unsigned long b) {
  return static_cast<unsigned long>(static_cast<__uint128_t>(a) * b >> 64);
}

/// Reads both ends, so that AddressSanitizer checks the range.
inline void prefetch(const char* address, unsigned bytes) {
  const volatile char* range = address;
  static_cast<void>(range[0] + range[bytes - 1]);
}

inline void wait_for_previous_kernel() {}

}  // namespace fusefft::kernel
