// Audio files, through libsndfile.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "cli/npy.hpp"
#include "cli/signals/audio_extent.hpp"
#include "cli/signals/speakers.hpp"

namespace fusefft::cli {

class AudioFile {
 public:
  /// Reads it through once, since the length in the header of a compressed file may be a guess or missing.
  /// @throws std::runtime_error  Unless all of its samples can be read.
  explicit AudioFile(const std::filesystem::path& path);

  std::int64_t frames() const { return frames_; }
  int channels() const { return info_.channels; }
  int rate() const { return info_.samplerate; }
  const Speakers& speakers() const { return speakers_; }
  /// False if its samples have more digits than a float.
  bool is_single() const;

  /// The next frames, with full scale as 1.
  template <class Real>
  std::vector<Real> read(std::int64_t count);

 private:
  void open();
  void count_frames(std::int64_t promised);

  std::filesystem::path path_;
  std::optional<Excerpt> excerpt_;
  Speakers speakers_;
  SF_INFO info_{};
  std::shared_ptr<SNDFILE> file_;
  std::int64_t frames_ = 0;
};

/// In the format that the extension names, with floats if that has them.
/// @throws std::runtime_error  Also if it has not, and a sample is past full scale.
template <class Real>
void write_audio(const std::filesystem::path& path, int rate, const Speakers& speakers, bool is_single,
                 const std::function<void(const Sink<Real>&)>& produce);

}  // namespace fusefft::cli
