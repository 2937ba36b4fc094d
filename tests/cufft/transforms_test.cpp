#include <array>

#include "cufft/fixture.hpp"

namespace fusefft::test {
namespace {

TEST_F(Cufft, OnePlanServesBothDirectionsAndPlacements) {
  const auto values = random_values<Complex>(std::size_t{3} * 100);
  Buffer input(values);
  Buffer<Complex> output(values.size());
  EXPECT_CUFFT(cufftMakePlan1d(plan, 100, CUFFT_C2C, 3, &work_size));
  EXPECT_CUFFT(cufftExecC2C(plan, pointer(input), pointer(output), CUFFT_FORWARD));
  EXPECT_TRUE(is_transform_of(output.to_vector(), values, {100}));
  EXPECT_CUFFT(cufftExecC2C(plan, pointer(input), pointer(input), CUFFT_INVERSE));
  EXPECT_TRUE(is_transform_of(input.to_vector(), values, {100}, Direction::inverse));
}

TEST_F(Cufft, PlansInOneCallInEveryRank) {
  const auto reals = random_values<double>(240);
  const auto bins = random_values<Wide>(140);
  Buffer real(reals);
  Buffer complex(bins);
  std::array<cufftHandle, 4> plans{};
  std::array lengths{4, 35};
  EXPECT_CUFFT(cufftPlan1d(plans.data(), 12, CUFFT_Z2D, 20));
  EXPECT_CUFFT(cufftPlan2d(&plans[1], 20, 12, CUFFT_D2Z));
  EXPECT_CUFFT(cufftPlan3d(&plans[2], 4, 5, 12, CUFFT_Z2D));
  EXPECT_CUFFT(cufftPlanMany(&plans[3], 2, lengths.data(), nullptr, 0, 0, nullptr, 0, 0, CUFFT_Z2Z, 1));

  EXPECT_CUFFT(cufftExecD2Z(plans[1], real.data(), pointer(complex)));
  EXPECT_TRUE(is_transform_of(complex.to_vector(), reals, {20, 12}));
  for (const auto& [handle, shape] : {std::pair{plans[0], Lengths{12}}, {plans[2], {4, 5, 12}}}) {
    complex.assign(bins);
    EXPECT_CUFFT(cufftExecZ2D(handle, pointer(complex), real.data()));
    EXPECT_TRUE(is_transform_of(real.to_vector(), bins, shape, Direction::inverse));
  }
  complex.assign(bins);
  EXPECT_CUFFT(cufftExecZ2Z(plans[3], pointer(complex), pointer(complex), CUFFT_FORWARD));
  EXPECT_TRUE(is_transform_of(complex.to_vector(), bins, {4, 35}));
  for (const cufftHandle handle : plans) EXPECT_CUFFT(cufftDestroy(handle));
}

TEST_F(Cufft, TheBasicLayoutPadsRealRowsOnlyInPlace) {
  const auto values = random_values<float>(std::size_t{512} * 510);
  std::vector<Complex> padded(std::size_t{512} * 256);
  for (std::size_t row = 0; row < 512; ++row) {
    std::copy_n(&values[row * 510], 510, reinterpret_cast<float*>(&padded[row * 256]));
  }
  Buffer packed(values);
  Buffer data(padded);
  EXPECT_CUFFT(cufftMakePlan2d(plan, 512, 510, CUFFT_R2C, &work_size));
  EXPECT_CUFFT(cufftExecR2C(plan, static_cast<float*>(data.address()), pointer(data)));
  EXPECT_TRUE(is_transform_of(data.to_vector(), values, {512, 510}));
  data.assign(padded);
  EXPECT_CUFFT(cufftExecR2C(plan, packed.data(), pointer(data)));
  EXPECT_TRUE(is_transform_of(data.to_vector(), values, {512, 510}));
}

TEST_F(Cufft, AnEmbedMayBeLessThanItsLength) {
  const auto values = random_values<Complex>(32);
  Buffer data(values);
  std::array<long long, 3> lengths{4, 1, 8};
  std::array<long long, 3> embed{0, 8, 1};
  EXPECT_CUFFT(
      cufftMakePlanMany64(plan, 3, lengths.data(), embed.data(), 1, 0, embed.data(), 1, 0, CUFFT_C2C, 1, &work_size));
  EXPECT_CUFFT(cufftXtExec(plan, data.address(), data.address(), CUFFT_FORWARD));
  EXPECT_TRUE(is_transform_of(data.to_vector(), values, {4, 8}));
}

TEST_F(Cufft, ATransposingLayoutNeedsNoWorkAreaYetIsRightInPlace) {
  long long length = 64;
  constexpr int batch = 5000;
  const auto rows = random_values<Complex>(length * batch);
  std::vector<Complex> columns(rows.size());
  for (std::size_t index = 0; index < rows.size(); ++index) {
    columns[index % length * batch + index / length] = rows[index];
  }
  Buffer input(columns);
  Buffer<Complex> output(rows.size());
  EXPECT_CUFFT(cufftXtMakePlanMany(plan, 1, &length, &length, batch, 1, CUDA_C_32F, &length, 1, length, CUDA_C_32F,
                                   batch, &work_size, CUDA_C_32F));
  EXPECT_EQ(work_size, 0);
  for (Buffer<Complex>* target : {&output, &input}) {
    EXPECT_CUFFT(cufftXtExec(plan, input.address(), target->address(), CUFFT_FORWARD));
    EXPECT_TRUE(is_transform_of(target->to_vector(), rows, {length}));
  }
}

TEST_F(Cufft, RunsOnTheCallersStreamAndWorkAreaInAGraph) {
  constexpr int length = 3 << 23;  // a smaller work area would not be the caller's
  const auto values = random_values<Complex>(length / 2 + 1);
  const Buffer original(values);
  Buffer<Complex> input(values.size());
  Buffer<float> output(length);
  EXPECT_CUFFT(cufftSetAutoAllocation(plan, 0));
  EXPECT_CUFFT(cufftMakePlan1d(plan, length, CUFFT_C2R, 1, &work_size));
  EXPECT_EQ(cufftExecC2R(plan, pointer(input), output.data()), CUFFT_NO_WORKSPACE);
  const Buffer dirty(std::vector<unsigned char>(work_size, 0xff));
  const OwnStream stream;
  run_as_graph(stream.handle, [&] {
    EXPECT_CUDA(cudaMemcpyAsync(input.address(), original.address(), input.bytes(), cudaMemcpyDefault, stream.handle));
    EXPECT_CUFFT(cufftSetStream(plan, stream.handle));
    EXPECT_CUFFT(cufftSetWorkArea(plan, dirty.address()));
    EXPECT_CUFFT(cufftExecC2R(plan, pointer(input), output.data()));
  });
  EXPECT_TRUE(is_transform_of(output.to_vector(), values, {length}, Direction::inverse));
}

TEST_F(Cufft, EveryEstimateIsTheRealSize) {
  int length = 5000011;
  long long wide = length;
  std::array<std::size_t, 11> sizes{};
  auto* size = sizes.data();
  EXPECT_CUFFT(cufftEstimate1d(length, CUFFT_C2C, 1, size++));
  EXPECT_CUFFT(cufftEstimate2d(1, length, CUFFT_C2C, size++));
  EXPECT_CUFFT(cufftEstimate3d(1, 1, length, CUFFT_C2C, size++));
  EXPECT_CUFFT(cufftEstimateMany(1, &length, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1, size++));
  EXPECT_CUFFT(cufftGetSize1d(plan, length, CUFFT_C2C, 1, size++));
  EXPECT_CUFFT(cufftGetSize2d(plan, 1, length, CUFFT_C2C, size++));
  EXPECT_CUFFT(cufftGetSize3d(plan, 1, 1, length, CUFFT_C2C, size++));
  EXPECT_CUFFT(cufftGetSizeMany(plan, 1, &length, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1, size++));
  EXPECT_CUFFT(cufftGetSizeMany64(plan, 1, &wide, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1, size++));
  EXPECT_CUFFT(
      cufftXtGetSizeMany(plan, 1, &wide, nullptr, 1, 0, CUDA_C_32F, nullptr, 1, 0, CUDA_C_32F, 1, size++, CUDA_C_32F));
  EXPECT_CUFFT(cufftMakePlan3d(plan, 1, 1, length, CUFFT_C2C, &work_size));
  EXPECT_CUFFT(cufftGetSize(plan, size));
  EXPECT_GT(work_size, 0);
  EXPECT_THAT(sizes, testing::Each(work_size));
}

}  // namespace
}  // namespace fusefft::test
