#include "gpu/chirp_tables.hpp"

#include <bit>
#include <vector>

#include "cpu/unit_roots.hpp"
#include "gpu/kernel_source.hpp"
#include "gpu/recipe_executor.hpp"
#include "kernels/chirp_arguments.hpp"
#include "planner/planner.hpp"
#include "support/integers.hpp"

namespace fusefft::gpu {
namespace {

using kernel::ChirpArguments;

class ChirpWriter {
 public:
  ChirpWriter(const planner::Job& job, Device& device) : kernel_(device.load(chirp_source())) {
    const std::int64_t order = 2 * job.length;
    const cpu::UnitRoots roots(order);
    const int fine_bits = std::bit_width(static_cast<std::uint64_t>(order)) / 2;
    const auto rounded = [](long double re, long double im) {
      return kernel::Complex<double>{static_cast<double>(re), static_cast<double>(im)};
    };
    std::vector<kernel::LongRoot> coarse;
    for (std::int64_t k = 0; k < order; k += std::int64_t{1} << fine_bits) {
      const auto [re, im] = roots.at<long double>(k);
      const kernel::Complex<double> high = rounded(re, im);
      coarse.push_back({high, rounded(re - high.re, im - high.im)});
    }
    std::vector<kernel::Complex<double>> fine;
    for (std::int64_t k = 0; k < std::int64_t{1} << fine_bits; ++k) {
      const auto [re, im] = roots.at<long double>(k);
      fine.push_back(rounded(re - 1, im));
    }
    coarse_ = device.upload(coarse.data(), coarse.size() * sizeof(coarse.front()));
    fine_ = device.upload(fine.data(), fine.size() * sizeof(fine.front()));
    arguments_ = {.length = job.length,
                  .inputs = job.chirped_inputs,
                  .coarse_roots = static_cast<const kernel::LongRoot*>(coarse_.get()),
                  .fine_roots = static_cast<const kernel::Complex<double>*>(fine_.get()),
                  .fine_bits = fine_bits,
                  .rows = job.padded_length / job.axes.front().length};
  }

  void write(ChirpArguments::Table table, void* output, std::int64_t entries, Precision precision, Stream stream,
             const void* spectrum = nullptr) const {
    ChirpArguments arguments = arguments_;
    arguments.table = table;
    arguments.output = output;
    arguments.writes_floats = precision == Precision::float32;
    arguments.entries = entries;
    arguments.spectrum = static_cast<const kernel::Complex<double>*>(spectrum);
    const auto blocks = static_cast<unsigned>(divide_up<std::int64_t>(entries, kernel::chirp_threads));
    kernel_->launch({.blocks = blocks, .threads = kernel::chirp_threads, .stream = stream}, &arguments);
  }

 private:
  std::shared_ptr<const Kernel> kernel_;
  Table coarse_;
  Table fine_;
  ChirpArguments arguments_;
};

}  // namespace

Table build_chirp(const planner::Job& job, Device& device) {
  const std::shared_ptr<void> chirp = device.allocate(job.length * complex_bytes(job.precision));
  const ChirpWriter writer(job, device);
  device.run_now([&](Stream stream) {
    writer.write(ChirpArguments::Table::chirp, chirp.get(), job.length, job.precision, stream);
  });
  return chirp;
}

Table build_bluestein_filter(const planner::Job& job, Device& device, TableStore& tables) {
  // In double whatever the job's precision, so that a float filter carries only its final rounding.
  const std::int64_t padded = job.padded_length;
  planner::Resources resources = device.model();
  resources.has_only_general_kernels = true;
  const planner::Recipe recipe =
      planner::choose_recipe(Transform{.precision = Precision::float64, .axes = {{padded, 1, 1}}}, resources);
  const std::shared_ptr<const Executor> transform = make_executor(recipe, {}, {}, device, tables);

  const ChirpWriter writer(job, device);
  const std::int64_t bytes = padded * complex_bytes(Precision::float64);
  // The passes of such a transform work in its output, so it needs no work area.
  const std::shared_ptr<void> spectrum = device.allocate(bytes);
  std::shared_ptr<void> table = device.allocate(bytes);
  device.run_now([&](Stream stream) {
    writer.write(ChirpArguments::Table::taps, table.get(), padded, Precision::float64, stream);
    transform->run({.input = table.get(), .output = spectrum.get(), .stream = stream});
  });
  if (job.precision == Precision::float32) {
    table.reset();
    table = device.allocate(bytes / 2);
  }
  device.run_now([&](Stream stream) {
    writer.write(ChirpArguments::Table::filter, table.get(), padded, job.precision, stream, spectrum.get());
  });
  return table;
}

}  // namespace fusefft::gpu
