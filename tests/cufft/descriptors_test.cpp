// The calls for several GPUs, with one listed several times. These run on a GPU and on the emulator.
#include "cufft/fixture.hpp"
#include "support/integers.hpp"

namespace fusefft::test {
namespace {

using Array = std::unique_ptr<cudaLibXtDesc, decltype(&cufftXtFree)>;

class Descriptors : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    if (cufftCreate(&handles_.emplace_back()) == CUFFT_SUCCESS) return;
    check_gpu_is_optional();
    GTEST_SKIP() << "there is no GPU";
  }
  void TearDown() override { std::ranges::for_each(handles_, cufftDestroy); }

  cufftHandle handle() {
    EXPECT_CUFFT(cufftCreate(&handles_.emplace_back()));
    std::vector<int> gpus(GetParam());
    EXPECT_CUFFT(cufftXtSetGPUs(handles_.back(), GetParam(), gpus.data()));
    return handles_.back();
  }

  cufftResult make(cufftHandle plan, const Lengths& lengths, cufftType type, int batch = 1) {
    std::vector<int> sizes(lengths.begin(), lengths.end());
    return cufftMakePlanMany(plan, static_cast<int>(sizes.size()), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, type,
                             batch, work_sizes.data());
  }

  cufftHandle plan_for(const Lengths& lengths, cufftType type, int batch = 1) {
    const cufftHandle plan = handle();
    EXPECT_CUFFT(make(plan, lengths, type, batch));
    return plan;
  }

  static Array allocate(cufftHandle plan, cufftXtSubFormat format = CUFFT_XT_FORMAT_INPLACE) {
    cudaLibXtDesc* array = nullptr;
    EXPECT_CUFFT(cufftXtMalloc(plan, &array, format));
    return {array, cufftXtFree};
  }

  template <class Value>
  static Array upload(cufftHandle plan, std::vector<Value> values, cufftXtSubFormat format = CUFFT_XT_FORMAT_INPLACE) {
    Array array = allocate(plan, format);
    EXPECT_CUFFT(cufftXtMemcpy(plan, array.get(), values.data(), CUFFT_COPY_HOST_TO_DEVICE));
    return array;
  }

  template <class Value>
  static std::vector<Value> download(cufftHandle plan, const Array& array, std::size_t count) {
    std::vector<Value> values(count);
    EXPECT_CUFFT(cufftXtMemcpy(plan, values.data(), array.get(), CUFFT_COPY_DEVICE_TO_HOST));
    return values;
  }

  /// The pieces end to end, as a kernel of the user's would see them. They must be of one size.
  static std::vector<Complex> as_stored(cufftHandle plan, const Array& array, std::size_t count) {
    const int format = std::exchange(array->subFormat, CUFFT_XT_FORMAT_INPLACE);
    std::vector<Complex> values = download<Complex>(plan, array, count);
    array->subFormat = format;
    return values;
  }

  std::vector<std::size_t> work_sizes = std::vector<std::size_t>(GetParam(), SIZE_MAX);

 private:
  std::vector<cufftHandle> handles_;
};

template <class Real>
std::vector<Real> with_pitch(const std::vector<Real>& rows, std::int64_t length, std::int64_t from, std::int64_t to) {
  std::vector<Real> result(rows.size() / from * to);
  for (std::int64_t row = 0; row < std::ssize(rows) / from; ++row)
    std::copy_n(&rows[row * from], length, &result[row * to]);
  return result;
}

TEST_P(Descriptors, ABatchIsDealtOutInWholeTransforms) {
  for (const int batch : {3, 9}) {
    const auto values = random_values<Complex>(std::size_t{60} * batch);
    const cufftHandle plan = plan_for({60}, CUFFT_C2C, batch);
    const Array array = upload(plan, values);
    EXPECT_EQ(array->descriptor->size[0], (batch / GetParam() + 1) * 60 * sizeof(Complex));
    EXPECT_EQ(array->descriptor->size[GetParam() - 1], batch / GetParam() * 60 * sizeof(Complex));
    EXPECT_CUFFT(cufftXtExecDescriptorC2C(plan, array.get(), array.get(), CUFFT_INVERSE));
    EXPECT_EQ(array->subFormat, CUFFT_XT_FORMAT_INPLACE);
    EXPECT_TRUE(is_transform_of(download<Complex>(plan, array, values.size()), values, {60}, Direction::inverse));
  }
}

TEST_P(Descriptors, ABatchOfRealsGoesOutOfPlaceOrInPaddedRows) {
  const auto values = random_values<float>(std::size_t{5} * 6 * 9);
  const cufftHandle there = plan_for({6, 9}, CUFFT_R2C, 5);
  const Array reals = upload(there, values, CUFFT_XT_FORMAT_INPUT);
  const Array bins = allocate(there, CUFFT_XT_FORMAT_OUTPUT);
  EXPECT_CUFFT(cufftXtExecDescriptorR2C(there, reals.get(), bins.get()));
  const auto spectra = download<Complex>(there, bins, 150);
  EXPECT_TRUE(is_transform_of(spectra, values, {6, 9}));

  const cufftHandle back = plan_for({6, 9}, CUFFT_C2R, 5);
  const Array both = upload(back, spectra);
  EXPECT_CUFFT(cufftXtExecDescriptorC2R(back, both.get(), both.get()));
  EXPECT_TRUE(
      is_transform_of(with_pitch(download<float>(back, both, 300), 9, 10, 9), spectra, {6, 9}, Direction::inverse));
}

TEST_P(Descriptors, PaddedRowsOfRealsDoNotGoOutOfPlace) {
  const cufftHandle there = plan_for({8}, CUFFT_R2C, 4);
  const cufftHandle back = plan_for({8}, CUFFT_C2R, 4);
  const auto spectra = random_values<Complex>(std::size_t{4} * 5);
  const Array padded = upload(back, spectra);
  const Array bins = allocate(there, CUFFT_XT_FORMAT_OUTPUT);
  EXPECT_EQ(cufftXtExecDescriptorR2C(there, padded.get(), bins.get()), CUFFT_INVALID_VALUE);
  EXPECT_THAT(fusefft_last_error(), testing::HasSubstr("the format INPUT"));
  EXPECT_EQ(cufftXtExecDescriptorC2R(back, bins.get(), padded.get()), CUFFT_INVALID_VALUE);
  EXPECT_THAT(fusefft_last_error(), testing::HasSubstr("the format OUTPUT"));

  // Its bins lie alike in both placements.
  const Array reals = allocate(back, CUFFT_XT_FORMAT_OUTPUT);
  EXPECT_CUFFT(cufftXtExecDescriptorC2R(back, padded.get(), reals.get()));
  EXPECT_TRUE(is_transform_of(download<float>(back, reals, 32), spectra, {8}, Direction::inverse));
}

TEST_P(Descriptors, AGridIsShuffledAndRestoredInTurn) {
  for (const Lengths& lengths : {Lengths{3, 10}, Lengths{9, 7, 8}, Lengths{64, 48, 32}}) {
    const auto values = random_values<Complex>(product(lengths));
    const cufftHandle plan = plan_for(lengths, CUFFT_C2C);
    const Array array = upload(plan, values);
    EXPECT_CUFFT(cufftXtExecDescriptor(plan, array.get(), array.get(), CUFFT_FORWARD));
    EXPECT_EQ(array->subFormat, CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
    const auto spectrum = download<Complex>(plan, array, values.size());
    EXPECT_TRUE(is_transform_of(spectrum, values, lengths));

    const Array copy = allocate(plan, CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
    EXPECT_CUFFT(cufftXtMemcpy(plan, copy.get(), array.get(), CUFFT_COPY_DEVICE_TO_DEVICE));
    EXPECT_EQ(as_stored(plan, copy, values.size()), spectrum);

    EXPECT_CUFFT(cufftXtExecDescriptorC2C(plan, array.get(), array.get(), CUFFT_INVERSE));
    EXPECT_EQ(array->subFormat, CUFFT_XT_FORMAT_INPLACE);
    EXPECT_TRUE(is_transform_of(download<Complex>(plan, array, values.size()), spectrum, lengths, Direction::inverse));
  }
}

TEST_P(Descriptors, AShuffledGridIsSlabsOfItsSecondAxis) {
  const auto values = random_values<Complex>(std::size_t{4} * 8);
  const cufftHandle plan = plan_for({4, 8}, CUFFT_C2C);
  const auto stored = as_stored(plan, upload(plan, values, CUFFT_XT_FORMAT_INPLACE_SHUFFLED), values.size());
  const int width = 8 / GetParam();
  for (int index = 0; index < 32; ++index)
    EXPECT_EQ(stored[index], values[index / width % 4 * 8 + index / (4 * width) * width + index % width]);
}

TEST_P(Descriptors, ARealGridGoesThereAndBack) {
  for (const Lengths& lengths : {Lengths{7, 9}, Lengths{6, 5, 8}}) {
    const std::int64_t row = lengths.back();
    const std::int64_t pitch = 2 * (row / 2 + 1);
    const auto values = random_values<double>(product(lengths));
    const std::size_t count = values.size() / row * pitch;
    const cufftHandle there = plan_for(lengths, CUFFT_D2Z);
    const cufftHandle back = plan_for(lengths, CUFFT_Z2D);
    const Array array = upload(there, with_pitch(values, row, row, pitch));
    EXPECT_CUFFT(cufftXtExecDescriptorD2Z(there, array.get(), array.get()));
    const auto spectrum = download<Wide>(there, array, count / 2);
    EXPECT_TRUE(is_transform_of(spectrum, values, lengths));
    EXPECT_EQ(cufftXtExecDescriptorD2Z(there, array.get(), array.get()), CUFFT_INVALID_VALUE);
    const Array in_order = upload(back, spectrum);
    for (const Array* each : {&array, &in_order}) {
      EXPECT_CUFFT(cufftXtExecDescriptorZ2D(back, each->get(), each->get()));
      EXPECT_TRUE(is_transform_of(with_pitch(download<double>(back, *each, count), row, pitch, row), spectrum, lengths,
                                  Direction::inverse));
    }
  }
}

TEST_P(Descriptors, ALineIsShuffledAsItsFactorsSay) {
  for (const int length : {64, 1 << 17}) {
    const auto values = random_values<Complex>(length);
    const cufftHandle plan = plan_for({length}, CUFFT_C2C);
    cufftXt1dFactors factors{};
    EXPECT_CUFFT(cufftXtQueryPlan(plan, &factors, CUFFT_QUERY_1D_FACTORS));
    for (const cufftXtSubFormat format : {CUFFT_XT_FORMAT_INPLACE, CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED}) {
      const Array array = upload(plan, values, format);
      EXPECT_CUFFT(cufftXtExecDescriptorC2C(plan, array.get(), array.get(), CUFFT_FORWARD));
      const auto spectrum = download<Complex>(plan, array, length);
      EXPECT_TRUE(is_transform_of(spectrum, values, {length}));

      const auto stored = as_stored(plan, array, length);
      std::vector<Complex> in_order(length);
      for (long long index = 0; index < length; ++index) {
        const long long substring = (index & factors.stringMask) >> factors.substringShift;
        const long long string = index >> factors.stringShift;
        in_order[(substring << factors.factor1Shift) + (string << factors.substringShift) +
                 (index & factors.substringMask)] = stored[index];
      }
      EXPECT_TRUE(in_order == spectrum);

      EXPECT_CUFFT(cufftXtExecDescriptorC2C(plan, array.get(), array.get(), CUFFT_INVERSE));
      EXPECT_TRUE(is_transform_of(download<Complex>(plan, array, length), spectrum, {length}, Direction::inverse));
    }
  }
}

TEST_P(Descriptors, TheCallerMayOwnTheWorkAreasAndTheDescriptor) {
  const auto values = random_values<Wide>(256);
  const cufftHandle plan = handle();
  std::vector<std::size_t> estimates(GetParam());
  EXPECT_CUFFT(cufftGetSize1d(plan, 256, CUFFT_Z2Z, 1, estimates.data()));
  EXPECT_CUFFT(cufftSetAutoAllocation(plan, 0));
  EXPECT_CUFFT(make(plan, {256}, CUFFT_Z2Z));
  EXPECT_EQ(estimates, work_sizes);
  const Array array = upload(plan, values);
  cudaXtDesc pieces = *array->descriptor;
  pieces.version = 0;
  cudaLibXtDesc own{0, &pieces, LIB_FORMAT_CUFFT, CUFFT_XT_FORMAT_INPLACE, nullptr};
  EXPECT_EQ(cufftXtExecDescriptorZ2Z(plan, &own, &own, CUFFT_FORWARD), CUFFT_NO_WORKSPACE);

  const Array room = allocate(plan_for({256}, CUFFT_Z2Z, 4 * GetParam()));
  ASSERT_GE(room->descriptor->size[0], std::ranges::max(work_sizes));
  EXPECT_CUFFT(cufftXtSetWorkArea(plan, room->descriptor->data));
  EXPECT_CUFFT(cufftXtExecDescriptorZ2Z(plan, &own, &own, CUFFT_FORWARD));
  array->subFormat = own.subFormat;
  EXPECT_TRUE(is_transform_of(download<Wide>(plan, array, 256), values, {256}));
  EXPECT_EQ(cufftXtFree(&own), CUFFT_INVALID_VALUE);
}

TEST_P(Descriptors, WhatCannotWorkIsRefused) {
  std::array gpus{0, 999};
  EXPECT_EQ(cufftXtSetGPUs(handle(), 2, gpus.data()), CUFFT_INVALID_DEVICE);
  EXPECT_EQ(cufftXtSetGPUs(handle(), 1, gpus.data()), CUFFT_INVALID_VALUE);
  EXPECT_EQ(make(handle(), {100}, CUFFT_C2C), CUFFT_INVALID_SIZE);
  EXPECT_EQ(make(handle(), {64}, CUFFT_R2C), CUFFT_NOT_SUPPORTED);

  const cufftHandle plan = plan_for({4, 8}, CUFFT_C2C);
  const Array first = allocate(plan);
  const Array second = allocate(plan);
  cufftXt1dFactors factors{};
  cudaLibXtDesc* unmade = nullptr;
  EXPECT_EQ(cufftXtQueryPlan(plan, &factors, CUFFT_QUERY_1D_FACTORS), CUFFT_INVALID_PLAN);
  EXPECT_EQ(cufftXtMalloc(plan, &unmade, CUFFT_XT_FORMAT_DISTRIBUTED_INPUT), CUFFT_INVALID_VALUE);
  EXPECT_EQ(cufftXtExec(plan, first->descriptor->data[0], first->descriptor->data[0], CUFFT_FORWARD),
            CUFFT_INVALID_PLAN);
  EXPECT_EQ(cufftXtExecDescriptorZ2Z(plan, first.get(), first.get(), CUFFT_FORWARD), CUFFT_INVALID_VALUE);
  EXPECT_EQ(cufftXtExecDescriptorC2C(plan, first.get(), second.get(), CUFFT_FORWARD), CUFFT_INVALID_VALUE);
  void* callback = &factors;
  EXPECT_EQ(cufftXtSetCallback(plan, &callback, CUFFT_CB_LD_COMPLEX, nullptr), CUFFT_NOT_SUPPORTED);
  --first->descriptor->size[1];
  EXPECT_EQ(cufftXtExecDescriptorC2C(plan, first.get(), first.get(), CUFFT_FORWARD), CUFFT_INVALID_VALUE);
  EXPECT_THAT(fusefft_last_error(), testing::HasSubstr("piece 1 has"));
}

INSTANTIATE_TEST_SUITE_P(OneGpuListed, Descriptors, testing::Values(2, 4), testing::PrintToStringParamName());

}  // namespace
}  // namespace fusefft::test
