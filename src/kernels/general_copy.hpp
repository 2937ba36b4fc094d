// A copy step of a general kernel. It serves any port, in the order that global memory has the elements.
#pragma once

#include "kernels/general_tile.hpp"

namespace fusefft::kernel {

template <class Real>
class GeneralCopy {
  using Value = Complex<Real>;

 public:
  FUSEFFT_INLINE GeneralCopy(const GeneralTile<Real>& tile, const GeneralStep& step)
      : arguments_(tile.arguments()), tile_(tile), step_(step) {}

  FUSEFFT_INLINE void load() const {
    const Port& port = arguments_.side(End::input).port;
    if constexpr (sizeof(Real) == sizeof(float)) {
      if (is_simple(port, Values::complex, Medium::float16))
        return load<SimplePort<Complex<Float16>, Values::complex>, 8>();
    }
    if (port.medium != Medium::plain) return load<AnyPort<false>, 1>();
    if (is_simple(port, Values::complex)) return load<SimplePort<Value, Values::complex>, 8>();
    load<AnyPort<true>, 4>();
  }

  FUSEFFT_INLINE void store() const {
    const Port& port = arguments_.side(End::output).port;
    if constexpr (sizeof(Real) == sizeof(float)) {
      if (is_simple(port, Values::complex, Medium::float16))
        return store<SimplePort<Complex<Float16>, Values::complex>, 4>();
    }
    if (port.medium != Medium::plain) return store<AnyPort<false>, 1>();
    if (is_simple(port, Values::complex)) return store<SimplePort<Value, Values::complex>, 4>();
    if (is_simple(port, Values::real)) return store<SimplePort<Real, Values::real>, 4>();
    store<AnyPort<true>, 2>();
  }

 private:
  struct Element {
    GeneralTask task;
    GeneralPoint point;
    bool exists;
  };

  FUSEFFT_INLINE bool is_simple(const Port& port, Values values, Medium medium = Medium::plain) const {
    return port.values == values && port.medium == medium && !port.chirp && arguments_.axis_count == 1 &&
           arguments_.line_axis_count <= 1;
  }

  /// Calls `body(elements)` for `Depth` of a thread's at a time. It looks them all up first, since a read of the table
  /// would wait for any earlier read of data.
  template <int Depth>
  FUSEFFT_INLINE void for_each_round(const auto& body) const {
    FUSEFFT_KEEP_LOOP
    for (int first = thread_index<1024>(); first < step_.tasks; first += Depth * arguments_.threads) {
      Element elements[Depth];
      FUSEFFT_UNROLL
      for (int i = 0; i < Depth; ++i) {
        const int number = opaque<1U << 20>(first) + i * arguments_.threads;
        const GeneralTask task = tile_.task(step_, number < step_.tasks ? number : 0);
        elements[i] = {task, tile_.template entry<GeneralPoint>(step_, task),
                       number < step_.tasks && tile_.exists(task)};
      }
      body(elements);
    }
  }

  template <End At, class Known>
  FUSEFFT_INLINE GeneralSite<Real, At, Known> site(const Element& element) const {
    GeneralSite<Real, At, Known> site(arguments_);
    site.aim(tile_.template line<Known::is_simple>(element.task), element.point);
    return site;
  }

  template <class Known>
  FUSEFFT_INLINE bool packs_reals(End end) const {
    return Known::values(arguments_.side(end).port) == Values::real && arguments_.side(end).packs_reals;
  }

  FUSEFFT_INLINE Value& slot(const Element& element) const { return tile_.slots(element.task)[element.point.slot()]; }
  FUSEFFT_INLINE Real& packed(const Element& element) const {
    return reinterpret_cast<Real*>(tile_.slots(element.task))[element.point.slot()];
  }

  template <class Known, int Depth>
  FUSEFFT_INLINE void load() const {
    for_each_round<Depth>([&](const Element(&elements)[Depth]) {
      decltype(site<End::input, Known>({}).fetch()) values[Depth];
      FUSEFFT_UNROLL
      for (int i = 0; i < Depth; ++i) values[i] = site<End::input, Known>(elements[i]).fetch(elements[i].exists);
      FUSEFFT_UNROLL
      for (int i = 0; i < Depth; ++i) {
        const Element& element = elements[i];
        if (!element.exists) continue;
        const Value value = site<End::input, Known>(element).finish(values[i]);
        if (packs_reals<Known>(End::input)) {
          packed(element) = value.re;
        } else {
          slot(element) = value;
        }
      }
    });
  }

  template <class Known, int Depth>
  FUSEFFT_INLINE void store() const {
    for_each_round<Depth>([&](const Element(&elements)[Depth]) {
      Value values[Depth];
      FUSEFFT_UNROLL
      for (int i = 0; i < Depth; ++i)
        values[i] = packs_reals<Known>(End::output) ? Value{packed(elements[i]), 0} : slot(elements[i]);
      FUSEFFT_UNROLL
      for (int i = 0; i < Depth; ++i) {
        const auto target = site<End::output, Known>(elements[i]);
        if (elements[i].exists && has_element(target)) target.store(values[i]);
      }
    });
  }

  const GeneralArguments<Real>& arguments_;
  const GeneralTile<Real>& tile_;
  const GeneralStep& step_;
};

}  // namespace fusefft::kernel
