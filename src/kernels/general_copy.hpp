// A copy step of a general kernel. It serves any port, where butterflies serve only the common ones.
#pragma once

#include "kernels/general_tile.hpp"

namespace fusefft::kernel {

template <class Real>
class GeneralCopy {
  using Value = Complex<Real>;
  using Task = typename GeneralTile<Real>::Task;

 public:
  FUSEFFT_INLINE GeneralCopy(const GeneralArguments<Real>& arguments, const GeneralTile<Real>& tile,
                             const GeneralStep& step)
      : arguments_(arguments), tile_(tile), step_(step) {}

  FUSEFFT_INLINE void load() const {
    const Port& port = arguments_.side(End::input).port;
    if (port.medium != Medium::plain) return load<AnyPort<false>, 1>();
    if (port.values != Values::complex || port.chirp) return load<AnyPort<true>, 2>();
    load<KnownPort<Value, Values::complex>, 64 / sizeof(Value)>();
  }

  FUSEFFT_INLINE void store() const {
    const Port& port = arguments_.side(End::output).port;
    if (port.medium != Medium::plain || port.values != Values::complex || port.chirp) return store<AnyPort<false>, 1>();
    store<KnownPort<Value, Values::complex>, 4>();
  }

 private:
  /// Calls `body(task, i)` for those of a thread's next `Depth` tasks that exist.
  template <int Depth>
  FUSEFFT_INLINE void for_each_task(unsigned first, const auto& body) const {
    FUSEFFT_UNROLL
    for (int i = 0; i < Depth; ++i) {
      const unsigned number = first + i * arguments_.threads;
      const Task task = tile_.task(step_, number);
      if (number < tile_.task_count(step_) && tile_.exists(task)) body(task, i);
    }
  }

  template <int Depth>
  FUSEFFT_INLINE void for_each_round(const auto& body) const {
    FUSEFFT_KEEP_LOOP
    for (unsigned first = thread_index<1024>(); first < tile_.task_count(step_); first += Depth * arguments_.threads) {
      body(opaque<1U << 20>(first));
    }
  }

  template <class Known>
  FUSEFFT_INLINE bool packs_reals(End end) const {
    return Known::values(arguments_.side(end).port) == Values::real && arguments_.side(end).packs_reals;
  }

  FUSEFFT_INLINE Real& packed(const Task& task, GeneralPoint point) const {
    return reinterpret_cast<Real*>(tile_.slots(task))[point.slot];
  }

  /// A thread has `Depth` reads in flight.
  template <class Known, int Depth>
  FUSEFFT_INLINE void load() const {
    const auto site = [&](const Task& task, GeneralPoint point) {
      return GeneralSite<Real, End::input, Known>(arguments_, tile_.line(task), point);
    };
    for_each_round<Depth>([&](unsigned first) {
      GeneralPoint points[Depth] = {};
      Value values[Depth] = {};
      for_each_task<Depth>(first, [&](const Task& task, int i) {
        points[i] = tile_.template entry<GeneralPoint>(step_, task);
        values[i] = site(task, points[i]).fetch();
      });
      for_each_task<Depth>(first, [&](const Task& task, int i) {
        if (packs_reals<Known>(End::input)) {
          packed(task, points[i]) = values[i].re;
        } else {
          tile_.slots(task)[points[i].slot] = after_fetch(arguments_, site(task, points[i]), values[i]);
        }
      });
    });
  }

  template <class Known, int Depth>
  FUSEFFT_INLINE void store() const {
    for_each_round<Depth>([&](unsigned first) {
      for_each_task<Depth>(first, [&](const Task& task, int /*i*/) {
        const auto point = tile_.template entry<GeneralPoint>(step_, task);
        const Value value =
            packs_reals<Known>(End::output) ? Value{packed(task, point), 0} : tile_.slots(task)[point.slot];
        GeneralSite<Real, End::output, Known>(arguments_, tile_.line(task), point).store(value);
      });
    });
  }

  const GeneralArguments<Real>& arguments_;
  const GeneralTile<Real>& tile_;
  const GeneralStep& step_;
};

}  // namespace fusefft::kernel
