// Stands in for src/kernels/intrinsics.hpp when the host compiler builds a kernel.
#pragma once

#include "emulator/thread.hpp"
#include "kernels/portable.hpp"

// NOLINTNEXTLINE(misc-definitions-in-headers): a kernel is one translation unit, and the emulator looks this up in it
extern "C" fusefft::emulator::Thread* (*current_thread)();
fusefft::emulator::Thread* (*current_thread)() = nullptr;  // NOLINT(misc-definitions-in-headers)

#define FUSEFFT_KERNEL(threads, resident_blocks) extern "C" void
#define FUSEFFT_BY_VALUE(Type) const Type&

namespace fusefft::kernel {

template <unsigned Threads>
unsigned thread_index() {
  return current_thread()->index;
}

template <unsigned Bound>
unsigned opaque(unsigned value) {
  return value;
}

auto opaque(auto value) { return value; }

inline unsigned block_index() { return current_thread()->block; }
inline void synchronize_block() { current_thread()->synchronize_block(); }
inline void* shared_memory() { return current_thread()->shared_memory; }

template <class Value>
Value* opaque_slots(Value* slots) {
  return slots;
}

template <class Type>
Type& block_variable() {
  static_assert(sizeof(Type) <= emulator::block_variable_bytes);
  return *static_cast<Type*>(current_thread()->block_variable);
}

template <class Entry>
Entry read_table(const Entry* entry) {
  return *entry;
}

template <bool LastUse, bool Neighbours, class Value>
Value read_global(const Value* address) {
  return *address;
}

template <bool LastUse, class Value>
void write_global(Value* address, Value value) {
  *address = value;
}

inline unsigned multiply_high(unsigned a, unsigned b) { return static_cast<unsigned>(1UL * a * b >> 32); }
inline unsigned long multiply_high(unsigned long a, unsigned long b) {
  return static_cast<unsigned long>(static_cast<__uint128_t>(a) * b >> 64);
}

/// Reads both ends, so that AddressSanitizer checks the range.
inline void prefetch(const char* address, unsigned bytes) {
  const volatile char* range = address;
  static_cast<void>(range[0] + range[bytes - 1]);
}

inline unsigned draw_ticket(unsigned* counter) { return (*counter)++; }
inline void count_as_done(unsigned* counter) { ++*counter; }
inline void wait_for_count(const unsigned* counter, unsigned count) {
  current_thread()->wait_for_count(counter, count);
}

inline void arrive_after_reading() { current_thread()->arrive_at_cluster(); }
inline void arrive_after_writing() { current_thread()->arrive_at_cluster(); }
inline void wait_for_cluster() { current_thread()->wait_for_cluster(); }

template <class Value>
void write_to_block(unsigned rank, Value* slot, Value value) {
  static_cast<Value*>(current_thread()->shared_memory_of(rank))[slot - static_cast<Value*>(shared_memory())] = value;
}

inline void wait_for_previous_kernel() {}

}  // namespace fusefft::kernel
