#include "cpu/staged_side.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "kernels/staging.hpp"

namespace fusefft::cpu {
namespace {

using kernel::Dimension;

/// The `Memory` of kernels/staging.hpp. Elements are copied as bytes, which asks no more alignment of them than
/// std::complex does.
template <class RealType>
struct WholeArray {
  using Real = RealType;

  const Staging& staging;
  void* address;
  const kernel::Stages& stages = staging.stages;

  const kernel::Fold& fold() const { return stages.fold; }
  const Dimension& main() const { return stages.main; }
  void for_each_other(const auto& visit) const {
    std::ranges::for_each(std::span(stages.others, stages.other_count), visit);
  }

  void* data() const { return address; }
  static Index opaque(Index offset) { return offset; }
  static auto read_factor(const auto* array, Index offset, bool exists) { return read(array, offset, exists); }
  static auto read_table(const auto* entry) { return read(entry, 0, true); }
  static void write(auto* place, auto value) { std::memcpy(static_cast<void*>(place), &value, sizeof(value)); }

  template <class Type>
  static Type read(const Type* array, Index offset, bool exists) {
    Type value{};
    if (exists) std::memcpy(&value, static_cast<const void*>(array + offset), sizeof(value));
    return value;
  }

  static Element for_user(const kernel::Element& element) { return {element.offset, std::to_array(element.index)}; }

  Complex<Real> call_load(const kernel::Element& element) const {
    const std::complex<Real> value(staging.load(address, for_user(element)));
    return {value.real(), stages.is_real ? 0 : value.imag()};
  }

  void call_store(const kernel::Element& element, Complex<Real> value) const {
    staging.store(address, for_user(element), {value.re, value.im});
  }
};

/// One row of plain numbers. With these constants, the compiler leaves little of the stages' work for each point.
template <class Real, kernel::Fold::Kind FoldKind>
struct PlainRow : WholeArray<Real> {
  struct Stages {
    static constexpr auto format = kernel::Format::full;
    static constexpr auto factors = kernel::Multiplier::none;
    static constexpr bool sums = false;
    bool is_real;
    bool has_real_values;
    bool conjugates;
    kernel::Multiplier weights;
    kernel::Form form;
  };

  PlainRow(const Staging& whole, void* row, const Dimension& along)
      : WholeArray<Real>{whole, row},
        stages{whole.stages.is_real, whole.stages.has_real_values, whole.stages.conjugates, whole.stages.weights,
               whole.stages.form},
        dimension(along),
        own_fold(whole.stages.fold) {
    dimension.number = 0;
    own_fold.kind = FoldKind;
  }

  const kernel::Fold& fold() const { return own_fold; }
  const Dimension& main() const { return dimension; }
  static void for_each_other(const auto& /*visit*/) {}

  Stages stages;
  Dimension dimension;
  kernel::Fold own_fold;
};

template <class Real>
struct Stretch {
  Side side;
  bool is_real;
  std::int64_t start;
  std::int64_t stride;
  Real* packed;
  Index first;
  Index end;

  [[gnu::flatten]] void move(const auto memory, const kernel::StageArguments& arguments) const {
    const Stretch own = *this;  // which no store can change
    for (Index point = own.first; point < own.end; ++point) {
      const kernel::StagedValue value(memory, arguments, own.start + point * own.stride, {});
      Real* reals = own.packed + (own.is_real ? point : 2 * point);
      if (own.side == Side::output) {
        value.store({reals[0], own.is_real ? 0 : reals[1]});
        continue;
      }
      const Complex<Real> loaded = value.load();
      reals[0] = loaded.re;
      if (!own.is_real) reals[1] = loaded.im;
    }
  }

  bool stays_in(const kernel::Field& field) const {
    const Index unit = field.of(stride);
    return unit > 0 && unit << field.shift == stride && field.of(start) + (end - 1) * unit <= field.of(-1);
  }
};

/// False if the stages are not simple enough, or the points not along one dimension.
template <class Real>
bool move_plain_row(const Stretch<Real>& stretch, const Staging& staging, void* address,
                    kernel::StageArguments arguments) {
  using Kind = kernel::Fold::Kind;
  const kernel::Stages& stages = staging.stages;
  if (stages.format != kernel::Format::full || stages.factors != kernel::Multiplier::none || stages.sums) return false;
  const bool needs_main = stages.fold.kind != Kind::none || stages.weights != kernel::Multiplier::none;
  const kernel::Locator locator{arguments, stretch.start, {}};
  const Dimension* along = nullptr;
  kernel::Spot row;
  const auto visit = [&](const Dimension& dimension) {
    if (stretch.stays_in(dimension.point)) {
      along = &dimension;
    } else {
      row = locator.follow(row, dimension);
    }
  };
  visit(stages.main);
  std::ranges::for_each(std::span(stages.others, stages.other_count), visit);
  if (along == nullptr || !row.exists || (needs_main && along != &stages.main) || stages.fold.kind == Kind::overlap)
    return false;

  arguments.extents[0] = arguments.extents[along->number];
  arguments.strides[0] = arguments.strides[along->number];
  void* start = static_cast<std::byte*>(address) + (row.element.offset + row.step) * staging.element_bytes;
  if (stages.fold.kind == Kind::none) stretch.move(PlainRow<Real, Kind::none>(staging, start, *along), arguments);
  if (stages.fold.kind == Kind::bend) stretch.move(PlainRow<Real, Kind::bend>(staging, start, *along), arguments);
  if (stages.fold.kind == Kind::pair) stretch.move(PlainRow<Real, Kind::pair>(staging, start, *along), arguments);
  return true;
}

}  // namespace

template <class Real>
StagedSide<Real>::StagedSide(std::shared_ptr<const Staging> staging, Side side, std::int64_t stride, bool is_real)
    : staging_(std::move(staging)),
      weights_(staging_->weights<Real>()),
      side_(side),
      stride_(stride),
      is_real_(is_real) {}

template <class Real>
void StagedSide<Real>::move(const Call& call, std::int64_t start, Real* packed, Index first, Index end) const {
  const bool loads = side_ == Side::input;
  kernel::StageArguments arguments = staging_->arguments;
  arguments.factors = (loads ? call.load_stages : call.store_stages)->factors;
  arguments.weights = weights_.data();
  arguments.adds = call.adds;
  void* address = call.address_of(loads ? Place::input : Place::output);
  const Stretch<Real> stretch{side_, is_real_, start, stride_, packed, first, end};
  if (!move_plain_row(stretch, *staging_, address, arguments))
    stretch.move(WholeArray<Real>{*staging_, address}, arguments);
}

template class StagedSide<float>;
template class StagedSide<double>;

}  // namespace fusefft::cpu
