// Runs under mpirun, on any number of ranks. With FUSEFFT_TEST_DEVICE=cuda they use the GPU, and with `mixed`, every
// other one does.
#include <fusefft/fusefft.hpp>
#include <fusefft/mpi.hpp>

#include "harness/expectations.hpp"
#include "mpi/awareness.hpp"
#include "mpi/messages.hpp"
#include "mpi/rank.hpp"
#include "support/environment.hpp"
#include "support/integers.hpp"

#if OMPI_MAJOR_VERSION == 4
/// Answers as a build for CUDA does, whether or not that is switched on.
extern "C" int MPIX_Query_cuda_support() { return 1; }  // NOLINT(readability-identifier-naming): Open MPI's name
#endif

namespace fusefft::test {
namespace {

int ask(decltype(MPI_Comm_rank) question) {
  int answer = 0;
  question(MPI_COMM_WORLD, &answer);
  return answer;
}

int rank() { return ask(MPI_Comm_rank); }
int ranks() { return ask(MPI_Comm_size); }

mpi::RankOptions options(bool through_host = false) {
  const std::string name = environment("FUSEFFT_TEST_DEVICE");
  const bool on_gpu = name == "cuda" || (name == "mixed" && rank() % 2 == 0);
  return {{.device = on_gpu ? Device::cuda : Device::cpu, .threads = 1}, through_host};
}

/// Calls `visit(local, global)` with the offsets of each real of a box.
void for_each_real(const Box& box, const Shape& whole, int parts, std::int64_t local_pitch, const auto& visit) {
  const std::size_t last = whole.size() - 1;
  for (std::int64_t row = 0; box.points() > 0 && row < box.points() / box.length(last); ++row) {
    std::int64_t global = box.start[last - 1] + row % box.length(last - 1);
    if (last == 2) global += (box.start[0] + row / box.length(1)) * whole[1];
    for (std::int64_t real = 0; real < parts * box.length(last); ++real) {
      visit(row * local_pitch + real, parts * (global * whole[last] + box.start[last]) + real);
    }
  }
}

template <class Real>
void expect_as_one_process(mpi::Grid grid, bool through_host) {
  grid.precision = Plan<std::complex<Real>>::precision;
  SCOPED_TRACE(testing::PrintToString(
      std::tuple(grid.lengths, grid.is_real, grid.columns, grid.transposed, through_host, sizeof(Real))));
  const int parts = grid.is_real ? 1 : 2;
  Shape bins = grid.lengths;
  if (grid.is_real) bins.back() = bins.back() / 2 + 1;
  const std::vector<Real> signal = random_values<Real>(parts * product(grid.lengths));
  std::vector<Real> spectrum(2 * product(bins));
  AnyPlan(
      Problem::packed(grid.is_real ? Kind::real_to_complex : Kind::complex_to_complex, grid.precision, grid.lengths),
      {.device = Device::cpu, .threads = 1})
      .execute(signal.data(), spectrum.data(), Direction::forward);

  mpi::Plan plan(grid, MPI_COMM_WORLD, options(through_host));
  std::vector<Real> local(plan.data_bytes() / sizeof(Real), NAN);
  for_each_real(plan.signal_box(), grid.lengths, parts, 2 * bins.back(),
                [&](auto at, auto global) { local.at(at) = signal[global]; });
  Buffer data(local, plan.device());
  const auto expect_like = [&](const std::vector<Real>& whole, const Box& box, const Shape& lengths, int reals,
                               std::int64_t pitch) {
    local = data.to_vector();
    std::array<double, 3> sums{};
    for_each_real(box, lengths, reals, pitch, [&](auto at, auto global) {
      sums = {sums[0] + std::pow(local.at(at) - whole[global], 2), sums[1] + std::pow(whole[global], 2), sums[2] + 1};
    });
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), sums.size(), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(sums[2], whole.size());
    EXPECT_LE(std::sqrt(sums[0] / sums[1]), 2 * accuracy_bound(grid.precision, grid.lengths));  // two transforms
  };
  plan.forward(data.data());
  expect_like(spectrum, plan.spectrum_box(), bins, 2, 2 * plan.spectrum_box().length(bins.size() - 1));
  plan.inverse(data.data(), {.scale = Scale::one_over_n()});
  expect_like(signal, plan.signal_box(), grid.lengths, parts, 2 * bins.back());
}

void for_each_form(const Shape& lengths, const std::function<void(const mpi::Grid&)>& visit) {
  for (int columns = 1; columns <= (lengths.size() == 3 ? ranks() : 1); ++columns) {
    for (int form = 0; form < 4 && ranks() % columns == 0; ++form) {
      visit({.lengths = lengths, .is_real = form % 2 == 1, .columns = columns, .transposed = form > 1});
    }
  }
}

TEST(Ranks, GetWhatOneProcessDoes) {
  int turn = 0;
  // Even and uneven, in one chunk and in many, and with too few points to go round.
  for (const Shape& lengths :
       std::vector<Shape>{{12, 12, 12}, {7, 5, 9}, {2, 1, 3}, {53, 62, 70}, {3, 2}, {37, 10}, {601, 450}}) {
    for_each_form(lengths, [&](const mpi::Grid& grid) {
      // A rank that goes through the host must get on with one that does not.
      const bool through_host = turn % 3 == 1 || (turn % 3 == 2 && rank() % 2 == 0);
      (turn++ % 5 < 2 ? expect_as_one_process<float> : expect_as_one_process<double>)(grid, through_host);
    });
  }
}

TEST(Ranks, HoldAtMostThreeSharesAndSendTheLeast) {
  constexpr std::int64_t side = 144;
  for_each_form({side, side, side}, [&](const mpi::Grid& grid) {
    mpi::Plan plan(grid, MPI_COMM_WORLD, options(true));
    const std::int64_t share = side * side * (grid.is_real ? side / 2 + 1 : side) * 16 / ranks();
    EXPECT_LE(plan.data_bytes() + plan.held_bytes(), 3 * share) << grid.is_real << grid.columns << grid.transposed;
    if (grid.columns > 1) return;
    Buffer data(std::vector<std::byte>(plan.data_bytes()), plan.device());
    plan.forward(data.data());
    EXPECT_EQ(plan.sent_bytes(), (grid.transposed ? 1 : 2) * share / ranks() * (ranks() - 1));
  });
}

TEST(Ranks, AllFailIfTheyDisagreeOrOneFails) {
  const bool is_last = rank() + 1 == ranks();
  const mpi::Grid grid{.lengths = {8, 8}};
  const std::string who = "on rank " + std::to_string(ranks() - 1);
  EXPECT_THAT([&] { mpi::Plan(grid, MPI_COMM_WORLD, {{.device = Device::cpu, .threads = is_last ? -1 : 1}}); },
              fails_with(ErrorCode::invalid_argument, who + ": cannot plan for -1 threads"));
  EXPECT_THAT([&] { mpi::Plan({.lengths = {8, 8, 8}, .columns = 5}, MPI_COMM_WORLD); },
              fails_with(ErrorCode::invalid_argument, "divisor"));
  EXPECT_THAT([&] { mpi::Plan({.lengths = {8, 0}}, MPI_COMM_WORLD); },
              fails_with(ErrorCode::invalid_size, "needs points"));
  mpi::Plan plan(grid, MPI_COMM_WORLD, options());
  Buffer data(std::vector<std::byte>(plan.data_bytes() + 1), plan.device());
  EXPECT_THAT([&] { plan.forward(is_last ? nullptr : data.data()); }, fails_with(ErrorCode::invalid_argument, who));
  // This one is found only once the others have begun to send.
  EXPECT_THAT([&] { plan.forward(data.data() + (is_last ? 1 : 0)); },
              fails_with(ErrorCode::invalid_argument, "misaligned"));
  EXPECT_NO_THROW(plan.forward(data.data()));
  if (ranks() == 1) return;
  EXPECT_THAT([&] { mpi::Plan({.lengths = is_last ? Shape{8, 8, 1, 1} : Shape{8, 8}}, MPI_COMM_WORLD); },
              fails_with(ErrorCode::invalid_argument, "disagree"));
  EXPECT_THAT([&] { is_last ? plan.forward(data.data()) : plan.inverse(data.data()); },
              fails_with(ErrorCode::invalid_argument, "the direction or the scale"));
  EXPECT_THAT([&] { plan.forward(data.data(), {.scale = is_last ? 2.0 : 1.0}); },
              fails_with(ErrorCode::invalid_argument, "the direction or the scale"));
}

#ifdef OPEN_MPI
TEST(Settings, AreReadAndTheLevelOfThreadsIsKept) {
  std::array<int, 2> levels{};
  MPI_Query_thread(&levels.front());
  EXPECT_TRUE(mpi::is_switched_off("mpi_no_free_handles"));
  EXPECT_FALSE(mpi::is_switched_off("no_such_setting"));
  EXPECT_FALSE(mpi::is_switched_off("mpi_param_check"));
  MPI_Query_thread(&levels.back());
  EXPECT_EQ(levels.front(), levels.back());
}
#endif

#if OMPI_MAJOR_VERSION == 4
TEST(Settings, OverruleAClaimToSupportCuda) {
  if (!mpi::is_switched_off("opal_cuda_support")) GTEST_SKIP() << "this MPI has CUDA switched on";
  EXPECT_FALSE(mpi::is_aware_of_cuda());
}
#endif

TEST(Messages, CoverABlockOnceAndInOrderWhateverItsSize) {
  const auto bytes_of = [](const std::vector<Block>& blocks) {
    std::vector<std::pair<std::int64_t, std::int64_t>> pairs;
    for (const Block& block : blocks) {
      const std::array axes{Axis{block.run_bytes, 1, 1}, block.loops[0], block.loops[1]};
      for_each_offset(
          axes, [&](auto from, auto to) { pairs.emplace_back(from, to); }, block.from_offset, block.to_offset);
    }
    return pairs;
  };
  const Block block{3, 5, 7, {{{4, 10, 8}, {3, 100, 40}}}};
  for (std::int64_t longest = 1; longest < 100; ++longest) {
    const std::vector<Block> pieces = mpi::pieces_of(block, longest);
    EXPECT_EQ(bytes_of(pieces), bytes_of({block}));
    EXPECT_LE(std::ranges::max(pieces, {}, &Block::bytes).bytes(), longest);
  }
}

TEST(Messages, AreScatteredOnlyIfTheirRunsAreShort) {
  const mpi::Communicator world(MPI_COMM_WORLD);
  const auto are_scattered = [&](const Shape& lengths) {
    using distributed::Arrangement;
    return mpi::Rank(schedule_for_grid(Kind::complex_to_complex, Precision::float64, lengths, ranks(), 1,
                                       Arrangement::natural, Arrangement::natural),
                     world, {.device = Device::cpu, .threads = 1})
        .has_scattered_messages();
  };
  EXPECT_EQ(are_scattered({600, 600}), ranks() > 1);
  EXPECT_FALSE(are_scattered({12, 12, 1 << 14}));
}

TEST(Messages, MayPassTwoToThe31Bytes) {
  if (ranks() != 2 || environment("FUSEFFT_TEST_HUGE").empty())
    GTEST_SKIP() << "it needs 2 ranks, FUSEFFT_TEST_HUGE and 20 GiB";
  // Each rank has one plane, of which it sends the other 2.25 GiB.
  constexpr std::int64_t side = 24576;
  mpi::Plan plan({.lengths = {2, side, side}, .precision = Precision::float32, .transposed = true}, MPI_COMM_WORLD,
                 {{.device = options().device}});
  std::vector<std::complex<float>> values(side * side);
  values[0] = rank() == 0 ? 3 : 1;
  Buffer data(values, plan.device());
  plan.forward(data.data());
  data.read(std::as_writable_bytes(std::span(values)));
  EXPECT_GT(plan.sent_bytes(), std::size_t{1} << 31);
  EXPECT_EQ(std::count(values.begin(), values.begin() + side * side / 2, 4.0F), side * side / 2);
  EXPECT_EQ(std::count(values.begin() + side * side / 2, values.end(), 2.0F), side * side / 2);
}

}  // namespace
}  // namespace fusefft::test

int main(int count, char** words) {
  MPI_Init(&count, &words);
  testing::InitGoogleMock(&count, words);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
