#include "cufft/pointer_callbacks.hpp"

#include "cufft/fixture.hpp"

namespace fusefft::test {
namespace {

/// The data on one side of a plan, with the callback that reaches it.
template <class Value>
class Guarded {
 public:
  explicit Guarded(const std::vector<Value>& values) : data_(values), calls_(std::vector<int>(values.size())) {}

  void attach(cufftHandle plan, bool stores, int shared_bytes) {
    constexpr bool real = std::floating_point<Value>;
    constexpr bool wide = sizeof(Value) == (real ? 8 : 16);
    const auto type = static_cast<cufftXtCallbackType>((stores ? 4 : 0) + (real ? 2 : 0) + (wide ? 1 : 0));
    pointer_ = stores ? nullptr : static_cast<void*>(this);  // neither is memory of the GPU's
    behind_.assign(std::vector{behind(shared_bytes)});
    void* function = pointer_callback(type);
    void* info = behind_.address();
    EXPECT_CUFFT(cufftXtSetCallback(plan, &function, type, &info));
    EXPECT_CUFFT(cufftXtSetCallbackSharedSize(plan, type, shared_bytes));
  }

  Behind behind(int shared_bytes) { return {data_.address(), pointer_, calls_.data(), shared_bytes}; }
  void* pointer() const { return pointer_; }
  std::vector<Value> values() const { return data_.to_vector(); }
  std::vector<int> calls() const { return calls_.to_vector(); }

 private:
  Buffer<Value> data_;
  Buffer<int> calls_;
  Buffer<Behind> behind_{1};
  void* pointer_ = data_.address();
};

template <class Input, class Output>
void expect_right(cufftType type, std::vector<int> lengths, int batch) {
  SCOPED_TRACE(testing::Message() << "type " << type << ", last length " << lengths.back());
  std::size_t rows = batch;
  for (const int length : std::span(lengths).first(lengths.size() - 1)) rows *= length;
  const std::size_t last = lengths.back();
  const auto values = random_values<Input>(rows * (std::floating_point<Output> ? last / 2 + 1 : last));
  Guarded<Input> input(values);
  Guarded<Output> output(std::vector<Output>(rows * (std::floating_point<Input> ? last / 2 + 1 : last)));
  cufftHandle plan = 0;
  EXPECT_CUFFT(cufftPlanMany(&plan, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1, 0, nullptr, 1, 0,
                             type, batch));
  input.attach(plan, false, 16 << 10);
  output.attach(plan, true, 0);
  const OwnStream stream;
  EXPECT_CUFFT(cufftSetStream(plan, stream.handle));
  run_as_graph(stream.handle,
               [&] { EXPECT_CUFFT(cufftXtExec(plan, input.pointer(), output.pointer(), CUFFT_FORWARD)); });
  const Direction direction = std::floating_point<Output> ? Direction::inverse : Direction::forward;
  EXPECT_TRUE(is_transform_of(output.values(), values, {lengths.begin(), lengths.end()}, direction, 6));
  EXPECT_THAT(input.calls(), testing::Each(2));  // the graph ran twice
  EXPECT_THAT(output.calls(), testing::Each(2));
  EXPECT_CUFFT(cufftDestroy(plan));
}

TEST_F(Cufft, AllEightTypesOfPointerAreCalledOnceForEachElementInAGraph) {
  expect_right<Complex, Complex>(CUFFT_C2C, {131}, 3);
  expect_right<Wide, Wide>(CUFFT_Z2Z, {4, 5, 6}, 1);
  expect_right<float, Complex>(CUFFT_R2C, {37, 10}, 2);
  expect_right<double, Wide>(CUFFT_D2Z, {1}, 1);
  expect_right<Complex, float>(CUFFT_C2R, {12, 40}, 2);
  expect_right<Wide, double>(CUFFT_Z2D, {20011}, 2);
}

TEST_F(Cufft, OffsetsCountFromTheWholeBatchThoughItGoesInPortions) {
  expect_right<Complex, Complex>(CUFFT_C2C, {8192}, 301);
}

TEST_F(Cufft, OffsetsIncludeStridesAndPadding) {
  std::array lengths{2, 3, 4};
  std::array embed{2, 4, 5};
  EXPECT_CUFFT(
      cufftMakePlanMany(plan, 3, lengths.data(), embed.data(), 2, 83, lengths.data(), 1, 24, CUFFT_C2C, 2, &work_size));
  const auto spread = random_values<Complex>(166);
  std::vector<Complex> values;
  std::vector<int> calls(spread.size());
  for (int index = 0; index < 48; ++index) {
    const int offset = index / 24 * 83 + ((index / 12 % 2 * 4 + index / 4 % 3) * 5 + index % 4) * 2;
    values.push_back(spread[offset]);
    calls[offset] = 1;
  }
  Guarded<Complex> input(spread);
  Buffer<Complex> output(48);
  input.attach(plan, false, 0);
  EXPECT_CUFFT(cufftXtExec(plan, input.pointer(), output.address(), CUFFT_FORWARD));
  EXPECT_TRUE(is_transform_of(output.to_vector(), values, {2, 3, 4}, Direction::forward, 2));
  EXPECT_EQ(input.calls(), calls);
}

TEST_F(Cufft, APointerMayBeReplacedAndClearedAndNeverGrowsTheWorkSize) {
  const auto values = random_values<Complex>(60);
  Buffer input(values);
  Guarded<Complex> first(values);
  Guarded<Complex> second(values);
  EXPECT_CUFFT(cufftSetAutoAllocation(plan, 0));
  EXPECT_CUFFT(cufftMakePlan1d(plan, 60, CUFFT_C2C, 1, &work_size));
  first.attach(plan, true, 0);
  second.attach(plan, true, 64);
  EXPECT_CUFFT(cufftGetSize(plan, &work_size));
  EXPECT_EQ(work_size, 0);
  EXPECT_CUFFT(cufftXtClearCallback(plan, CUFFT_CB_LD_COMPLEX));
  EXPECT_CUFFT(cufftXtExec(plan, input.address(), second.pointer(), CUFFT_FORWARD));
  EXPECT_TRUE(is_transform_of(second.values(), values, {60}, Direction::forward, 3));
  EXPECT_THAT(first.calls(), testing::Each(0));
  EXPECT_CUFFT(cufftXtClearCallback(plan, CUFFT_CB_ST_COMPLEX));
  EXPECT_CUFFT(cufftExecC2C(plan, pointer(input), pointer(input), CUFFT_FORWARD));
  EXPECT_TRUE(is_transform_of(input.to_vector(), values, {60}));
}

TEST_F(Cufft, APointerMayBeSetDuringACaptureAndClearedBeforeTheGraphRuns) {
  const auto values = random_values<Complex>(60);
  Guarded<Complex> input(values);
  Buffer<Complex> output(60);
  const Buffer behind(std::vector{input.behind(0)});
  void* function = pointer_callback(CUFFT_CB_LD_COMPLEX);
  void* info = behind.address();
  EXPECT_CUFFT(cufftMakePlan1d(plan, 60, CUFFT_C2C, 1, &work_size));
  EXPECT_CUFFT(cufftSetStream(plan, cudaStreamPerThread));
  run_as_graph(cudaStreamPerThread, [&] {
    EXPECT_CUFFT(cufftXtSetCallback(plan, &function, CUFFT_CB_LD_COMPLEX, &info));
    EXPECT_CUFFT(cufftXtExec(plan, input.pointer(), output.address(), CUFFT_FORWARD));
    EXPECT_CUFFT(cufftXtClearCallback(plan, CUFFT_CB_LD_COMPLEX));
  });
  EXPECT_TRUE(is_transform_of(output.to_vector(), values, {60}, Direction::forward, 2));
}

TEST_F(Cufft, RefusesPointersThatDoNotFit) {
  void* function = pointer_callback(CUFFT_CB_LD_REAL);
  void* null = nullptr;
  void* on_the_host = &function;
  EXPECT_EQ(cufftXtSetCallback(plan, &function, CUFFT_CB_LD_REAL, nullptr), CUFFT_INVALID_PLAN);
  EXPECT_CUFFT(cufftMakePlan1d(plan, 60, CUFFT_C2C, 1, &work_size));
  EXPECT_EQ(cufftXtSetCallback(plan, &function, CUFFT_CB_LD_REAL, nullptr), CUFFT_INVALID_TYPE);
  EXPECT_EQ(cufftXtSetCallback(plan, &function, CUFFT_CB_UNDEFINED, nullptr), CUFFT_INVALID_TYPE);
  EXPECT_EQ(cufftXtSetCallback(plan, &null, CUFFT_CB_LD_COMPLEX, nullptr), CUFFT_INVALID_VALUE);
  EXPECT_EQ(cufftXtSetCallback(plan, &on_the_host, CUFFT_CB_LD_COMPLEX, nullptr), CUFFT_NOT_SUPPORTED);
  EXPECT_EQ(cufftXtSetCallbackSharedSize(plan, CUFFT_CB_LD_COMPLEX, 8), CUFFT_INVALID_PLAN);
  function = pointer_callback(CUFFT_CB_LD_COMPLEX);
  EXPECT_CUFFT(cufftXtSetCallback(plan, &function, CUFFT_CB_LD_COMPLEX, nullptr));
  EXPECT_EQ(cufftXtSetCallbackSharedSize(plan, CUFFT_CB_LD_COMPLEX, (16 << 10) + 1), CUFFT_ALLOC_FAILED);
}

}  // namespace
}  // namespace fusefft::test
