#pragma once

#include <cstdint>
#include <string>

#include <fusefft/device.hpp>

namespace fusefft::cli {

struct SpectrogramRequest {
  std::string input;
  std::string output;
  std::int64_t window = 1024;
  double decibels = 100;  ///< That the colours span, down from the loudest.
  Device device = Device::automatic;
};

void draw_spectrogram(const SpectrogramRequest& request);

}  // namespace fusefft::cli
