#include "gpu/recipe_executor.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <vector>

#include "gpu/kernel_source.hpp"
#include "support/integers.hpp"
#include "support/parallel.hpp"

namespace fusefft::gpu {
namespace {

using planner::Role;
using planner::Sweep;
using planner::Trip;

kernel::Divisor divisor_of(std::int64_t length) {
  const int shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length - 1))) - 1;
  const __uint128_t power = __uint128_t{1} << (64 + shift);
  return {.multiplier = static_cast<std::uint64_t>((power + length - 1) / length), .shift = shift};
}

/// Everything but the tables and what each call brings.
template <class Real>
kernel::Arguments<Real> arguments_of(const planner::Pass& pass) {
  const planner::Job& job = pass.job;
  kernel::Arguments<Real> arguments{.length = job.length,
                                    .position_stride = job.position_stride,
                                    .half_spectrum_stride = job.half_spectrum_stride,
                                    .twiddle_angle = static_cast<Real>(-2.0 / static_cast<double>(job.twiddle_period)),
                                    .prefetch_lines = pass.prefetch.lines,
                                    .prefetch_bytes = pass.prefetch.bytes,
                                    .line_count = job.line_count()};
  for (std::size_t axis = 0; axis < job.axes.size(); ++axis) {
    arguments.input.strides[axis] = job.axes[axis].input_stride;
    arguments.output.strides[axis] = job.axes[axis].output_stride;
  }
  for (std::size_t axis = 0; axis < job.lines.size(); ++axis) {
    arguments.line_axes[axis] = job.lines[axis];
    arguments.line_divisors[axis] = divisor_of(job.lines[axis].length);
  }
  return arguments;
}

/// Gives a callback its arguments, and its shared memory after all that the launch has so far.
void equip_callback(const kernel::Port& port, const CallbackArguments& arguments, kernel::Array& array,
                    Launch& launch) {
  if (port.medium != kernel::Medium::callback) return;
  array.callback_info = arguments.info;
  if (arguments.shared_bytes == 0) return;
  array.callback_shared = round_up(launch.shared_bytes, kernel::callback_alignment);
  launch.shared_bytes = array.callback_shared + arguments.shared_bytes;
}

template <class Real>
class RecipeExecutor final : public Executor {
 public:
  RecipeExecutor(planner::Recipe recipe, const Access& input, const Access& output, Device& device, TableStore& tables)
      : recipe_(std::move(recipe)), device_(device) {
    std::vector<std::function<std::shared_ptr<const Kernel>()>> compiles;
    for (const Sweep& sweep : recipe_.sweeps) {
      for (const Trip& trip : sweep.trips) {
        compiles.emplace_back([&] { return device.compile(source_of(trip, input, output)); });
      }
    }
    const std::vector<std::shared_ptr<const Kernel>> kernels = in_parallel(compiles);
    auto kernel = kernels.begin();
    for (const Sweep& sweep : recipe_.sweeps) {
      std::vector<ReadyTrip>& trips = trips_.emplace_back();
      for (const Trip& trip : sweep.trips) trips.push_back(prepare(trip, *kernel++, tables));
    }
  }

  void run(const Call& call) const override {
    device_.submit([this, &call] {
      for (std::size_t index = 0; index < trips_.size(); ++index) {
        const Sweep& sweep = recipe_.sweeps[index];
        for_each_offset(
            sweep.repeats,
            [&](std::int64_t source, std::int64_t target) { run_sweep(sweep, trips_[index], call, source, target); },
            sweep.source_offset, sweep.target_offset);
      }
    });
  }

 private:
  struct ReadyTrip {
    std::shared_ptr<const Kernel> kernel;
    Launch launch;
    kernel::LaunchArguments<Real, kernel::most_passes> arguments;
    std::vector<Table> tables = {};
  };

  static ReadyTrip prepare(const Trip& trip, std::shared_ptr<const Kernel> kernel, TableStore& tables) {
    ReadyTrip ready{.kernel = std::move(kernel),
                    .launch = {static_cast<unsigned>(trip.blocks()), trip.shared_bytes()},
                    .arguments = {}};
    for (std::size_t index = 0; index < trip.passes.size(); ++index) {
      ready.arguments.passes[index] = arguments_of<Real>(trip.passes[index]);
      std::ranges::move(tables.attach(trip.passes[index], ready.arguments.passes[index]),
                        std::back_inserter(ready.tables));
    }
    return ready;
  }

  void run_sweep(const Sweep& sweep, const std::vector<ReadyTrip>& trips, const Call& call, std::int64_t source_offset,
                 std::int64_t target_offset) const {
    const auto scratch = [&] { return call.address_of(Place::holding) + recipe_.holding_bytes; };
    const auto aim = [&](kernel::Array& array, Role role) {
      if (role == Role::scratch) {
        array.address = scratch();
      } else {
        const Place place = role == Role::source ? sweep.from : sweep.to;
        array.address = call.address_of(place);
        array.start = call.start_of(place) + (role == Role::source ? source_offset : target_offset);
      }
    };
    // The inverse transform is the forward one between two conjugations.
    const Real sign = call.direction == Direction::forward ? 1 : -1;
    const auto scale = static_cast<Real>(sweep.scales ? call.scale : 1);
    for (std::size_t index = 0; index < trips.size(); ++index) {
      const Trip& trip = sweep.trips[index];
      auto arguments = trips[index].arguments;
      Launch launch = trips[index].launch;
      launch.stream = call.stream;
      if (trip.counter_bytes() > 0) {
        arguments.counters = reinterpret_cast<unsigned*>(scratch() + sweep.scratch_bytes);
        launch.counters = {arguments.counters, trip.counter_bytes() / sizeof(unsigned)};
      }
      for (std::size_t pass = 0; pass < trip.passes.size(); ++pass) {
        const planner::Job& job = trip.passes[pass].job;
        aim(arguments.passes[pass].input, job.from);
        aim(arguments.passes[pass].output, job.to);
        equip_callback(job.input, call.load, arguments.passes[pass].input, launch);
        equip_callback(job.output, call.store, arguments.passes[pass].output, launch);
      }
      if (index == 0) arguments.passes[0].input_sign = sign;
      if (index + 1 == trips.size()) arguments.passes[trip.passes.size() - 1].output_factors = {scale, scale * sign};
      trips[index].kernel->launch(launch, &arguments);
    }
  }

  planner::Recipe recipe_;
  Device& device_;
  std::vector<std::vector<ReadyTrip>> trips_;  ///< For each sweep.
};

}  // namespace

std::unique_ptr<Executor> make_executor(const planner::Recipe& recipe, const Access& input, const Access& output,
                                        Device& device, TableStore& tables) {
  if (recipe.sweeps.front().trips.front().passes.front().job.precision == Precision::float32) {
    return std::make_unique<RecipeExecutor<float>>(recipe, input, output, device, tables);
  }
  return std::make_unique<RecipeExecutor<double>>(recipe, input, output, device, tables);
}

}  // namespace fusefft::gpu
