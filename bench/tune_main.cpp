// fusefft-tune: times the planner's candidates for each pass of some shapes, as data for fit_cost.py.
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <fstream>
#include <future>
#include <limits>
#include <random>
#include <set>
#include <thread>

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

#include "bench/shapes.hpp"
#include "bench/timing.hpp"
#include "cuda/cuda_device.hpp"
#include "gpu/kernel_source.hpp"
#include "gpu/recipe_executor.hpp"
#include "planner/planner.hpp"
#include "planner/tile_search.hpp"
#include "problem/validate.hpp"
#include "bench/scratch.hpp"

namespace fusefft::bench {
namespace {

struct Contender {
  std::string label;  ///< The same for all candidates of one pass.
  planner::Candidate candidate;
};

/// The first half are the best by the cost model; the others are drawn from further down, to show where it errs.
std::vector<planner::Candidate> draw_candidates(const planner::Job& job, const planner::GpuModel& gpu, int count) {
  std::vector<planner::Candidate> candidates = planner::best_candidates(job, gpu, env_int("POOL", 10) * count);
  if (std::ssize(candidates) <= count) return candidates;
  std::shuffle(candidates.begin() + count / env_int("TOP", 2), candidates.end(), std::mt19937(job.line_count()));
  candidates.resize(count);
  return candidates;
}

std::vector<Contender> list_contenders(const std::vector<Shape>& shapes, planner::GpuModel gpu, int count) {
  gpu.scratch_bytes = std::numeric_limits<int>::max();  // whole batches, so that the data comes from memory
  std::vector<Contender> contenders;
  std::set<std::string> seen;
  for (const Shape& shape : shapes) {
    if (shape.is_half()) continue;
    int number = 0;
    for (const planner::Sweep& sweep : planner::choose_recipe(validate(shape.problem(), true).front(), gpu).sweeps) {
      for (const planner::Pass& pass : sweep.passes) {
        const std::string label = fmt::format("{} {} {} {} {} pass {}", shape.kind_name, shape.precision_name, shape.dimensions,
                                              shape.batch, shape.layout_name, ++number);
        if (!seen.insert(label).second) continue;
        int rank = 0;
        for (planner::Candidate& candidate : draw_candidates(pass.job, gpu, count)) {
          contenders.push_back({label, candidate});
          if (rank++ < env_int("PREFETCH", 0)) for (auto& v : prefetch_variants(candidate)) contenders.push_back({label, v});
        }
      }
    }
  }
  return contenders;
}

/// Fills the kernel cache, on every core.
void compile_all(const std::vector<Contender>& contenders, gpu::Device& device) {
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

void tune(const std::vector<Shape>& shapes, int count, const std::string& path) {
  if (env_int("DRY", 0)) { precompile(list_contenders(shapes, planner::model_named("H100"), count)); return; }
  const std::unique_ptr<gpu::Device> device = cuda::make_device(cuda::Context::for_planning());
  gpu::TableStore tables(*device);
  const std::vector<Contender> all = list_contenders(shapes, device->model(), count);

  constexpr std::size_t buffer_bytes = std::size_t{4} << 30;
  const std::shared_ptr<void> input = device->allocate(buffer_bytes);
  const std::shared_ptr<void> output = device->allocate(buffer_bytes);
  std::ofstream file(path);
  std::optional<Precision> filled;
  for (std::size_t first = 0; first < all.size(); first += 256) {
  const std::vector<Contender> contenders(all.begin() + first, all.begin() + std::min(all.size(), first + 256));
  compile_all(contenders, *device);
  std::unique_ptr<Executor> previous;
  for (const auto& [label, candidate] : contenders) {
    planner::Pass pass = candidate.pass;
    pass.job.from = planner::Role::source;
    pass.job.to = planner::Role::target;
    if (std::exchange(filled, pass.job.precision) != pass.job.precision) {
      fill_random(input.get(), buffer_bytes / complex_bytes(pass.job.precision) * 2, pass.job.precision);
    }
    auto executor = gpu::make_executor({.sweeps = {{.passes = {pass}}}}, *device, tables);
    const double microseconds = median_microseconds([&] { executor->run({.input = input.get(), .output = output.get()}); }, 1);
    previous = std::move(executor);
    file << fmt::format("{}\t{:.2f}\t{}\n", label, microseconds, serialise(pass));
  }
  file.flush();
  }
}

}  // namespace
}  // namespace fusefft::bench

int main(int count, char** words) try {
  CLI::App app("Times candidate kernels, as data for the planner's cost model.", "fusefft-tune");
  std::string shapes;
  std::string timings = "timings.tsv";
  int candidates = 16;
  app.add_option("SHAPES", shapes, "As for fusefft-bench")->required()->check(CLI::ExistingFile);
  app.add_option("-o,--output", timings, "The timings file")->capture_default_str();
  app.add_option("--candidates", candidates, "For each pass")->check(CLI::Range(1, 1000))->capture_default_str();
  CLI11_PARSE(app, count, words);
  fusefft::bench::tune(fusefft::bench::read_shapes(shapes), candidates, timings);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fusefft-tune: %s\n", error.what());
  return 1;
}
