// fusefft-tune: times several recipes for each of some shapes, and fits the cost model to such timings.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>

#include <CLI/CLI.hpp>

#include "bench/contenders.hpp"
#include "bench/difference.hpp"
#include "bench/fit.hpp"
#include "bench/timing.hpp"
#include "cli/shapes.hpp"
#include "cuda/cuda_device.hpp"
#include "gpu/kernel_source.hpp"
#include "gpu/recipe_executor.hpp"
#include "planner/describe.hpp"
#include "problem/footprint.hpp"
#include "problem/validate.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace fusefft::bench {
namespace {

constexpr std::int64_t buffer_bytes = std::int64_t{2} << 30;

struct Race {
  std::string label;
  Transform transform;
  std::vector<planner::Recipe> recipes;
};

/// Also fills the kernel cache.
Race prepare_race(const cli::ShapeRow& shape, gpu::Device& device, int count) {
  const Transform transform = validate(shape.problem(), {.may_overwrite_input = true}).front();
  if (std::max(footprint(transform, Side::input).end, footprint(transform, Side::output).end) > buffer_bytes / 2) {
    throw std::runtime_error(formatted("cannot time {} with a batch of {}: it has over 1 GiB. Lower the batch.",
                                       shape.dimensions, shape.batch));
  }
  Race race{shape.text(), transform, draw_contenders(transform, device.model(), count)};
  std::ranges::replace(race.label, '\t', ' ');
  std::erase_if(race.recipes, [](const planner::Recipe& recipe) { return recipe.work_bytes() > buffer_bytes; });
  for (const planner::Recipe& recipe : race.recipes) {
    for (const planner::Sweep& sweep : recipe.sweeps) {
      for (const planner::Trip& trip : sweep.trips) device.load(gpu::source_of(trip));
    }
  }
  return race;
}

/// Times the recipes of a race, and holds each to the result of the first.
class Track {
 public:
  explicit Track(gpu::Device& device) : device_(device), tables_(device) {}

  double microseconds_of(const Race& race, const planner::Recipe& recipe) {
    // The last one lives until here, so that this one shares its tables.
    executor_ = gpu::make_executor(recipe, {}, {}, device_, tables_);
    const Transform& transform = race.transform;
    const bool narrow = transform.input.storage != Storage::full;
    const std::size_t real_bytes = narrow ? 2 : complex_bytes(transform.precision) / 2;
    const std::size_t input_bytes = footprint(transform, Side::input).end;
    const std::size_t output_bytes = footprint(transform, Side::output).end;
    const bool first = &recipe == &race.recipes.front();
    if (first) fill_random(original_.get(), input_bytes, real_bytes);
    check(cudaMemcpyAsync(input_.get(), original_.get(), input_bytes, cudaMemcpyDefault));
    check(cudaMemsetAsync(output_.get(), 0xff, output_bytes));  // NaN

    const Call call{.input = input_.get(),
                    .output = output_.get(),
                    .work_area = work_area_.get(),
                    .scale = 1 / std::sqrt(point_count(transform.axes))};
    executor_->run(call);
    if (first) check(cudaMemcpyAsync(expected_.get(), output_.get(), output_bytes, cudaMemcpyDefault));
    const double difference =
        relative_difference({output_.get(), 1}, {expected_.get(), 1}, 1, output_bytes / real_bytes, real_bytes);
    if (!(difference < (narrow ? 1e-3 : 2e-6))) {
      throw std::runtime_error(
          formatted("two recipes for {} differ by {:.1e}. One is:\n{}", race.label, difference, describe(recipe)));
    }
    return median_microseconds([&] { executor_->run(call); }, 3);
  }

 private:
  gpu::Device& device_;
  gpu::TableStore tables_;
  std::shared_ptr<void> original_ = device_.allocate(buffer_bytes);
  std::shared_ptr<void> input_ = device_.allocate(buffer_bytes);
  std::shared_ptr<void> output_ = device_.allocate(buffer_bytes);
  std::shared_ptr<void> expected_ = device_.allocate(buffer_bytes);
  std::shared_ptr<void> work_area_ = device_.allocate(buffer_bytes);
  std::shared_ptr<const Executor> executor_;
};

/// @return False if some recipes disagreed.
bool measure(const std::vector<cli::ShapeRow>& shapes, int count, const std::string& path) {
  const std::unique_ptr<gpu::Device> device = cuda::make_device(cuda::Context::for_planning());
  std::vector<std::function<Race()>> preparations;
  preparations.reserve(shapes.size());
  for (const cli::ShapeRow& shape : shapes)
    preparations.emplace_back([&] { return prepare_race(shape, *device, count); });
  Track track(*device);
  std::ofstream file(path);
  bool all_agreed = true;
  for (const Race& race : in_parallel(preparations)) {
    for (const planner::Recipe& recipe : race.recipes) {
      try {
        file << row_of(race.label, track.microseconds_of(race, recipe), recipe, device->model()) << '\n' << std::flush;
      } catch (const std::runtime_error& error) {
        print("FAILED: {}\n", error.what());
        all_agreed = false;
      }
    }
  }
  if (!file) throw std::runtime_error("cannot write " + path);
  return all_agreed;
}

void fit(const std::vector<std::string>& paths) {
  Timings timings;
  for (const std::string& path : paths) read_timings(path, timings);
  if (timings.empty()) throw std::runtime_error("there are no timings in these files");
  const planner::CostModel model = fit_model(planner::fitted_costs, timings);
  print("{}\nOver {} shapes the model's choice takes {:.3f} times as long as the best contender; before, {:.3f}.\n",
        text_of(model), timings.size(), regret_of(model, timings), regret_of(planner::fitted_costs, timings));
}

}  // namespace
}  // namespace fusefft::bench

int main(int count, char** words) try {
  using namespace fusefft::bench;
  CLI::App app("Tunes the planner's cost model.", "fusefft-tune");
  app.require_subcommand(1);
  std::string shapes;
  std::string output = "timings.tsv";
  int contenders = 12;
  bool succeeded = true;
  CLI::App& measuring = *app.add_subcommand("measure", "Time several recipes for each shape on the GPU");
  measuring.add_option("SHAPES", shapes, "As for fusefft-bench")->required()->check(CLI::ExistingFile);
  measuring.add_option("-o,--output", output, "The timings file")->check(CLI::NonexistentPath)->capture_default_str();
  measuring.add_option("--contenders", contenders, "For each shape")->check(CLI::Range(1, 1000))->capture_default_str();
  measuring.callback([&] { succeeded = measure(fusefft::cli::read_shapes(shapes), contenders, output); });

  std::vector<std::string> timings;
  CLI::App& fitting = *app.add_subcommand("fit", "Print the constants for src/planner/cost_model.cpp");
  fitting.add_option("TIMINGS", timings, "Files from measure")->required()->check(CLI::ExistingFile);
  fitting.callback([&] { fit(timings); });
  CLI11_PARSE(app, count, words);
  return succeeded ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fusefft-tune: %s\n", error.what());
  return 1;
}
