// One element, real or complex, between memory and a register.
#pragma once

#include "kernels/arguments.hpp"
#include "kernels/intrinsics.hpp"
#include "kernels/lines.hpp"
#include "kernels/numbers.hpp"

namespace fusefft::kernel {

template <Medium Of>
struct Narrow {
  using Number = Float16;
};

template <>
struct Narrow<Medium::bfloat16> {
  using Number = Bfloat16;
};

FUSEFFT_INLINE void* shared_memory_of_callback(const Array& array) {
  return array.callback_shared < 0 ? nullptr : static_cast<char*>(shared_memory()) + array.callback_shared;
}

template <class Pass, class Value>
FUSEFFT_INLINE Value read_element(const Array& array, Index offset) {
  constexpr Medium medium = Pass::shape.input.medium;
  constexpr bool last_use = Pass::shape.input.last_use;
  using Number = typename Narrow<medium>::Number;
  if constexpr (Pass::shape.is_inbox(Pass::shape.input)) {
    return static_cast<const Value*>(shared_memory())[static_cast<int>(offset)];
  } else if constexpr (medium == Medium::callback) {
    return bit_cast<Value>(Pass::load(array.address, offset, array.callback_info, shared_memory_of_callback(array)));
  } else if constexpr (is_narrow(medium) && sizeof(Value) == sizeof(float)) {
    return widen(static_cast<const Number*>(array.address)[offset]);
  } else if constexpr (is_narrow(medium)) {
    const unsigned pair = read_global<last_use, false>(static_cast<const unsigned*>(array.address) + offset);
    return {widen(static_cast<Number>(pair)), widen(static_cast<Number>(pair >> 16))};
  } else {
    constexpr bool neighbours = medium == Medium::shared_sectors;
    return read_global<last_use, neighbours>(static_cast<const Value*>(array.address) + offset);
  }
}

template <class Pass, class Value>
FUSEFFT_INLINE void write_element(const Array& array, Index offset, Value value) {
  constexpr Medium medium = Pass::shape.output.medium;
  constexpr bool last_use = Pass::shape.output.last_use;
  using Number = typename Narrow<medium>::Number;
  if constexpr (medium == Medium::callback) {
    Pass::store(array.address, offset, value, array.callback_info, shared_memory_of_callback(array));
  } else if constexpr (is_narrow(medium) && sizeof(Value) == sizeof(float)) {
    static_cast<Number*>(array.address)[offset] = round_to<Number>(value);
  } else if constexpr (is_narrow(medium)) {
    write_global<last_use>(static_cast<Complex<Number>*>(array.address) + offset,
                           {round_to<Number>(value.re), round_to<Number>(value.im)});
  } else {
    write_global<last_use>(static_cast<Value*>(array.address) + offset, value);
  }
}

/// Puts a bin of one of the tile's lines into the inbox of the block that will transform across the lines.
template <class Pass, class Value>
FUSEFFT_INLINE void send(unsigned bin, unsigned line, Value value) {
  constexpr Cluster cluster = Pass::shape.cluster;
  Value* slots =
      static_cast<Value*>(shared_memory()) + line_in_entry<Pass>(line) * cluster.point_pitch + line % cluster.width;
  constexpr int pitch = cluster.width * cluster.line_pitch;
  if constexpr (cluster.blocks == 1) {
    slots[bin * pitch] = value;
  } else {
    constexpr unsigned lines = cluster.inbox_lines;
    // Left to itself, the compiler divides such small numbers in 16 bits, which takes twice the instructions.
    const unsigned rank = (lines & (lines - 1)) == 0 ? bin / lines : multiply_high(bin, ~0U / lines + 1);
    write_to_block(rank, slots + (bin - rank * lines) * pitch, value);
  }
}

}  // namespace fusefft::kernel
