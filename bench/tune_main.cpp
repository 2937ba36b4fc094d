// fusefft-tune: times the planner's candidates for each pass of some shapes, and fits the cost model to such timings.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <limits>
#include <random>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "bench/difference.hpp"
#include "bench/fit.hpp"
#include "bench/shapes.hpp"
#include "bench/timing.hpp"
#include "cuda/cuda_device.hpp"
#include "gpu/kernel_source.hpp"
#include "gpu/recipe_executor.hpp"
#include "planner/planner.hpp"
#include "planner/tile_search.hpp"
#include "problem/footprint.hpp"
#include "problem/validate.hpp"
#include "support/parallel.hpp"

namespace fusefft::bench {
namespace {

constexpr std::int64_t buffer_bytes = std::int64_t{2} << 30;

struct Contender {
  std::string label;  ///< The same for all candidates of one pass.
  planner::Candidate candidate;
  bool in_place = false;
};

/// The first third are the best by the cost model; the others are drawn from further down, to show where it errs.
std::vector<planner::Candidate> draw_candidates(const planner::Job& job, const planner::GpuModel& gpu, int count) {
  std::vector<planner::Candidate> candidates = planner::best_candidates(job, gpu, 6 * count);
  if (std::ssize(candidates) <= count) return candidates;
  std::shuffle(candidates.begin() + count / 3, candidates.end(), std::mt19937(job.line_count()));
  candidates.resize(count);
  return candidates;
}

std::vector<Contender> list_contenders(const std::vector<Shape>& shapes, planner::GpuModel gpu, int count) {
  gpu.scratch_bytes = std::numeric_limits<int>::max();  // whole batches, so that the data comes from memory
  std::vector<Contender> contenders;
  for (const Shape& shape : shapes) {
    int number = 0;
    const Transform transform = validate(shape.problem(), {.may_overwrite_input = true}).front();
    const planner::Recipe recipe = planner::choose_recipe(transform, gpu);
    if (std::max({footprint(transform, Side::input).end, footprint(transform, Side::output).end, recipe.work_bytes()}) >
        buffer_bytes) {
      throw std::runtime_error(fmt::format("cannot time {} with a batch of {}: it needs over 2 GiB. Lower the batch.",
                                           shape.dimensions, shape.batch));
    }
    for (const planner::Sweep& sweep : recipe.sweeps) {
      for (const planner::Pass& pass : sweep.passes) {
        const std::string label = fmt::format("{} {} {} {} {} pass {}", shape.kind_name, shape.precision_name,
                                              shape.dimensions, shape.batch, shape.layout_name, ++number);
        const bool in_place = pass.job.from == pass.job.to || (sweep.from == sweep.to && sweep.passes.size() == 1);
        for (planner::Candidate& candidate : draw_candidates(pass.job, gpu, count)) {
          contenders.push_back({label, std::move(candidate), in_place});
        }
      }
    }
  }
  return contenders;
}

/// Fills the kernel cache, on every core.
void compile_all(std::span<const Contender> contenders, gpu::Device& device) {
  std::vector<std::function<std::shared_ptr<const gpu::Kernel>()>> compiles;
  for (const Contender& each : contenders) {
    compiles.emplace_back([&] { return device.compile(gpu::source_of(each.candidate.pass)); });
  }
  in_parallel(compiles);
}

/// Times passes on their own, and holds each to the result of the first candidate for its job.
class Track {
 public:
  explicit Track(gpu::Device& device) : device_(device), tables_(device) {}

  double microseconds_of(const Contender& contender) {
    planner::Pass pass = contender.candidate.pass;
    pass.job.from = planner::Role::source;
    pass.job.to = planner::Role::target;
    // The last one lives until here, so that this one shares its tables.
    executor_ = gpu::make_executor({.sweeps = {{.passes = {pass}, .scales = true}}}, {}, {}, device_, tables_);
    const bool narrow = kernel::is_narrow(pass.job.input.medium);
    const std::size_t real_bytes = narrow ? 2 : complex_bytes(pass.job.precision) / 2;
    const bool first = std::exchange(label_, contender.label) != contender.label;
    if (first || contender.in_place) fill_random(input_.get(), buffer_bytes, real_bytes);

    Call call{.input = input_.get(), .output = output_.get(), .scale = 1 / std::sqrt(point_count(pass.job.axes))};
    check(cudaMemset(output_.get(), 0, checked_bytes));
    executor_->run(call);
    if (first) check(cudaMemcpy(expected_.get(), output_.get(), checked_bytes, cudaMemcpyDefault));
    const double difference =
        relative_difference({output_.get(), 1}, {expected_.get(), 1}, 1, checked_bytes / real_bytes, real_bytes);
    if (!(difference < (narrow ? 1e-3 : 2e-6))) {
      throw std::runtime_error(fmt::format("two kernels for {} differ by {:.1e}. One is:\n{}", label_, difference,
                                           gpu::source_of(pass).text));
    }
    if (contender.in_place) call.output = input_.get();
    return median_microseconds([&] { executor_->run(call); }, 1);
  }

 private:
  static constexpr std::size_t checked_bytes = buffer_bytes / 32;

  gpu::Device& device_;
  gpu::TableStore tables_;
  std::shared_ptr<void> input_ = device_.allocate(buffer_bytes);
  std::shared_ptr<void> output_ = device_.allocate(buffer_bytes);
  std::shared_ptr<void> expected_ = device_.allocate(checked_bytes);
  std::string label_;
  std::unique_ptr<Executor> executor_;
};

void measure(const std::vector<Shape>& shapes, int count, const std::string& path) {
  const std::unique_ptr<gpu::Device> device = cuda::make_device(cuda::Context::for_planning());
  const std::vector<Contender> contenders = list_contenders(shapes, device->model(), count);
  Track track(*device);
  std::ofstream file(path);
  constexpr std::size_t kernels_at_a_time = 256;
  for (std::size_t first = 0; first < contenders.size(); first += kernels_at_a_time) {
    const auto some = std::span(contenders).subspan(first, std::min(kernels_at_a_time, contenders.size() - first));
    compile_all(some, *device);
    for (const Contender& each : some) {
      file << row_of(each.label, {track.microseconds_of(each), device->model(), each.candidate.work}) << '\n';
    }
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

void fit(const std::vector<std::string>& paths) {
  Timings timings;
  for (const std::string& path : paths) read_timings(path, timings);
  if (timings.empty()) throw std::runtime_error("there are no timings in these files");
  const planner::CostModel model = fit_model(planner::fitted_model, timings);
  fmt::print(
      "{}\nOver {} passes the model's choice takes {:.3f} times as long as the best candidate; before, {:.3f}.\n",
      text_of(model), timings.size(), regret_of(model, timings), regret_of(planner::fitted_model, timings));
}

}  // namespace
}  // namespace fusefft::bench

int main(int count, char** words) try {
  using namespace fusefft::bench;
  CLI::App app("Tunes the planner's cost model.", "fusefft-tune");
  app.require_subcommand(1);
  std::string shapes;
  std::string output = "timings.tsv";
  int candidates = 16;
  CLI::App& measuring = *app.add_subcommand("measure", "Time candidate kernels on the GPU");
  measuring.add_option("SHAPES", shapes, "As for fusefft-bench")->required()->check(CLI::ExistingFile);
  measuring.add_option("-o,--output", output, "The timings file")->check(CLI::NonexistentPath)->capture_default_str();
  measuring.add_option("--candidates", candidates, "For each pass")->check(CLI::Range(1, 1000))->capture_default_str();
  measuring.callback([&] { measure(read_shapes(shapes), candidates, output); });

  std::vector<std::string> timings;
  CLI::App& fitting = *app.add_subcommand("fit", "Print the constants for src/planner/cost.cpp");
  fitting.add_option("TIMINGS", timings, "Files from measure")->required()->check(CLI::ExistingFile);
  fitting.callback([&] { fit(timings); });
  CLI11_PARSE(app, count, words);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fusefft-tune: %s\n", error.what());
  return 1;
}
