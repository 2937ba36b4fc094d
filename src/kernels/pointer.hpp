// Hands an array to the user's code, as any pointer that agrees with what it holds.
#pragma once

#include "kernels/portable.hpp"

#ifndef __CUDACC_RTC__
struct float2;
struct double2;
#endif

namespace fusefft::kernel {

template <class Type, class Other>
constexpr bool is_same = false;
template <class Type>
constexpr bool is_same<Type, Type> = true;

/// Apart from const and volatile.
template <class Type, class... Others>
constexpr bool is_among = (is_same<const volatile Type, const volatile Others> || ...);

template <class Type>
constexpr bool is_integer = is_among<Type, bool, char, signed char, unsigned char, short, unsigned short, int, unsigned,
                                     long, unsigned long, long long, unsigned long long>;
template <class Type>
constexpr bool is_number = is_integer<Type> || is_among<Type, float, double, ::float2, ::double2>;

/// Whether a `View` reads the numbers that were stored as `Held`, or their real and imaginary parts.
template <class View, class Held>
constexpr bool reads =
    is_among<View, Held> || (is_among<View, char> && is_among<Held, signed char>) ||
    (is_among<View, unsigned char> && is_among<Held, bool>) || (is_among<View, long long> && is_among<Held, long>) ||
    (is_among<View, unsigned long long> && is_among<Held, unsigned long>) ||
    (is_among<View, float> && is_among<Held, ::float2>) || (is_among<View, double> && is_among<Held, ::double2>);

/// Initialises a struct only if its first member reads `Held`.
template <class Held>
struct FirstMember {
  template <class View>
    requires reads<View, Held>
  operator View() const;
};

template <class View, class Held>
constexpr bool agrees() {
  if constexpr (is_among<Held, void> || is_among<View, void, char>) {  // NOLINT(bugprone-branch-clone)
    return true;
  } else if constexpr (is_number<View>) {
    return reads<View, Held>;
  } else if constexpr (is_among<Held, unsigned char> || !requires { sizeof(View); }) {
    return true;  // a struct in a buffer of bytes, or an opaque one
  } else if constexpr (is_integer<Held> && sizeof(View) == sizeof(Held)) {
    return true;  // fields that are packed into an integer
  } else if constexpr (__is_aggregate(View)) {
    return requires { View{FirstMember<Held>{}}; };
  } else {
    return sizeof(View) % sizeof(Held) == 0;  // a class hides its members
  }
}

/// `Held` is void if it is not known.
template <class Held>
struct PointerTo {
  void* address;

  template <class View>
  FUSEFFT_INLINE operator View*() const {
    // The Python package knows this error by its words.
    static_assert(agrees<View, Held>(), "a pointer's type disagrees with its array");
    return static_cast<View*>(address);
  }
};

}  // namespace fusefft::kernel
