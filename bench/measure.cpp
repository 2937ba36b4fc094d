#include "bench/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <utility>

#include <fusefft/buffer.hpp>

#include "bench/difference.hpp"
#include "bench/timing.hpp"

namespace fusefft::bench {
namespace {

constexpr int bursts = 9;

void set_effort(const char* name) { setenv("FUSEFFT_EFFORT", name, 1); }

/// The buffers of one shape. Every result is held to the first one.
class Arena {
 public:
  Arena(const cli::ShapeRow& shape, const Contestant& nvidia) : shape_(shape) {
    fill_random(input_.address(), input_.bytes(), real_bytes_);
    if (shape.kind == Kind::complex_to_real) {
      // cuFFT defines the result only for the spectrum of real data.
      cli::ShapeRow forward = shape;
      forward.kind = Kind::real_to_complex;
      ContestantPlan(nvidia, forward).run(input_.address(), original_.address());
    } else {
      copy(original_, input_, original_.bytes());
    }
  }

  double copy_microseconds() {
    const std::size_t bytes = (shape_.input_reals() + shape_.output_reals()) / 2 * real_bytes_;
    return median_microseconds([&] { copy(output_, original_, bytes); }, bursts);
  }

  Figures run(const Contestant& contestant) {
    refresh(false);
    check(cudaDeviceSynchronize());
    const auto start = std::chrono::steady_clock::now();
    const ContestantPlan plan(contestant, shape_);
    plan.run(input_.address(), output_.address());
    check(cudaDeviceSynchronize());
    Figures figures{.first_milliseconds =
                        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count(),
                    .work_bytes = plan.work_bytes()};
    if (!std::exchange(has_expected_, true)) copy(expected_, output_, output_.bytes());
    figures.microseconds = check_and_time(plan, false);
    if (shape_.kind == Kind::complex_to_complex || !shape_.in_columns()) {
      figures.in_place_microseconds = check_and_time(plan, true);
    }
    return figures;
  }

  /// On general kernels, which must give just what specialised ones do.
  double general_microseconds(const Contestant& fusefft) {
    const auto plan_and_run = [&](const char* effort, Memory& output) {
      set_effort(effort);
      auto plan = std::make_unique<ContestantPlan>(fusefft, shape_);
      refresh(false);
      plan->run(input_.address(), output.address());
      return plan;
    };
    plan_and_run("tuned", expected_);
    const auto plan = plan_and_run("quick", output_);
    set_effort("tuned");
    if (!have_same_bits(output_.address(), expected_.address(), shape_.output_reals() * real_bytes_)) {
      throw std::runtime_error("general and specialised kernels give different bits");
    }
    return median_microseconds([&] { plan->run(input_.address(), output_.address()); }, bursts,
                               [&] { refresh(false); });
  }

  double largest_difference() const { return largest_difference_; }

 private:
  static void copy(Memory& to, const Memory& from, std::size_t bytes) {
    check(cudaMemcpyAsync(to.address(), from.address(), bytes, cudaMemcpyDeviceToDevice));
  }

  std::size_t padded_row() const { return 2 * (shape_.lengths.back() / 2 + 1); }

  /// Transforms that overwrite their input would otherwise be timed on infinities.
  void refresh(bool in_place) {
    if (!in_place || shape_.kind != Kind::real_to_complex) return copy(input_, original_, original_.bytes());
    const std::size_t row = shape_.lengths.back();
    check(cudaMemcpy2DAsync(input_.address(), padded_row() * real_bytes_, original_.address(), row * real_bytes_,
                            row * real_bytes_, shape_.input_reals() / row, cudaMemcpyDeviceToDevice));
  }

  double check_and_time(const ContestantPlan& plan, bool in_place) {
    void* output = (in_place ? input_ : output_).address();
    check(cudaMemsetAsync(output_.address(), 0xff, output_.bytes()));  // NaN
    refresh(in_place);
    plan.run(input_.address(), output);
    const std::size_t row = shape_.lengths.back();
    const std::size_t pitch = in_place && shape_.kind == Kind::complex_to_real ? padded_row() : row;
    const double difference =
        relative_difference({output, pitch}, {expected_.address(), row}, row, shape_.output_reals(), real_bytes_);
    // Each side may be off by 1.5 epsilon sqrt(log2 2N).
    const double points = static_cast<double>(reals_) / static_cast<double>(shape_.batch);
    const double epsilon = shape_.precision() == Precision::float32 ? 0x1p-23 : 0x1p-52;
    const double bound = 3 * (shape_.is_half() ? 0x1p-10 : epsilon) * std::sqrt(std::log2(points));
    if (!(difference <= bound)) {
      throw std::runtime_error(
          formatted("{} the results differ by {:.1e}", in_place ? "in place" : "out of place", difference));
    }
    largest_difference_ = std::max(largest_difference_, difference);
    return median_microseconds([&] { plan.run(input_.address(), output); }, bursts, [&] { refresh(in_place); });
  }

  const cli::ShapeRow& shape_;
  std::size_t real_bytes_ = shape_.real_bytes();
  std::size_t reals_ = std::max(shape_.input_reals(), shape_.output_reals());
  Memory original_{reals_, real_bytes_, Device::cuda};
  Memory input_{reals_, real_bytes_, Device::cuda};
  Memory output_{reals_, real_bytes_, Device::cuda};
  Memory expected_{reals_, real_bytes_, Device::cuda};
  bool has_expected_ = false;
  double largest_difference_ = 0;
};

}  // namespace

Measurement measure(const cli::ShapeRow& shape, const Contestant& nvidia, const Contestant& fusefft) {
  set_effort("tuned");
  Arena arena(shape, nvidia);
  return {.copy_microseconds = arena.copy_microseconds(),
          .nvidia = arena.run(nvidia),
          .fusefft = arena.run(fusefft),
          .difference = arena.largest_difference(),
          .general_microseconds = arena.general_microseconds(fusefft)};
}

}  // namespace fusefft::bench
