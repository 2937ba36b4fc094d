#include "bench/fit.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

#include <fmt/ranges.h>

namespace fusefft::bench {
namespace {

using planner::CostModel;

/// A workload and a model both consist of doubles alone.
template <class Record>
using Numbers = std::array<double, sizeof(Record) / sizeof(double)>;

/// Grows as the square for small errors and in proportion for large ones, so that a kernel that spills counts little.
double penalty(double error) { return std::hypot(error, 0.03); }

/// Mostly the errors between the candidates of a pass, since those decide; and the loss that choosing by them brings.
double loss_of(const CostModel& model, const Timings& timings) {
  double loss = 0;
  std::vector<double> predicted;
  for (const auto& [label, candidates] : timings) {
    const auto count = static_cast<double>(candidates.size());
    predicted.clear();
    double bias = 0;
    for (const Timing& timing : candidates) {
      predicted.push_back(std::log(predict_microseconds(timing.work, timing.gpu, model)));
      bias += (predicted.back() - std::log(timing.microseconds)) / count;
    }
    const double least = std::ranges::min(predicted);
    double chosen = 0;
    double weights = 0;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
      const double measured = std::log(candidates[index].microseconds);
      const double weight = std::exp((least - predicted[index]) / 0.015);
      loss += penalty(predicted[index] - measured - bias) / count;
      chosen += weight * measured;
      weights += weight;
    }
    loss += 0.5 * penalty(bias) + chosen / weights;
  }
  return loss;
}

}  // namespace

std::string row_of(const std::string& label, const Timing& timing) {
  return fmt::format("{}\t{:.2f} {} {} {} {:.6g}", label, timing.microseconds, timing.gpu.multiprocessors,
                     timing.gpu.megahertz, timing.gpu.gigabytes_per_second,
                     fmt::join(std::bit_cast<Numbers<planner::Workload>>(timing.work), " "));
}

void read_timings(const std::filesystem::path& path, Timings& timings) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::string label;
    Timing timing;
    Numbers<planner::Workload> work{};
    std::getline(fields, label, '\t') >> timing.microseconds >> timing.gpu.multiprocessors >> timing.gpu.megahertz >>
        timing.gpu.gigabytes_per_second;
    for (double& number : work) fields >> number;
    if (!fields) {
      throw std::runtime_error(fmt::format("{} is not from this version's `fusefft-tune measure`.", path.string()));
    }
    timing.work = std::bit_cast<planner::Workload>(work);
    timings[path.string() + " " + label].push_back(timing);
  }
}

double regret_of(const CostModel& model, const Timings& timings) {
  double sum = 0;
  for (const auto& [label, candidates] : timings) {
    const Timing chosen = std::ranges::min(
        candidates, {}, [&](const Timing& each) { return predict_microseconds(each.work, each.gpu, model); });
    sum += std::log(chosen.microseconds / std::ranges::min(candidates, {}, &Timing::microseconds).microseconds);
  }
  return std::exp(sum / static_cast<double>(timings.size()));
}

/// A seeded random search that scales a few constants at a time, by ever smaller factors.
CostModel fit_model(CostModel start, const Timings& timings) {
  constexpr int trials = 8000;
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  const auto first = std::bit_cast<Numbers<CostModel>>(start);
  Numbers<CostModel> best = first;
  double least = loss_of(start, timings);
  for (int trial = 0; trial < trials; ++trial) {
    Numbers<CostModel> tried = best;
    const double spread = 0.6 * std::pow(0.1, static_cast<double>(trial) / trials);
    for (int change = 0; change <= trial % 3; ++change) {
      tried.at(random() % tried.size()) *= std::exp(spread * normal(random));
    }
    // A constant that these timings say little about stays near its start, since other shapes may depend on it.
    double drift = 0;
    for (std::size_t index = 0; index < tried.size(); ++index) {
      drift += std::pow(std::log(tried.at(index) / first.at(index)), 2);
    }
    const double loss =
        loss_of(std::bit_cast<CostModel>(tried), timings) + 3e-4 * drift * static_cast<double>(timings.size());
    if (loss < least) {
      least = loss;
      best = tried;
    }
  }
  return std::bit_cast<CostModel>(best);
}

std::string text_of(const CostModel& model) {
  return fmt::format("{:.3g}", fmt::join(std::bit_cast<Numbers<CostModel>>(model), ", "));
}

}  // namespace fusefft::bench
