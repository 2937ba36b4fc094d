#include "gpu/recipe_executor.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <type_traits>
#include <vector>

#include "gpu/kernel_source.hpp"
#include "planner/general.hpp"
#include "support/integers.hpp"
#include "support/parallel.hpp"

namespace fusefft::gpu {
namespace {

using planner::Role;
using planner::Sweep;
using planner::Trip;

kernel::Divisor divisor_of(std::int64_t length) {
  const int shift = std::bit_width(static_cast<std::uint64_t>(length - 1)) - 1;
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

/// @return The weights, which the arguments point to.
template <class Real>
Table prepare_stages(const std::shared_ptr<const Staging>& staging, kernel::StageArguments& arguments, Device& device) {
  if (!staging) return nullptr;
  const std::vector<Real> weights = staging->weights<Real>();
  Table table = weights.empty() ? nullptr : device.upload(weights.data(), weights.size() * sizeof(Real));
  arguments = staging->arguments;
  arguments.weights = table.get();
  return table;
}

void equip_stages(const StageInputs& inputs, kernel::Array& array, kernel::StageArguments& arguments) {
  arguments.factors = inputs.factors;
  std::memcpy(arguments.code, inputs.arguments.bytes().data(), sizeof(arguments.code));
  array.callback_info = inputs.info;
}

template <class Real, template <class> class ArgumentsOf>
class RecipeExecutor final : public Executor {
  using PassArguments = ArgumentsOf<Real>;
  static constexpr bool is_staged = std::is_base_of_v<kernel::StagedArguments<Real>, PassArguments>;
  static constexpr bool is_general = std::is_same_v<kernel::GeneralArguments<Real>, PassArguments>;

 public:
  RecipeExecutor(planner::Recipe recipe, const Passage& input, const Passage& output, Device& device,
                 TableStore& tables, std::uint64_t owner)
      : recipe_(std::move(recipe)), device_(device) {
    const bool is_one_pass = recipe_.trips() == 1 && std::ranges::all_of(recipe_.sweeps, [](const Sweep& sweep) {
                               return sweep.trips.front().passes.size() == 1;
                             });
    (is_one_pass && !is_general ? terms_in_kernel_ : terms_on_host_) = output.terms();
    const std::vector<std::shared_ptr<const Kernel>> kernels = compile(input, output, owner);
    auto kernel = kernels.begin();
    for (const Sweep& sweep : recipe_.sweeps) {
      std::vector<ReadyTrip>& trips = trips_.emplace_back();
      for (const Trip& trip : sweep.trips) trips.push_back(prepare(trip, *kernel++, tables));
    }
  }

  bool may_use_work_area() const override { return has_work_area_; }

  void run(const Call& call) const override {
    device_.submit([this, &call] {
      Call term = call;
      for (std::int64_t number = 0; number < terms_on_host_.length; ++number) {
        for (std::size_t index = 0; index < trips_.size(); ++index) {
          const Sweep& sweep = recipe_.sweeps[index];
          for_each_offset(
              sweep.repeats,
              [&](std::int64_t source, std::int64_t target) { run_sweep(sweep, trips_[index], term, source, target); },
              sweep.source_offset, sweep.target_offset);
        }
        term.input_start += terms_on_host_.input_stride;
        term.adds = true;
      }
    });
  }

 private:
  struct ReadyTrip {
    std::shared_ptr<const Kernel> kernel;
    Launch launch;
    kernel::LaunchArguments<PassArguments, is_general ? 1 : kernel::most_passes> arguments;
    std::vector<Table> tables = {};
  };

  /// One for each trip.
  std::vector<std::shared_ptr<const Kernel>> compile(const Passage& input, const Passage& output,
                                                     std::uint64_t owner) const {
    std::vector<std::function<std::shared_ptr<const Kernel>()>> compiles;
    for (const Sweep& sweep : recipe_.sweeps) {
      for (const Trip& trip : sweep.trips) {
        compiles.emplace_back([&] {
          KernelSource source = is_general ? general_source(trip.passes.front().job.precision,
                                                            planner::general_radix_of(trip.first_shape()),
                                                            device_.model().shared_bytes_per_block)
                                           : source_of(trip, input, output);
          if (source.has_user_code) source.owner = owner;
          return device_.load(source);
        });
      }
    }
    if (!is_general) return in_parallel(compiles);
    std::vector<std::shared_ptr<const Kernel>> kernels(compiles.size());
    std::ranges::transform(compiles, kernels.begin(), [](const auto& load) { return load(); });
    return kernels;
  }

  ReadyTrip prepare(const Trip& trip, const std::shared_ptr<const Kernel>& kernel, TableStore& tables) const {
    ReadyTrip ready{.kernel = kernel,
                    .launch = {static_cast<unsigned>(trip.blocks()), static_cast<unsigned>(trip.first_shape().threads),
                               trip.shared_bytes()},
                    .arguments = {}};
    for (std::size_t index = 0; index < trip.passes.size(); ++index) {
      const planner::Pass& pass = trip.passes[index];
      PassArguments& arguments = ready.arguments.passes[index];
      static_cast<kernel::Arguments<Real>&>(arguments) = arguments_of<Real>(pass);
      if constexpr (is_general) {
        const std::shared_ptr<const GeneralSteps> steps = tables.steps_of(pass);
        describe_general(pass, *steps, arguments);
        ready.launch.shared_bytes = steps->shape.slots * static_cast<int>(sizeof(kernel::Complex<Real>));
        ready.tables.push_back(steps);
      }
      std::ranges::move(tables.attach<Real>(pass, arguments), std::back_inserter(ready.tables));
      if constexpr (is_staged) {
        ready.tables.push_back(prepare_stages<Real>(pass.job.input_staging, arguments.input_stages, device_));
        ready.tables.push_back(prepare_stages<Real>(pass.job.output_staging, arguments.output_stages, device_));
        arguments.terms = terms_in_kernel_.length;
        arguments.term_stride = terms_in_kernel_.input_stride;
      }
    }
    return ready;
  }

  /// The inverse transform is the forward one between two conjugations.
  static Real sign_of(const Call& call) { return call.direction == Direction::forward ? 1 : -1; }

  static void equip(const planner::Job& job, const Call& call, PassArguments& arguments, Launch& launch) {
    equip_callback(job.input, call.load, arguments.input, launch);
    equip_callback(job.output, call.store, arguments.output, launch);
    if (job.method == planner::Method::filter)
      arguments.filter = static_cast<const kernel::Complex<Real>*>(call.filter);
    if constexpr (is_staged) {
      // A staged port is the end of a transform, even between two passes of a launch.
      if (job.input_staging) {
        equip_stages(*call.load_stages, arguments.input, arguments.input_stages);
        arguments.input_sign = sign_of(call);
      }
      if (job.output_staging) {
        equip_stages(*call.store_stages, arguments.output, arguments.output_stages);
        arguments.output_stages.adds = call.adds;
        arguments.output_factors.im = sign_of(call);
      }
    }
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
    const Real sign = sign_of(call);
    const auto scale = static_cast<Real>(sweep.scales ? call.scale : 1);
    const kernel::Complex<Real> factors{scale, recipe_.filters ? -scale : scale * sign};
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
        equip(job, call, arguments.passes[pass], launch);
      }
      if (index == 0) arguments.passes[0].input_sign = sign;
      if (index + 1 == trips.size()) arguments.passes[trip.passes.size() - 1].output_factors = factors;
      trips[index].kernel->launch(launch, &arguments);
    }
  }

  planner::Recipe recipe_;
  bool has_work_area_ = recipe_.work_bytes() > 0;
  Device& device_;
  Axis terms_in_kernel_;
  Axis terms_on_host_;
  std::vector<std::vector<ReadyTrip>> trips_;  ///< For each sweep.
};

}  // namespace

std::shared_ptr<const Executor> make_executor(const planner::Recipe& recipe, const Passage& input,
                                              const Passage& output, Device& device, TableStore& tables,
                                              std::uint64_t owner) {
  const planner::Pass& first = recipe.sweeps.front().trips.front().passes.front();
  const auto make = [&]<class Real>(Real /*zero*/) -> std::shared_ptr<const Executor> {
    if (first.is_general)
      return std::make_shared<RecipeExecutor<Real, kernel::GeneralArguments>>(recipe, input, output, device, tables,
                                                                              owner);
    if (input.staging || output.staging)
      return std::make_shared<RecipeExecutor<Real, kernel::StagedArguments>>(recipe, input, output, device, tables,
                                                                             owner);
    return std::make_shared<RecipeExecutor<Real, kernel::Arguments>>(recipe, input, output, device, tables, owner);
  };
  return first.job.precision == Precision::float32 ? make(0.0F) : make(0.0);
}

}  // namespace fusefft::gpu
