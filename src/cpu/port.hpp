// The elements of one side of a leg, for one execution.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "kernels/staging.hpp"
#include "problem/passage.hpp"

namespace fusefft::cpu {

/// The `Memory` of kernels/staging.hpp. Elements are copied as bytes, which asks no more alignment of them than
/// std::complex does.
template <class RealType>
struct StagedMemory {
  using Real = RealType;

  const Staging& staging;
  void* address;
  const kernel::Stages& stages = staging.stages;

  const kernel::Fold& fold() const { return stages.fold; }
  const kernel::Dimension& main() const { return stages.main; }
  void for_each_other(const auto& visit) const {
    std::ranges::for_each(std::span(stages.others, stages.other_count), visit);
  }

  void* data() const { return address; }
  static kernel::Index opaque(kernel::Index offset) { return offset; }
  static auto read_factor(const auto* array, kernel::Index offset, bool exists) { return read(array, offset, exists); }
  static auto read_table(const auto* entry) { return read(entry, 0, true); }
  static void write(auto* place, auto value) { std::memcpy(static_cast<void*>(place), &value, sizeof(value)); }
  static void add(Real* place, Real value) { *place += value; }

  template <class Type>
  static Type read(const Type* array, kernel::Index offset, bool exists) {
    Type value{};
    if (exists) std::memcpy(&value, static_cast<const void*>(array + offset), sizeof(value));
    return value;
  }

  static Element for_user(const kernel::Element& element) { return {element.offset, std::to_array(element.index)}; }

  kernel::Complex<Real> call_load(const kernel::Element& element) const {
    const std::complex<Real> value(staging.load(address, for_user(element)));
    return {value.real(), stages.is_real ? 0 : value.imag()};
  }

  void call_store(const kernel::Element& element, kernel::Complex<Real> value) const {
    staging.store(address, for_user(element), {value.re, value.im});
  }
};

template <class Real>
struct Port {
  using Value = kernel::Complex<Real>;

  Real* address = nullptr;
  bool is_real = false;
  const Staging* staging = nullptr;
  kernel::StageArguments arguments = {};

  Value load(std::int64_t offset) const {
    if (staging == nullptr)
      return is_real ? Value{address[offset], 0} : Value{address[2 * offset], address[2 * offset + 1]};
    return kernel::StagedValue(StagedMemory<Real>{*staging, address}, arguments, offset, {}).load();
  }

  void store(std::int64_t offset, Value value) const {
    if (staging != nullptr) {
      kernel::StagedValue(StagedMemory<Real>{*staging, address}, arguments, offset, {}).store(value);
    } else if (is_real) {
      address[offset] = value.re;
    } else {
      address[2 * offset] = value.re;
      address[2 * offset + 1] = value.im;
    }
  }
};

}  // namespace fusefft::cpu
