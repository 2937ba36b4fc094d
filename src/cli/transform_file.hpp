// The commands fft, ifft, rfft and irfft, which follow numpy.fft's fftn, ifftn, rfftn and irfftn.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fusefft/device.hpp>
#include <fusefft/problem.hpp>

namespace fusefft::cli {

struct FileRequest {
  std::string input;
  std::string output;
  std::vector<int> axes;               ///< Empty for all. Negative ones count from the end.
  std::optional<std::int64_t> length;  ///< Of irfft's last axis.
  Device device = Device::automatic;
};

void transform_file(const FileRequest& request, Kind kind, Direction direction);

}  // namespace fusefft::cli
