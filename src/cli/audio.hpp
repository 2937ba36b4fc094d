// Audio files, through libsndfile. It is loaded on first use, so that the other commands run without it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include <sndfile.h>

#include "cli/npy.hpp"

namespace fusefft::cli {

class AudioFile {
 public:
  /// Reads it through once, since the length in the header of a compressed file may be a guess or missing.
  explicit AudioFile(const std::filesystem::path& path);

  std::int64_t frames() const { return frames_; }
  int channels() const { return info_.channels; }
  int rate() const { return info_.samplerate; }
  /// False if its samples have more digits than a float.
  bool is_single() const;

  /// The next frames, with full scale as 1.
  template <class Real>
  std::vector<Real> read(std::int64_t count);

 private:
  void open();

  std::filesystem::path path_;
  SF_INFO info_{};
  std::shared_ptr<SNDFILE> file_;
  std::int64_t frames_ = 0;
};

/// In the format that the extension names, with floats if that has them.
/// @throws std::runtime_error  Also if it has not, and a sample is past full scale.
template <class Real>
void write_audio(const std::filesystem::path& path, int rate, int channels, bool is_single,
                 const std::function<void(const Sink<Real>&)>& produce);

}  // namespace fusefft::cli
