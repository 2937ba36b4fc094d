// Channel layouts: which speaker each channel of an audio file is for.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cli/signals/file_bytes.hpp"
#include "cli/signals/sndfile_api.hpp"

namespace fusefft::cli {

/// An SF_CHANNEL_MAP value for each channel, which is 0 where the file names no speaker.
using Speakers = std::vector<int>;

Speakers speakers_of(const FileBytes& bytes, SNDFILE* file, const SF_INFO& info);

bool names_any(const Speakers& speakers);

/// True if they have as many channels, and a speaker that both have is not on the same one.
bool are_in_different_orders(const Speakers& some, const Speakers& others);

/// Gives a new CAF, FLAC or floating-point WAV file its layout.
class SpeakerWriter {
 public:
  /// Before any samples are written.
  SpeakerWriter(SNDFILE* file, const SF_INFO& info, const Speakers& speakers);

  /// Whole frames, with their channels in the order that the container prescribes.
  template <class Real>
  std::vector<double> in_order(std::span<const Real> frames) const {
    std::vector<double> samples;
    samples.reserve(frames.size());
    for (std::size_t frame = 0; frame < frames.size(); frame += order_.size()) {
      for (const int channel : order_) samples.push_back(frames[frame + channel]);
    }
    return samples;
  }

  /// Writes into the closed file what libsndfile cannot. False if that fails.
  [[nodiscard]] bool finish(const std::filesystem::path& path) const;

 private:
  std::vector<int> order_;
  int container_;
  std::string patch_;
};

}  // namespace fusefft::cli
