#include "bench/pipelines/apart.hpp"

#include <algorithm>
#include <memory>

#include "bench/timing.hpp"
#include "cuda/nvrtc.hpp"
#include "support/integers.hpp"

namespace fusefft::bench {
namespace {

constexpr std::string_view helpers = R"(
template <class T> static T read(unsigned long address, unsigned index) { return __ldg((const T*)address + index); }
template <class T> static void write(unsigned long address, unsigned index, T value) { ((T*)address)[index] = value; }
static float2 operator*(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
)";

struct End {
  std::string type;
  std::int64_t count = 0;
  cufftXtCallbackType callback = CUFFT_CB_UNDEFINED;
};

End end_of(const cli::ShapeRow& shape, bool is_input) {
  const bool is_real = shape.kind == (is_input ? Kind::real_to_complex : Kind::complex_to_real);
  const bool is_double = shape.precision() == Precision::float64;
  const int callback = (is_input ? 0 : CUFFT_CB_ST_COMPLEX) + (is_real ? CUFFT_CB_LD_REAL : 0) + (is_double ? 1 : 0);
  return {.type = formatted("{}{}", is_double ? "double" : "float", is_real ? "" : "2"),
          .count = (is_input ? shape.input_reals() : shape.output_reals()) / (is_real ? 1 : 2),
          .callback = static_cast<cufftXtCallbackType>(callback)};
}

/// A thread fetches all its elements before it puts any, so that its reads are in flight together.
Work kernel_for(gpu::Device& device, std::int64_t count, int each, const std::string& type, const Body& fetch,
                const Body& put) {
  constexpr int threads = 256;
  const auto kernel = device.load({.name = "stage",
                                   .text = formatted(R"({0}
static {1} fetch(unsigned i) {{ {2} }}
static void put(unsigned i, {1} value) {{ {3} }}
extern "C" __global__ __launch_bounds__({4}) void stage(int) {{
  const unsigned first = blockIdx.x * {4} * {5} + threadIdx.x;
  {1} values[{5}];
  for (int k = 0; k < {5}; ++k) values[k] = fetch(min(first + k * {4}, {6}u - 1));
  for (int k = 0; k < {5}; ++k) if (first + k * {4} < {6}u) put(first + k * {4}, values[k]);
}})",
                                                     helpers, type, fetch, put, threads, each, count),
                                   .threads = threads,
                                   .may_read_early = true});
  return [&device, kernel, blocks = static_cast<unsigned>(divide_up<std::int64_t>(count, threads * each))] {
    const int nothing = 0;
    device.submit([&] { kernel->launch({.blocks = blocks, .threads = threads}, &nothing); });
  };
}

Callback callback_for(const gpu::Device& device, const End& end, const Body& body, bool loads) {
  const std::string text =
      loads
          ? formatted("{}{} load(void*, unsigned long long offset, void*, void*) {{ const unsigned i = offset; {} }}",
                      helpers, end.type, body)
          : formatted(
                "{}void store(void*, unsigned long long offset, {} value, void*, void*) {{ const unsigned i = offset; "
                "{} }}",
                helpers, end.type, body);
  return {
      end.callback, loads ? "load" : "store",
      cuda::compile({.name = "callback", .text = text}, device.model().architecture, cuda::Product::linkable).image};
}

Work in_turn(std::vector<Work> works) {
  return [all = std::move(works)] {
    for (const Work& work : all) work();
  };
}

Work prepare(const Workshop& shop, const Contestant& library, const Move& move, bool links_load, bool links_store) {
  if (!move.kernel.empty()) return kernel_for(shop.device, move.count, 1, "int", "return 0;", move.kernel);
  constexpr int each = 4;
  const End input = end_of(move.shape, true);
  const End output = end_of(move.shape, false);
  std::vector<Callback> callbacks;
  if (links_load) callbacks.push_back(callback_for(shop.device, input, move.load, true));
  if (links_store) callbacks.push_back(callback_for(shop.device, output, move.store, false));
  void* from = move.load.empty() ? move.from : shop.spare_input;
  void* to = move.store.empty() ? move.to : shop.spare_output;

  std::vector<Work> works;
  if (!move.load.empty() && !links_load) {
    works.push_back(
        kernel_for(shop.device, input.count, each, input.type, move.load, formatted("write({}, i, value);", from)));
  }
  works.emplace_back([=, plan = std::make_shared<ContestantPlan>(library, move.shape, callbacks),
                      direction = move.direction] { plan->run(from, to, direction); });
  if (!move.store.empty() && !links_store) {
    works.push_back(kernel_for(shop.device, output.count, each, output.type,
                               formatted("return read<{}>({}, i);", output.type, to), move.store));
  }
  return in_turn(works);
}

}  // namespace

Work Workshop::separately(const Contestant& library, const std::vector<Move>& moves) const {
  std::vector<Work> works;
  works.reserve(moves.size());
  for (const Move& move : moves) works.push_back(prepare(*this, library, move, false, false));
  return in_turn(works);
}

Work Workshop::at_best(const Contestant& library, const std::vector<Move>& moves) const {
  std::vector<Work> works;
  for (const Move& move : moves) {
    std::vector<std::pair<double, Work>> ways;
    for (const auto& [load, store] : {std::pair{false, false}, {true, false}, {false, true}, {true, true}}) {
      if ((load && move.load.empty()) || (store && move.store.empty())) continue;
      const Work work = prepare(*this, library, move, load, store);
      ways.emplace_back(median_microseconds(work, 3), work);
    }
    works.push_back(std::ranges::min(ways, {}, &std::pair<double, Work>::first).second);
  }
  return in_turn(works);
}

}  // namespace fusefft::bench
