// fusefft-bench-pipelines: each pipeline as one plan, beside the best that cuFFT allows. docs/performance.md has the
// method.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <list>

#include <CLI/CLI.hpp>

#include "bench/difference.hpp"
#include "bench/pipelines/tasks.hpp"
#include "bench/timing.hpp"
#include "cuda/cuda_device.hpp"

namespace fusefft::bench {
namespace {

class Bench {
 public:
  const Arrays& arrays() const { return arrays_; }

  void run(const Task& task) {
    fill_random(arrays_.input, array_bytes, task.real_bytes);
    fill_random(arrays_.taps, array_bytes / 8, task.real_bytes);
    shop_.separately(nvidia_, task.setting)();
    const Work fused = plan_fused(task);
    keep_result(task, fused, expected_);

    double separate = INFINITY;
    double best = INFINITY;
    double apart = INFINITY;
    for (const std::vector<Move>& way : task.ways) {
      separate = std::min(separate, check_and_time(task, shop_.separately(nvidia_, way)));
      best = std::min({best, separate, check_and_time(task, shop_.at_best(nvidia_, way))});
      apart = std::min(apart, check_and_time(task, shop_.separately(fusefft_, way)));
    }
    const double ours = check_and_time(task, fused);
    print("{:<28}{:>10.0f}{:>10.0f}{:>10.0f}{:>10.0f}{:>10.2f}\n", task.name, separate, best, apart, ours, best / ours);
  }

 private:
  void* allocate() { return memory_.emplace_back(array_bytes, 1, Device::cuda).address(); }

  Work plan_fused(const Task& task) const {
    const auto plans = std::make_shared<std::vector<Pipeline>>();
    for (const Stage& stage : task.fused) {
      Pipeline& plan = plans->emplace_back(stage.operation, Options{.device = Device::cuda});
      if (std::holds_alternative<Convolution>(stage.operation)) plan.set_filter(arrays_.taps);
    }
    return [this, plans, &task] {
      for (std::size_t index = 0; index < plans->size(); ++index) {
        (*plans)[index].execute(index == 0 ? arrays_.input : arrays_.first_middle,
                                index + 1 == plans->size() ? arrays_.output : arrays_.first_middle,
                                task.fused[index].run);
      }
    };
  }

  void keep_result(const Task& task, const Work& work, void* place) const {
    check(cudaMemsetAsync(arrays_.output, 0xff, array_bytes));  // NaN
    work();
    const Body copy = formatted("write({}, i, [&] {{ {} }}());", place, task.result);
    shop_.separately(nvidia_, {{.kernel = copy, .count = task.result_count}})();
  }

  double check_and_time(const Task& task, const Work& work) const {
    keep_result(task, work, shop_.spare_input);
    const double difference =
        relative_difference({shop_.spare_input, 1}, {expected_, 1}, 1, task.result_count, task.real_bytes);
    if (!(difference <= task.tolerance))
      throw std::runtime_error(formatted("the results differ by {:.1e}", difference));
    return median_microseconds(work, 9);
  }

  Contestant nvidia_ = open_nvidia();
  Contestant fusefft_ = open_fusefft();
  std::unique_ptr<gpu::Device> device_ = cuda::make_device(cuda::Context::for_planning());
  std::list<Memory> memory_;
  Arrays arrays_{allocate(), allocate(), allocate(), allocate(), allocate(), allocate()};
  Workshop shop_{*device_, allocate(), allocate()};
  void* expected_ = allocate();
};

}  // namespace
}  // namespace fusefft::bench

int main(int count, char** words) try {
  using namespace fusefft::bench;
  CLI::App app("Times fused pipelines beside cuFFT with kernels or callbacks. Needs 24 GiB.",
               "fusefft-bench-pipelines");
  std::string only;
  app.add_option("NAME", only, "Runs only the pipelines whose names have this in them");
  CLI11_PARSE(app, count, words);

  setenv("FUSEFFT_EFFORT", "tuned", 0);
  Bench bench;
  fusefft::print("{:<28}{:>20}{:>20}\n{:<28}{:>10}{:>10}{:>10}{:>10}{:>10}\n", "", "cuFFT", "FuseFFT",
                 "times in microseconds", "apart", "at best", "apart", "fused", "speed-up");
  int status = 0;
  for (const Task& task : tasks_for(bench.arrays())) {
    try {
      if (task.name.contains(only)) bench.run(task);
    } catch (const std::runtime_error& error) {
      fusefft::print("{:<28}FAILED: {}\n", task.name, error.what());
      status = 1;
    }
    std::fflush(stdout);
  }
  return status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fusefft-bench-pipelines: %s\n", error.what());
  return 1;
}
