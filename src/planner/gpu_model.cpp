#include "planner/gpu_model.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

#include "support/fail.hpp"

namespace fusefft::planner {

std::span<const GpuModel> known_models() {
  constexpr int kib = 1024;
  constexpr long mib = 1 << 20;
  // Never destroyed: other threads may plan while the process exits.
  static const auto* const models = new std::array<GpuModel, 7>{{
      {"T4", 75, 40, 64 * kib, 64 * kib, 1024, 16, 32, 1590, 320, 4 * mib, 1},
      {"A100", 80, 108, 163 * kib, 164 * kib, 2048, 32, 2, 1410, 2039, 40 * mib, 1},
      {"RTX3090", 86, 82, 99 * kib, 100 * kib, 1536, 16, 64, 1695, 936, 6 * mib, 1},
      {"RTX4090", 89, 128, 99 * kib, 100 * kib, 1536, 24, 64, 2520, 1008, 72 * mib, 1},
      {"H100", 90, 132, 227 * kib, 228 * kib, 2048, 32, 2, 1980, 3352, 50 * mib, 16},
      {"H200", 90, 132, 227 * kib, 228 * kib, 2048, 32, 2, 1980, 4814, 60 * mib, 16},
      {"RTX5090", 120, 170, 99 * kib, 100 * kib, 1536, 24, 64, 2407, 1792, 96 * mib, 8},
  }};
  return *models;
}

const GpuModel& model_named(std::string_view name) {
  const auto upper = [](unsigned char letter) { return std::toupper(letter); };
  std::vector<std::string> names;
  for (const GpuModel& model : known_models()) {
    if (std::ranges::equal(model.name, name, {}, upper, upper)) return model;
    names.push_back(model.name);
  }
  fail(ErrorCode::invalid_argument, "cannot plan for a GPU named \"{}\": its limits are not known. Name one of {}.",
       name, joined(names, ", "));
}

}  // namespace fusefft::planner
