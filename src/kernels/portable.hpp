// What lets one text serve NVRTC and the host compiler. Nothing in this folder includes a standard header, because
// NVRTC would parse it again for every kernel.
#pragma once

#ifdef __CUDACC_RTC__
#define FUSEFFT_INLINE __forceinline__
#define FUSEFFT_INLINE_LAMBDA __attribute__((always_inline))
#define FUSEFFT_COPY_BYTES memcpy
#define FUSEFFT_UNROLL _Pragma("unroll")
#define FUSEFFT_UNROLL_BY_FOUR _Pragma("unroll 4")
#define FUSEFFT_KEEP_LOOP _Pragma("unroll 1")
#else
#define FUSEFFT_INLINE inline
#define FUSEFFT_INLINE_LAMBDA
#define FUSEFFT_COPY_BYTES __builtin_memcpy
#define FUSEFFT_UNROLL_BY_FOUR
#define FUSEFFT_KEEP_LOOP
#ifdef __OPTIMIZE__
#define FUSEFFT_UNROLL _Pragma("GCC unroll 64")
#else
#define FUSEFFT_UNROLL
#endif
#endif

namespace fusefft::kernel {

using Index = long;  // as std::int64_t
static_assert(sizeof(Index) == 8);

/// As std::bit_cast. NVRTC's own built-in fails on arrays.
template <class To, class From>
FUSEFFT_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  FUSEFFT_COPY_BYTES(&to, &from, sizeof(To));
  return to;
}

template <int Value>
struct Constant {
  static constexpr int value = Value;
  constexpr operator int() const { return Value; }
};

/// Calls `body(Constant<i>)` for i from 0 to Count - 1, where the body needs i as a constant expression.
template <int Count, class Body>
FUSEFFT_INLINE void for_each_constant(const Body& body) {
  if constexpr (Count > 0) {
    for_each_constant<Count - 1>(body);
    body(Constant<Count - 1>{});
  }
}

/// An index that is not a constant would move the array from a GPU's registers to memory.
template <class Type, int Size>
FUSEFFT_INLINE void set_entry(Type (&array)[Size], int index, Type value) {
#ifdef __CUDACC_RTC__
  FUSEFFT_UNROLL
  for (int i = 0; i < Size; ++i) array[i] = i == index ? value : array[i];
#else
  array[index] = value;
#endif
}

}  // namespace fusefft::kernel
