// fusefft-tune: times the planner's candidates for each pass of some shapes, and fits the cost model to such timings.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <future>
#include <limits>
#include <random>
#include <set>
#include <thread>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "bench/fit.hpp"
#include "bench/scratch.hpp"
#include "bench/shapes.hpp"
#include "bench/timing.hpp"
#include "cuda/cuda_device.hpp"
#include "gpu/kernel_source.hpp"
#include "gpu/recipe_executor.hpp"
#include "planner/planner.hpp"
#include "planner/tile_search.hpp"
#include "problem/validate.hpp"

namespace fusefft::bench {
namespace {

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
    for (const planner::Sweep& sweep : planner::choose_recipe(transform, gpu).sweeps) {
      for (const planner::Pass& pass : sweep.passes) {
        const std::string label = fmt::format("{} {} {} {} {} pass {}", shape.kind_name, shape.precision_name,
                                              shape.dimensions, shape.batch, shape.layout_name, ++number);
        const bool in_place = pass.job.from == pass.job.to || (sweep.from == sweep.to && sweep.passes.size() == 1);
        for (planner::Candidate& candidate : draw_candidates(pass.job, gpu, count))
          contenders.push_back({label, std::move(candidate), in_place});
      }
    }
  }
  return contenders;
}

/// Fills the kernel cache, on every core.
void compile_all(std::span<const Contender> contenders, gpu::Device& device) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::thread::hardware_concurrency());
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t index = next++; index < contenders.size(); index = next++) {
        device.compile(gpu::source_of(contenders[index].candidate.pass));
      }
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

void measure(const std::vector<Shape>& shapes, int count, const std::string& path) {
  if (env_int("DRY", 0)) {
    precompile(list_contenders(shapes, planner::model_named(getenv("GPU")), count));
    return;
  }
  const std::unique_ptr<gpu::Device> device = cuda::make_device(cuda::Context::for_planning());
  gpu::TableStore tables(*device);
  const std::vector<Contender> contenders = list_contenders(shapes, planner::model_named(getenv("GPU")), count);

  constexpr std::size_t buffer_bytes = std::size_t{4} << 30;
  const std::shared_ptr<void> input = device->allocate(buffer_bytes);
  const std::shared_ptr<void> output = device->allocate(buffer_bytes);
  std::ofstream file(path);
  std::unique_ptr<Executor> executor;  // outlives its turn, so that the next one shares its tables
  constexpr std::size_t kernels_at_a_time = 256;
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    if (index % kernels_at_a_time == 0) {
      compile_all(std::span(contenders).subspan(index, std::min(kernels_at_a_time, contenders.size() - index)),
                  *device);
    }
    const auto& [label, candidate, in_place] = contenders[index];
    planner::Pass pass = candidate.pass;
    pass.job.from = planner::Role::source;
    pass.job.to = planner::Role::target;
    if (index == 0 || label != contenders[index - 1].label) {
      fill_random(input.get(), buffer_bytes,
                  kernel::is_narrow(pass.job.input.medium) ? 2 : complex_bytes(pass.job.precision) / 2);
    }
    executor = gpu::make_executor({.sweeps = {{.passes = {pass}, .scales = true}}}, {}, {}, *device, tables);
    const Call call{.input = input.get(),
                    .output = (in_place ? input : output).get(),
                    .scale = 1 / std::sqrt(point_count(pass.job.axes))};
    const double microseconds = median_microseconds([&] { executor->run(call); }, 1);
    file << row_of(label, {microseconds, device->model(), candidate.work}) << '\t' << serialise(pass) << std::endl;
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
  measuring.add_option("SHAPES", shapes, "As for fusefft-bench, of at most 2 GiB each")
      ->required()
      ->check(CLI::ExistingFile);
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
