#include "gpu/recipe_executor.hpp"

#include <bit>
#include <future>
#include <vector>

#include "gpu/kernel_source.hpp"
#include "planner/tile_shape.hpp"

namespace fusefft::gpu {
namespace {

using planner::Role;
using planner::Sweep;

kernel::Divisor divisor_of(std::int64_t length) {
  const int shift = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length - 1))) - 1;
  const __uint128_t power = __uint128_t{1} << (64 + shift);
  return {.multiplier = static_cast<std::uint64_t>((power + length - 1) / length), .shift = shift};
}

/// Everything but the tables and what each call brings.
template <class Real>
kernel::Arguments<Real> arguments_of(const planner::Job& job) {
  kernel::Arguments<Real> arguments{.length = job.length,
                                    .position_stride = job.position_stride,
                                    .half_spectrum_stride = job.half_spectrum_stride,
                                    .line_count = job.line_count()};
  for (std::size_t axis = 0; axis < job.axes.size(); ++axis) {
    arguments.input_strides[axis] = job.axes[axis].input_stride;
    arguments.output_strides[axis] = job.axes[axis].output_stride;
  }
  for (std::size_t axis = 0; axis < job.lines.size(); ++axis) {
    arguments.line_axes[axis] = job.lines[axis];
    arguments.line_divisors[axis] = divisor_of(job.lines[axis].length);
  }
  return arguments;
}

template <class Real>
void set_prefetch(const planner::Pass& pass, kernel::Arguments<Real>& arguments) {
  if (pass.shape.prefetch == 0) return;
  const int lines = pass.shape.lengths[3];
  const int bytes = sizeof(Real) * (pass.shape.input.values == kernel::Values::real ? 1 : 2);
  arguments.prefetch_lines = pass.prefetch_blocks * lines;
  const int count = pass.shape.stored_count(pass.shape.input);
  if (pass.job.axes[0].input_stride == 1) {
    const int total = (pass.shape.input.chirp ? int(pass.job.chirped_inputs) * lines : count) * bytes;
    arguments.prefetch_bytes = pass.shape.prefetch % 10 == 1 ? total / 16 * 16 : 64;
    arguments.prefetch_count = total / 64;
    arguments.prefetch_stride = 64;
  } else {
    arguments.prefetch_bytes = lines * bytes;
    arguments.prefetch_count = pass.shape.input.chirp ? pass.shape.input.reach / 2 : count / lines;
    arguments.prefetch_stride = pass.job.axes[0].input_stride * bytes;
  }
}

template <class Real>
class RecipeExecutor final : public Executor {
 public:
  RecipeExecutor(planner::Recipe recipe, Device& device, TableStore& tables) : recipe_(std::move(recipe)), device_(device) {
    std::vector<std::future<std::shared_ptr<const Kernel>>> kernels;
    for (const Sweep& sweep : recipe_.sweeps) {
      for (const planner::Pass& pass : sweep.passes) {
        kernels.push_back(std::async(std::launch::async, [&] { return device.compile(source_of(pass)); }));
      }
    }
    auto kernel = kernels.begin();
    for (const Sweep& sweep : recipe_.sweeps) {
      std::vector<Launch>& launches = launches_.emplace_back();
      for (const planner::Pass& pass : sweep.passes) {
        Launch launch{.arguments = arguments_of<Real>(pass.job), .blocks = static_cast<unsigned>(pass.blocks())};
        set_prefetch(pass, launch.arguments);
        launch.tables = tables.attach(pass, launch.arguments);
        launch.kernel = kernel++->get();
        launches.push_back(std::move(launch));
      }
    }
  }

  void run(const Call& call) const override {
    device_.submit([this, &call] {
      for (std::size_t index = 0; index < launches_.size(); ++index) {
        const Sweep& sweep = recipe_.sweeps[index];
        for_each_offset(sweep.repeats,
                        [&](std::int64_t source, std::int64_t target) { run_sweep(sweep, launches_[index], call, source, target); },
                        sweep.source_offset, sweep.target_offset);
      }
    });
  }

 private:
  struct Launch {
    kernel::Arguments<Real> arguments;
    unsigned blocks = 0;
    std::vector<Table> tables = {};
    std::shared_ptr<const Kernel> kernel = {};
  };

  void run_sweep(const Sweep& sweep, const std::vector<Launch>& launches, const Call& call, std::int64_t source_offset,
                 std::int64_t target_offset) const {
    const auto address_of = [&](Role role) {
      if (role == Role::scratch) return call.address_of(Place::holding) + recipe_.holding_bytes;
      return role == Role::source ? call.address_of(sweep.from) + source_offset : call.address_of(sweep.to) + target_offset;
    };
    // The inverse transform is the forward one between two conjugations.
    const Real sign = call.direction == Direction::forward ? 1 : -1;
    const auto scale = static_cast<Real>(sweep.scales ? call.scale : 1);
    for (std::size_t index = 0; index < launches.size(); ++index) {
      kernel::Arguments<Real> arguments = launches[index].arguments;
      arguments.input = address_of(sweep.passes[index].job.from);
      arguments.output = address_of(sweep.passes[index].job.to);
      if (index == 0) arguments.input_sign = sign;
      if (index + 1 == launches.size()) arguments.output_factors = {scale, scale * sign};
      launches[index].kernel->launch(launches[index].blocks, &arguments, call.stream);
    }
  }

  planner::Recipe recipe_;
  Device& device_;
  std::vector<std::vector<Launch>> launches_;  ///< For each pass of each sweep.
};

}  // namespace

std::unique_ptr<Executor> make_executor(const planner::Recipe& recipe, Device& device, TableStore& tables) {
  if (recipe.sweeps.front().passes.front().job.precision == Precision::float32) {
    return std::make_unique<RecipeExecutor<float>>(recipe, device, tables);
  }
  return std::make_unique<RecipeExecutor<double>>(recipe, device, tables);
}

}  // namespace fusefft::gpu
