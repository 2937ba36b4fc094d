// mpirun -n 2 fusefft-bench-mpi [SIDE]: a cube of doubles on the CPU, beside FFTW's MPI interface.
// docs/performance.md has the method.
#include <algorithm>
#include <complex>
#include <cstdio>
#include <functional>
#include <random>
#include <span>
#include <vector>

#include <fftw3-mpi.h>
#include <fusefft/mpi.hpp>

#include "support/text.hpp"

namespace fusefft::bench {
namespace {

double over_ranks(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

double milliseconds(const std::function<void()>& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  work();
  return 1e3 * over_ranks(MPI_Wtime() - start, MPI_MAX);
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// FFTW's transposed spectrum has its first two axes exchanged in memory too.
double difference(const double* ours, const double* theirs, const Box& box, bool transposed) {
  double error = 0;
  double size = 0;
  const std::int64_t row = 2 * box.length(2);
  for (std::int64_t x = 0; x < box.length(0); ++x) {
    for (std::int64_t y = 0; y < box.length(1); ++y) {
      const double* expected = theirs + row * (transposed ? y * box.length(0) + x : x * box.length(1) + y);
      for (const double value : std::span(expected, row)) {
        error += std::pow(*ours++ - value, 2);
        size += value * value;
      }
    }
  }
  return std::sqrt(over_ranks(error, MPI_SUM) / over_ranks(size, MPI_SUM));
}

std::string compare(std::int64_t side, bool is_real, bool transposed, int ranks) {
  constexpr int rounds = 7;
  mpi::Plan plan({.lengths = {side, side, side}, .is_real = is_real, .transposed = transposed}, MPI_COMM_WORLD,
                 {{.device = Device::cpu, .threads = 1}});
  const std::size_t reals = plan.data_bytes() / sizeof(double);
  using Aligned = std::unique_ptr<double[], decltype(&fftw_free)>;
  const Aligned ours(fftw_alloc_real(reals), fftw_free);
  const Aligned theirs(fftw_alloc_real(reals), fftw_free);
  auto* bins = reinterpret_cast<fftw_complex*>(theirs.get());
  const unsigned flags = FFTW_MEASURE | (transposed ? FFTW_MPI_TRANSPOSED_OUT : 0);
  const std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)> rival(
      is_real ? fftw_mpi_plan_dft_r2c_3d(side, side, side, theirs.get(), bins, MPI_COMM_WORLD, flags)
              : fftw_mpi_plan_dft_3d(side, side, side, bins, bins, MPI_COMM_WORLD, FFTW_FORWARD, flags),
      fftw_destroy_plan);

  std::vector<double> values(reals);
  std::mt19937 random(plan.signal_box().start[0]);
  std::ranges::generate(values, [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); });
  std::vector<double> our_times;
  std::vector<double> their_times;
  for (int round = 0; round < rounds; ++round) {
    std::ranges::copy(values, theirs.get());
    their_times.push_back(milliseconds([&] { fftw_execute(rival.get()); }));
    std::ranges::copy(values, ours.get());
    our_times.push_back(milliseconds([&] { plan.forward(ours.get()); }));
  }
  if (!(difference(ours.get(), theirs.get(), plan.spectrum_box(), transposed) < 2e-15))
    throw std::runtime_error("the results differ");

  // An exchange has to move all but what stays with its owner.
  const double share = static_cast<double>(plan.spectrum_box().points()) * sizeof(fftw_complex);
  const double least = (transposed ? 1 : 2) * over_ranks(share, MPI_SUM) * (ranks - 1) / ranks;
  const double sent = over_ranks(static_cast<double>(plan.sent_bytes()), MPI_SUM) / rounds;
  const double held = over_ranks(static_cast<double>(plan.data_bytes() + plan.held_bytes()) / share, MPI_MAX);
  return formatted("{:<8} {:<11} {:>8.1f} {:>8.1f} {:>8.2f} {:>9.1f} {:>9.1f} {:>7.2f}\n", is_real ? "real" : "complex",
                   transposed ? "transposed" : "natural", median(their_times), median(our_times),
                   median(their_times) / median(our_times), sent / (1 << 20), least / (1 << 20), held);
}

void run(std::int64_t side) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  // Otherwise the two libraries share the cube out differently.
  if (side < 1 || side % ranks != 0) throw std::runtime_error("the side must be a multiple of the number of ranks");
  fftw_mpi_init();
  std::string text = formatted(
      "{}^3 doubles on {} ranks\n{:<20} FFTW ms  ours ms speed-up  sent MiB least MiB  shares\n", side, ranks, "");
  for (const bool is_real : {false, true}) {
    for (const bool transposed : {false, true}) text += compare(side, is_real, transposed, ranks);
  }
  if (rank == 0) print("{}", text);
}

}  // namespace
}  // namespace fusefft::bench

int main(int count, char** words) {
  MPI_Init(&count, &words);
  try {
    fusefft::bench::run(count > 1 ? std::stoll(words[1]) : 256);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fusefft-bench-mpi: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
