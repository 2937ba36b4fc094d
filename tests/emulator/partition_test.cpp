#include <fusefft/fusefft.hpp>

#include "emulator/emulator.hpp"
#include "gpu/gpu_backend.hpp"
#include "harness/expectations.hpp"
#include "harness/targets.hpp"

namespace fusefft::test {
namespace {

TEST(Partitions, APlanWithClustersIsRightOnAStreamThatHasNoRoomForThem) {
  const BackendScope scope(gpu::make_backend(emulator::make_device(clustered_model(planner::model_named("H100")))));
  const Problem problem = Problem::packed(c2c, f32, {1024}, 3);
  ASSERT_THAT(explain(problem, {.device = Device::cuda}), testing::HasSubstr("in clusters of"));
  const AnyPlan plan(problem, {.device = Device::cuda, .effort = Effort::tuned});
  const auto values = random_values<std::complex<float>>(3072);
  std::vector data = values;
  plan.execute(data.data(), data.data(), Direction::forward, {.stream = emulator::narrow_stream()});
  EXPECT_TRUE(is_transform_of(data, values, {1024}));
}

}  // namespace
}  // namespace fusefft::test
