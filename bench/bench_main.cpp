// fusefft-bench: FuseFFT's drop-in, cuFFT and a device copy, side by side. docs/performance.md has the method.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <vector>

#include <CLI/CLI.hpp>
#include <fusefft/diagnostics.hpp>

#include "bench/measure.hpp"
#include "bench/timing.hpp"
#include "support/text.hpp"

namespace fusefft::bench {
namespace {

struct Row {
  cli::ShapeRow shape;
  Measurement measured;

  double speed_up() const { return measured.nvidia.microseconds / measured.fusefft.microseconds; }
  double in_place_speed_up() const {
    return measured.nvidia.in_place_microseconds / measured.fusefft.in_place_microseconds;
  }
  double general_speed_up() const { return measured.nvidia.microseconds / measured.general_microseconds; }
  double copies() const { return measured.fusefft.microseconds / measured.copy_microseconds; }
};

std::string label_of(const cli::ShapeRow& shape) {
  return formatted("{:<8} {} {} {:>11} {:>8} {:<7}", shape.group, shape.kind_name, shape.precision_name,
                   shape.dimensions, shape.batch, shape.layout_name);
}

std::string describe_setting(const Contestant& nvidia) {
  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, 0));
  int driver = 0;
  check(cudaDriverGetVersion(&driver));
  int cufft = 0;
  nvidia.cufftGetVersion(&cufft);
  return formatted("{}, driver for CUDA {}.{}, cuFFT {}, FuseFFT {}", gpu.name, driver / 1000, driver % 1000 / 10,
                   cufft, version());
}

double geometric_mean(const std::vector<Row>& rows, double (Row::*figure)() const) {
  double sum = 0;
  int count = 0;
  for (const Row& row : rows) {
    const double value = (row.*figure)();
    if (std::isnan(value)) continue;
    sum += std::log(value);
    ++count;
  }
  return std::exp(sum / count);
}

void print_means(const std::vector<Row>& rows) {
  const auto print_mean = [&](const std::string& name, const auto& belongs) {
    std::vector<Row> members;
    std::ranges::copy_if(rows, std::back_inserter(members), belongs);
    if (members.empty()) return;
    print("{:<16} {:>4} {:>9.2f} {:>9.2f} {:>7.2f} {:>7.2f} {:>8.2f} {:>7.2f}\n", name, members.size(),
          geometric_mean(members, &Row::speed_up), geometric_mean(members, &Row::in_place_speed_up),
          std::ranges::min(members, {}, &Row::speed_up).speed_up(), geometric_mean(members, &Row::copies),
          geometric_mean(members, &Row::general_speed_up),
          std::ranges::min(members, {}, &Row::general_speed_up).general_speed_up());
  };
  print("\ngeometric means  rows  speed-up  in place   worst  copies  general   worst\n");
  std::vector<std::string> groups;
  for (const Row& row : rows) {
    if (std::ranges::count(groups, row.shape.group) > 0) continue;
    groups.push_back(row.shape.group);
    print_mean(groups.back(), [&](const Row& other) { return other.shape.group == groups.back(); });
  }
  print_mean("32 and 64 bits", [](const Row& row) { return row.shape.group != "latency" && !row.shape.is_half(); });
  print_mean("all but latency", [](const Row& row) { return row.shape.group != "latency"; });
}

std::string columns_of(const Figures& figures) {
  return formatted("{:.1f}\t{:.1f}\t{:.1f}\t{:.1f}", figures.microseconds, figures.in_place_microseconds,
                   figures.first_milliseconds, static_cast<double>(figures.work_bytes) / (1 << 20));
}

/// @return False if a row failed.
bool run_all(const std::vector<cli::ShapeRow>& shapes, const std::string& results_path) {
  const Contestant nvidia = open_nvidia();
  const Contestant fusefft = open_fusefft();
  const std::string setting = describe_setting(nvidia);
  std::ofstream results(results_path);
  if (!results) throw std::runtime_error("cannot write " + results_path);
  results << formatted("# {}\ngroup\tkind\tprecision\tdims\tbatch\tlayout\tcopy_us", setting);
  for (const char* name : {"cufft", "fusefft"}) {
    results << formatted("\t{0}_us\t{0}_in_place_us\t{0}_first_ms\t{0}_work_mib", name);
  }
  results << "\tdifference\tgeneral_us\n";
  print("{}\n{:<45} {:>7} {:>7} {:>7} {:>8} {:>8} {:>8}\n", setting, "times in microseconds", "copy", "cuFFT",
        "FuseFFT", "speed-up", "in place", "general");

  std::vector<Row> rows;
  bool all_ran = true;
  for (const cli::ShapeRow& shape : shapes) {
    print("{} ", label_of(shape));
    try {
      const Row& row = rows.emplace_back(Row{shape, measure(shape, nvidia, fusefft)});
      const Measurement& measured = row.measured;
      print("{:>7.1f} {:>7.1f} {:>7.1f} {:>8.2f} {:>8.2f} {:>8.2f}\n", measured.copy_microseconds,
            measured.nvidia.microseconds, measured.fusefft.microseconds, row.speed_up(), row.in_place_speed_up(),
            row.general_speed_up());
      results << formatted("{}\t{:.1f}\t{}\t{}\t{:.1e}\t{:.1f}\n", shape.text(), measured.copy_microseconds,
                           columns_of(measured.nvidia), columns_of(measured.fusefft), measured.difference,
                           measured.general_microseconds);
    } catch (const std::runtime_error& error) {
      print("FAILED: {}\n", error.what());
      all_ran = false;
    }
    std::fflush(stdout);
  }
  print_means(rows);
  if (!results.flush()) throw std::runtime_error("cannot write " + results_path);
  return all_ran;
}

}  // namespace
}  // namespace fusefft::bench

int main(int count, char** words) try {
  CLI::App app("Times FuseFFT beside cuFFT and a device copy.", "fusefft-bench");
  std::string shapes;
  std::string results = "results.tsv";
  app.add_option("SHAPES", shapes, "Rows of group, kind, precision, dimensions, batch and layout")
      ->required()
      ->check(CLI::ExistingFile);
  app.add_option("-o,--output", results, "The results file")->capture_default_str();
  CLI11_PARSE(app, count, words);
  std::error_code absent;
  if (std::filesystem::equivalent(shapes, results, absent)) {
    throw std::runtime_error("the results would replace the shapes. Name another file with -o.");
  }
  return fusefft::bench::run_all(fusefft::cli::read_shapes(shapes), results) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fusefft-bench: %s\n", error.what());
  return 1;
}
