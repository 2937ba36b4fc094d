// ThreadSanitizer watches the whole library here, on a mock of the CUDA driver and with the real NVRTC.
#include <chrono>
#include <future>
#include <latch>
#include <numeric>
#include <thread>

#include <cufftXt.h>
#include <fusefft/fusefft.hpp>

#include "harness/expectations.hpp"
#include "harness/folder.hpp"
#include "mock_driver/mock_driver.hpp"

namespace fusefft::test {
namespace {

using Complex = std::complex<float>;

void on_eight_threads(const std::function<void(int number)>& body) {
  std::latch start(8);
  std::vector<std::future<void>> threads(8);
  for (int number = 0; number < 8; ++number) {
    threads[number] = std::async(std::launch::async, [&, number] {
      start.arrive_and_wait();
      body(number);
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

class Threads : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    static const Folder cache;
    setenv("FUSEFFT_CACHE_DIR", cache.path.c_str(), 1);
  }
};

TEST_F(Threads, CompileAKernelOnce) {
  setenv("FUSEFFT_LOG", "1", 1);
  testing::internal::CaptureStderr();
  // The problems differ, so that they share no plan.
  on_eight_threads([](int number) {
    const std::int64_t distance = 64 * (number + 1);
    const Plan<Complex> plan(Layout{.axes = {{21, 1, 1}}, .batch = {{5, distance, distance}}},
                             {.effort = Effort::tuned});
  });
  const std::string log = testing::internal::GetCapturedStderr();
  EXPECT_NE(log.find("compiled"), std::string::npos) << log;
  EXPECT_EQ(log.find("compiled"), log.rfind("compiled")) << log;
}

TEST_F(Threads, MakeRunAndDestroyHandles) {
  on_eight_threads([](int number) {
    std::vector<Complex> data(200);
    for (int turn = 0; turn < 30; ++turn) {
      cufftHandle plan = 0;
      EXPECT_EQ(cufftPlan1d(&plan, 6 + (number + turn) % 3, CUFFT_C2C, 4), CUFFT_SUCCESS);
      EXPECT_EQ(cufftXtExec(plan, data.data(), data.data(), CUFFT_FORWARD), CUFFT_SUCCESS);
      EXPECT_EQ(cufftXtExec(plan, data.data(), nullptr, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
      EXPECT_EQ(cufftDestroy(plan), CUFFT_SUCCESS);
    }
  });
}

TEST_F(Threads, ShareAHandleUntilOneDestroysIt) {
  cufftHandle plan = 0;
  ASSERT_EQ(cufftPlan1d(&plan, 6, CUFFT_C2C, 4), CUFFT_SUCCESS);
  on_eight_threads([&](int number) {
    std::vector<Complex> data(24);
    for (int turn = 0; turn < 200; ++turn) {
      if (number == 0 && turn == 100) cufftDestroy(plan);
      cufftSetStream(plan, nullptr);
      EXPECT_THAT(cufftXtExec(plan, data.data(), data.data(), CUFFT_FORWARD),
                  testing::AnyOf(CUFFT_SUCCESS, CUFFT_INVALID_PLAN));
    }
  });
}

TEST_F(Threads, ShareAPlanWhileItIsSpecialised) {
  const Plan<Complex> plan({44}, 1 << 20, {.device = Device::cuda});
  Buffer<Complex> data(44 << 20);
  on_eight_threads([&](int /*number*/) {
    int turns = 0;
    do {
      plan.forward(data, data);
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    } while (mock::last_launch_was_general() && ++turns < 10000);
    EXPECT_FALSE(mock::last_launch_was_general());
  });
}

TEST_F(Threads, ShareAWorkAreaAndPushPlansOutOfTheCache) {
  const Plan<Complex> shared({60001}, 1, {.effort = Effort::quick});
  ASSERT_GT(shared.work_area_bytes(), 0);
  on_eight_threads([&](int number) {
    Buffer<Complex> data(60001);
    for (int length = 30 + number; length < 330; length += 4) {
      Plan<Complex>({length}, 1, {.effort = Effort::quick}).forward(data, data);
      shared.forward(data, data);
    }
  });
}

TEST_F(Threads, ShareAPlanThatHasThreadsOfItsOwn) {
  for (const Lengths& lengths : {Lengths{509}, Lengths{40009}, Lengths{24, 30, 32}}) {
    const std::int64_t batch = lengths.front() == 509 ? 50 : 1;
    const Plan<Complex> plan(lengths, batch, {.device = Device::cpu, .threads = 3});
    on_eight_threads([&](int number) {
      const auto input =
          random_values<Complex>(std::accumulate(lengths.begin(), lengths.end(), batch, std::multiplies{}), number);
      std::vector<Complex> output(input.size());
      plan.forward(input.data(), output.data());
      EXPECT_TRUE(number > 0 || is_transform_of(output, input, lengths));
    });
  }
}

}  // namespace
}  // namespace fusefft::test
