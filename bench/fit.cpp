#include "bench/fit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

#include "planner/cost.hpp"
#include "planner/describe.hpp"
#include "support/text.hpp"

namespace fusefft::bench {
namespace {

using planner::CostModel;

double predict(const Timing& timing, const CostModel& model) {
  const planner::GpuModel gpu{
      .name = {}, .megahertz = timing.megahertz, .gigabytes_per_second = timing.gigabytes_per_second, .costs = model};
  double total = 0;
  for (const Launches& trip : timing.trips) {
    total += static_cast<double>(trip.count) * predict_microseconds(trip.passes, gpu);
  }
  return total;
}

/// Grows as the square for small errors and in proportion for large ones, so that a kernel that spills counts little.
double penalty(double error) { return std::hypot(error, 0.03); }

/// Mostly the errors between the contenders for a shape, since those decide; and the loss that choosing by them brings.
double loss_of(const CostModel& model, const Timings& timings) {
  double loss = 0;
  std::vector<double> predicted;
  for (const auto& [label, contenders] : timings) {
    const auto count = static_cast<double>(contenders.size());
    predicted.clear();
    double bias = 0;
    for (const Timing& timing : contenders) {
      predicted.push_back(std::log(predict(timing, model)));
      bias += (predicted.back() - std::log(timing.microseconds)) / count;
    }
    const double least = std::ranges::min(predicted);
    double chosen = 0;
    double weights = 0;
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      const double measured = std::log(contenders[index].microseconds);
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

std::string row_of(const std::string& label, double microseconds, const planner::Recipe& recipe,
                   const planner::GpuModel& gpu) {
  std::string row = formatted("{}\t{:.2f} {} {}", label, microseconds, gpu.megahertz, gpu.gigabytes_per_second);
  for (const planner::Sweep& sweep : recipe.sweeps) {
    for (const planner::Trip& trip : sweep.trips) {
      row += formatted(" {} {}", point_count(sweep.repeats), trip.work.size());
      for (const planner::Workload& work : trip.work) {
        row += " " + joined(std::bit_cast<Numbers<planner::Workload>>(work), " ", "{:.6g}");
      }
    }
  }
  std::string words = describe(recipe);
  std::ranges::replace(words, '\n', '|');
  return row + " 0\t" + words;
}

void read_timings(const std::filesystem::path& path, Timings& timings) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::string label;
    Timing timing;
    std::getline(fields, label, '\t') >> timing.microseconds >> timing.megahertz >> timing.gigabytes_per_second;
    for (Launches trip; fields >> trip.count && trip.count > 0; trip = {}) {
      int passes = 0;
      for (fields >> passes; fields && passes > 0; --passes) {
        Numbers<planner::Workload> work{};
        for (double& number : work) fields >> number;
        trip.passes.push_back(std::bit_cast<planner::Workload>(work));
      }
      timing.trips.push_back(trip);
    }
    if (fields.get() != '\t') {
      throw std::runtime_error(formatted("{} is not from this version's `fusefft-tune measure`.", path.string()));
    }
    // Runs on one kind of GPU add contenders to each other.
    timings[formatted("{} {}", timing.gigabytes_per_second, label)].push_back(timing);
  }
}

double regret_of(const CostModel& model, const Timings& timings) {
  double sum = 0;
  for (const auto& [label, contenders] : timings) {
    const Timing chosen = std::ranges::min(contenders, {}, [&](const Timing& each) { return predict(each, model); });
    sum += std::log(chosen.microseconds / std::ranges::min(contenders, {}, &Timing::microseconds).microseconds);
  }
  return std::exp(sum / static_cast<double>(timings.size()));
}

/// A seeded random search that scales a few constants at a time, by ever smaller factors.
CostModel fit_model(CostModel start, const Timings& timings) {
  constexpr int trials = 60000;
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
        loss_of(std::bit_cast<CostModel>(tried), timings) + 1.5e-4 * drift * static_cast<double>(timings.size());
    if (loss < least) {
      least = loss;
      best = tried;
    }
  }
  return std::bit_cast<CostModel>(best);
}

std::string text_of(const CostModel& model) { return joined(std::bit_cast<Numbers<CostModel>>(model), ", ", "{:.3g}"); }

}  // namespace fusefft::bench
