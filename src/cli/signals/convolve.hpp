// The command convolve, which follows scipy.signal.fftconvolve.
#pragma once

#include <string>

#include <fusefft/device.hpp>
#include <fusefft/operations.hpp>

namespace fusefft::cli {

struct ConvolveRequest {
  std::string signal;
  std::string filter;
  std::string output;
  Mode mode = Mode::full;
  bool correlates = false;
  Device device = Device::automatic;
};

void convolve_files(const ConvolveRequest& request);

}  // namespace fusefft::cli
