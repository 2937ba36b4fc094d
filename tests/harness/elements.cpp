#include "harness/elements.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace fusefft::test {
namespace {

// Both 16-bit formats, from their definitions. Encoding truncates, which will do for random input.
struct Format {
  int fraction_bits;
  int bias;

  explicit Format(Storage storage)
      : fraction_bits(storage == Storage::float16 ? 10 : 7), bias(storage == Storage::float16 ? 15 : 127) {}

  long double decode(std::uint16_t bits) const {
    const int exponent = (bits & 0x7fff) >> fraction_bits;
    const int fraction = bits % (1 << fraction_bits) + (exponent > 0 ? 1 << fraction_bits : 0);
    if (exponent == 2 * bias + 1) return NAN;
    return std::ldexp(bits >> 15 == 0 ? fraction : -fraction, std::max(exponent, 1) - bias - fraction_bits);
  }

  std::uint16_t encode(long double value) const {
    const int exponent = std::max(std::ilogb(value), 1 - bias);
    const auto fraction = static_cast<int>(std::ldexp(std::abs(value), fraction_bits - exponent));
    return static_cast<std::uint16_t>((value < 0 ? 0x8000 : 0) + ((exponent + bias - 1) << fraction_bits) + fraction);
  }
};

template <class Value>
Value load(const unsigned char* address) {
  Value value{};
  std::memcpy(&value, address, sizeof(value));
  return value;
}

void store(unsigned char* address, auto value) { std::memcpy(address, &value, sizeof(value)); }

}  // namespace

Elements::Elements(const Trial& trial, Side side)
    : Elements({}, {}, is_real(trial.kind, side), trial.precision, trial.storage) {
  std::vector<Axis> axes = trial.layout.batch;
  axes.insert(axes.end(), trial.layout.axes.begin(), trial.layout.axes.end());
  if (trial.kind != c2c && !is_real(trial.kind, side)) axes.back().length = axes.back().length / 2 + 1;
  for (const Axis& axis : axes) add_axis(axis.length, stride_of(axis, side));
}

Elements::Elements(const Lengths& shape, const Lengths& strides, bool is_real, Precision precision, Storage format)
    : storage(format) {
  if (storage == Storage::full) real_bytes = precision == f32 ? 4 : 8;
  if (storage == Storage::int8) real_bytes = 1;
  bytes = real_bytes * (is_real ? 1 : 2);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) add_axis(shape[axis], strides[axis]);
}

void Elements::add_axis(std::int64_t length, std::int64_t stride) {
  std::vector<std::int64_t> finer;
  for (const std::int64_t offset : offsets) {
    for (std::int64_t index = 0; index < length; ++index) finer.push_back(offset + index * stride * bytes);
  }
  offsets = std::move(finer);
}

void Elements::write(unsigned char* origin, std::size_t index, Exact value) const {
  for (int byte = 0; byte < bytes; byte += real_bytes) {
    const long double part = byte == 0 ? value.real() : value.imag();
    unsigned char* address = origin + offsets[index] + byte;
    // Values from -1 to 1 span the integers.
    if (storage == Storage::int8) store(address, static_cast<std::int8_t>(std::floor(part * 128)));
    if (storage == Storage::int16) store(address, static_cast<std::int16_t>(std::floor(part * 32768)));
    if (storage == Storage::float16 || storage == Storage::bfloat16) store(address, Format(storage).encode(part));
    if (real_bytes == 4) store(address, static_cast<float>(part));
    if (real_bytes == 8) store(address, static_cast<double>(part));
  }
}

std::vector<Exact> Elements::read(const unsigned char* origin) const {
  const auto part_at = [&](const unsigned char* address) -> long double {
    if (storage == Storage::int8) return load<std::int8_t>(address);
    if (storage == Storage::int16) return load<std::int16_t>(address);
    if (real_bytes == 2) return Format(storage).decode(load<std::uint16_t>(address));
    return real_bytes == 4 ? load<float>(address) : load<double>(address);
  };
  std::vector<Exact> values;
  values.reserve(offsets.size());
  for (const std::int64_t offset : offsets) {
    values.emplace_back(part_at(origin + offset), bytes > real_bytes ? part_at(origin + offset + real_bytes) : 0);
  }
  return values;
}

void Elements::erase(unsigned char* origin) const {
  for (const std::int64_t offset : offsets) std::memset(origin + offset, poison, bytes);
}

double rounding_of(Storage storage) {
  return storage == Storage::full ? 0 : std::ldexp(0.5, -Format(storage).fraction_bits);
}

}  // namespace fusefft::test
