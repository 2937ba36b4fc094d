// Seeded random plans, on the drop-in and on NVIDIA's library.
#include <algorithm>
#include <optional>
#include <random>
#include <ranges>
#include <set>

#include <fusefft/fusefft.hpp>

#include "bench/contestant.hpp"
#include "harness/elements.hpp"
#include "harness/on_gpu.hpp"
#include "support/text.hpp"

namespace fusefft::test {
namespace {

using Bytes = std::vector<unsigned char>;
using Integers = std::vector<long long>;

/// One side of cuFFT's advanced layout.
struct Embedding {
  Integers embed;
  long long stride = 1;
  long long distance = 1;
};

struct Request {
  Trial trial;  ///< Its layout is what the rest should mean.
  Integers lengths = {};
  long long batch = 1;
  bool basic = true;
  Embedding input = {};
  Embedding output = {};
  bool brings_work_area = false;
};

class RequestMaker {
 public:
  explicit RequestMaker(unsigned seed) : random_(seed) {}

  /// Few lengths, so that plans share kernels, but some for each rule.
  Request next() {
    Request request{
        .trial = {.kind = pick({c2c, r2c, c2r}), .precision = pick({f32, f32, f64}), .in_place = pick({false, true})},
        .lengths =
            pick<Integers>({{1}, {16}, {60}, {257}, {74}, {65536}, {20011}, {12, 40}, {37, 10}, {6, 1, 8}, {4, 5, 9}}),
        .batch = pick({1, 5}),
        .basic = pick({true, false, false}),
        .brings_work_area = pick({false, true})};
    Trial& trial = request.trial;
    trial.direction =
        trial.kind == c2c ? pick({Direction::forward, Direction::inverse}) : packed(trial.kind, f32, {1}, 1).direction;
    if (request.basic) {
      trial.layout = packed(trial.kind, trial.precision, {request.lengths.begin(), request.lengths.end()},
                            request.batch, trial.in_place)
                         .layout;
    } else {
      embed(request);
    }
    return request;
  }

 private:
  template <class Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[random_() % values.size()];
  }

  Embedding embedding(const Request& request, bool halved, bool rows) {
    Embedding side{.embed = request.lengths};
    if (halved) side.embed.back() = side.embed.back() / 2 + 1;
    long long size = 1;
    for (long long& length : side.embed) size *= length += pick({0, 0, 2, 3});
    const bool interleaved = !rows && pick({false, false, true});
    side.stride = rows ? 1 : pick({1, 1, 2});
    side.distance = size * side.stride + pick({0, 0, 1, 4});
    return interleaved ? Embedding{side.embed, request.batch, 1} : side;
  }

  /// In place the two sides cover the same memory, since cuFFT defines nothing else.
  void embed(Request& request) {
    Trial& trial = request.trial;
    const bool padded = trial.in_place && trial.kind != c2c;
    request.input = embedding(request, trial.kind == c2r || padded, padded);
    request.output = trial.in_place ? request.input : embedding(request, trial.kind == r2c, false);
    if (padded) {
      Embedding& real = trial.kind == r2c ? request.input : request.output;
      real.embed.back() *= 2;
      real.distance *= 2;
    }
    Axis axis{.input_stride = request.input.stride, .output_stride = request.output.stride};
    for (std::size_t index = request.lengths.size(); index-- > 0;) {
      axis.length = request.lengths[index];
      trial.layout.axes.insert(trial.layout.axes.begin(), axis);
      axis.input_stride *= request.input.embed[index];
      axis.output_stride *= request.output.embed[index];
    }
    trial.layout.batch = {{request.batch, request.input.distance, request.output.distance}};
  }

  std::mt19937 random_;
};

Lengths lengths_of(const Request& request) { return {request.lengths.begin(), request.lengths.end()}; }

/// For complex to real, the spectrum of real data: cuFFT defines the result for no other.
Bytes random_input(const Request& request, std::size_t bytes) {
  const Elements input(request.trial, Side::input);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  Bytes data(bytes, poison);
  for (std::size_t index = 0; index < input.offsets.size();) {
    std::vector<Exact> entry(point_count(request.trial.layout.axes));
    for (Exact& value : entry) value = {uniform(random), request.trial.kind == c2c ? uniform(random) : 0};
    if (request.trial.kind == c2r) entry = reference_transform(entry, r2c, lengths_of(request), Direction::forward);
    for (const Exact& value : entry) input.write(data.data(), index++, value);
  }
  return data;
}

std::vector<Exact> result_on(const bench::Contestant& library, Request request, const Bytes& data) {
  const Trial& trial = request.trial;
  const cudaDataType complex = trial.precision == f32 ? CUDA_C_32F : CUDA_C_64F;
  const cudaDataType real = trial.precision == f32 ? CUDA_R_32F : CUDA_R_64F;
  const auto embed_of = [&](Embedding& side) { return request.basic ? nullptr : side.embed.data(); };
  cufftHandle plan = 0;
  std::size_t work_size = 0;
  EXPECT_EQ(library.cufftCreate(&plan), CUFFT_SUCCESS);
  EXPECT_EQ(library.cufftSetAutoAllocation(plan, request.brings_work_area ? 0 : 1), CUFFT_SUCCESS);
  EXPECT_EQ(library.cufftXtMakePlanMany(plan, static_cast<int>(request.lengths.size()), request.lengths.data(),
                                        embed_of(request.input), request.input.stride, request.input.distance,
                                        trial.kind == r2c ? real : complex, embed_of(request.output),
                                        request.output.stride, request.output.distance,
                                        trial.kind == c2r ? real : complex, request.batch, &work_size, complex),
            CUFFT_SUCCESS);
  const Buffer work_area(Bytes(request.brings_work_area ? work_size : 0, poison));
  if (work_area.size() > 0) {
    EXPECT_EQ(library.cufftSetWorkArea(plan, work_area.address()), CUFFT_SUCCESS);
  }
  const Buffer input(data);
  const Buffer separate(Bytes(data.size(), poison));
  const Buffer<unsigned char>& output = trial.in_place ? input : separate;
  EXPECT_EQ(library.cufftXtExec(plan, input.address(), output.address(),
                                trial.direction == Direction::forward ? CUFFT_FORWARD : CUFFT_INVERSE),
            CUFFT_SUCCESS);
  const Bytes result = output.to_vector();
  EXPECT_EQ(library.cufftDestroy(plan), CUFFT_SUCCESS);
  return Elements(trial, Side::output).read(result.data());
}

constexpr int seeds = 16;
constexpr int plans_per_seed = 64;

class Differential : public NeedsGpu, public testing::WithParamInterface<int> {};

TEST_P(Differential, AgreesWithNvidia) {
  EXPECT_CUDA(cudaSetDevice(0));  // NVIDIA's first execution fails on a thread that has no context yet
  const bench::Contestant nvidia = bench::open_nvidia();
  const bench::Contestant ours = bench::open_fusefft();
  RequestMaker maker(GetParam());
  for (int count = 0; count < plans_per_seed; ++count) {
    const Request request = maker.next();
    SCOPED_TRACE(testing::Message() << request.trial << (request.basic ? ", basic" : ""));
    std::int64_t last = 0;
    for (const Side side : {Side::input, Side::output}) {
      last = std::max(last, std::ranges::max(Elements(request.trial, side).offsets));
    }
    const Bytes data = random_input(request, last + 64);
    EXPECT_LE(relative_error(result_on(ours, request, data), result_on(nvidia, request, data)),
              2 * accuracy_bound(request.trial.precision, lengths_of(request)));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Differential, testing::Range(0, seeds));

using Nvidias = NeedsGpu;

/// None if the library refuses it.
std::optional<std::size_t> work_size_on(const bench::Contestant& library, Integers lengths, long long batch,
                                        std::array<cudaDataType, 3> types) {
  cufftHandle plan = 0;
  std::size_t bytes = 0;
  EXPECT_EQ(library.cufftCreate(&plan), CUFFT_SUCCESS);
  const cufftResult status =
      library.cufftXtGetSizeMany(plan, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1, 0, types[0],
                                 nullptr, 1, 0, types[1], batch, &bytes, types[2]);
  EXPECT_EQ(library.cufftDestroy(plan), CUFFT_SUCCESS);
  return status == CUFFT_SUCCESS ? std::optional(bytes) : std::nullopt;
}

TEST_F(Nvidias, DataTypesAreAllTaken) {
  EXPECT_CUDA(cudaSetDevice(0));
  const bench::Contestant nvidia = bench::open_nvidia();
  const bench::Contestant ours = bench::open_fusefft();
  const std::array all{CUDA_R_16F, CUDA_C_16F, CUDA_R_16BF, CUDA_C_16BF,
                       CUDA_R_32F, CUDA_C_32F, CUDA_R_64F,  CUDA_C_64F};
  int taken = 0;
  for (const auto [input, output, execution] : std::views::cartesian_product(all, all, all)) {
    if (!work_size_on(nvidia, {16}, 1, {input, output, execution})) continue;
    ++taken;
    EXPECT_TRUE(work_size_on(ours, {16}, 1, {input, output, execution})) << input << ' ' << output << ' ' << execution;
  }
  EXPECT_GE(taken, 12);
}

TEST_F(Nvidias, WorkSizeIsAboveZeroWhereverOursIs) {
  EXPECT_CUDA(cudaSetDevice(0));
  const bench::Contestant nvidia = bench::open_nvidia();
  const bench::Contestant ours = bench::open_fusefft();
  int reported = 0;
  for (const Integers& lengths : {Integers{16411},
                                  {32749},
                                  {65537},
                                  {78125},
                                  {1 << 17},
                                  {1 << 20},
                                  {1 << 24},
                                  {1 << 26},
                                  {1 << 17, 128},
                                  {128, 1 << 17},
                                  {16411, 512},
                                  {512, 16411},
                                  {4096, 4096},
                                  {512, 512, 512}}) {
    for (const auto& types : {std::array{CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
                              {CUDA_C_16F, CUDA_C_16F, CUDA_C_16F},
                              {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F},
                              {CUDA_C_64F, CUDA_R_64F, CUDA_C_64F}}) {
      const long long batch = std::max(1LL, (1 << 25) / std::ranges::fold_left(lengths, 1LL, std::multiplies{}));
      if (work_size_on(ours, lengths, batch, types) == 0U) continue;
      ++reported;
      EXPECT_NE(work_size_on(nvidia, lengths, batch, types), 0U) << joined(lengths, "x") << " of type " << types[0];
    }
  }
  EXPECT_GT(reported, 0);
}

TEST(DifferentialPlans, ReachEveryRule) {
  std::set<std::string> missing{"Rader",         "by Bluestein", "convolution of",
                                "with twiddles", " by 40 as",    "through shared memory"};
  RequestMaker maker(0);
  for (int count = 0; count < seeds * plans_per_seed && !missing.empty(); ++count) {
    if (count % plans_per_seed == 0) maker = RequestMaker(count / plans_per_seed);
    const Trial trial = maker.next().trial;
    const std::string text = explain(Problem::strided(trial.kind, trial.precision, trial.layout), {}, "H100");
    std::erase_if(missing, [&](const std::string& words) { return text.contains(words); });
  }
  EXPECT_TRUE(missing.empty()) << joined(missing, ", ");
}

}  // namespace
}  // namespace fusefft::test
