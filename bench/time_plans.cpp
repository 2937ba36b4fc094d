// fusefft-time-plans cufft|fusefft SHAPES, for planning.py. For each shape it prints the milliseconds that planning and
// the first execution take, and then those of planning again.
#include <chrono>
#include <cstdio>
#include <optional>

#include <fusefft/buffer.hpp>

#include "bench/contestant.hpp"
#include "bench/timing.hpp"
#include "support/text.hpp"

namespace fusefft::bench {
namespace {

double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void time_plans(const Contestant& contestant, const std::vector<cli::ShapeRow>& shapes) {
  std::int64_t bytes = 0;
  for (const cli::ShapeRow& shape : shapes)
    bytes = std::max(bytes, std::max(shape.input_reals(), shape.output_reals()) * shape.real_bytes());
  void* input = nullptr;
  void* output = nullptr;
  check(cudaMalloc(&input, bytes));
  check(cudaMalloc(&output, bytes));
  check(cudaMemset(input, 0, bytes));
  check(cudaDeviceSynchronize());
  for (const cli::ShapeRow& shape : shapes) {
    std::optional<ContestantPlan> plan;
    const double first = milliseconds([&] {
      plan.emplace(contestant, shape).run(input, output);
      check(cudaDeviceSynchronize());
    });
    plan.reset();
    print("{}\t{:.3f}\t{:.3f}\n", shape.text(), first, milliseconds([&] { plan.emplace(contestant, shape); }));
  }
}

}  // namespace
}  // namespace fusefft::bench

int main(int count, char** words) try {
  using namespace fusefft;
  if (count != 3) throw std::runtime_error("expected cufft or fusefft, and a file of shapes");
  bench::time_plans(std::string_view(words[1]) == "cufft" ? bench::open_nvidia() : bench::open_fusefft(),
                    cli::read_shapes(words[2]));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fusefft-time-plans: %s\n", error.what());
  return 1;
}
