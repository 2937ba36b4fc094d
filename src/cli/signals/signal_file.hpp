#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "cli/files.hpp"
#include "cli/npy.hpp"
#include "cli/signals/audio.hpp"

namespace fusefft::cli {

/// An array that is read a few rows at a time, in order: a .npy file, or audio as frames by channels.
class SignalFile {
 public:
  explicit SignalFile(const std::string& path) {
    if (extension_of(path) == "npy" || extension_of(path) == "npz") {
      shape_ = array_.emplace(path).shape();
    } else {
      const AudioFile& file = audio_.emplace(path);
      shape_ = {file.frames(), file.channels()};
    }
    if (shape_.empty() || product(shape_) == 0) stop("cannot use {}: it has no samples.", path);
  }

  const Shape& shape() const { return shape_; }
  bool is_complex() const { return array_ && array_->is_complex(); }
  bool is_single() const { return array_ ? array_->is_single() : audio_ && audio_->is_single(); }
  std::optional<int> rate() const { return audio_ ? std::optional(audio_->rate()) : std::nullopt; }
  /// Empty for an array.
  Speakers speakers() const { return audio_ ? audio_->speakers() : Speakers{}; }

  /// Drops the first `count` rows of `window`, and fills its end with the next ones. Past the last they are zeros.
  template <class Real>
  void slide(std::vector<Real>& window, std::int64_t count, bool as_complex) {
    const std::int64_t present = std::min(count, shape_.front() - next_);
    std::vector<Real> rows;
    if (array_) rows = array_->rows<Real>(next_, present, as_complex);
    if (audio_) {
      for (const Real sample : audio_->read<Real>(present)) {
        rows.push_back(sample);
        if (as_complex) rows.push_back(0);
      }
    }
    next_ += present;
    rows.resize(count * (product(shape_) / shape_.front()) * (as_complex ? 2 : 1));
    const std::size_t size = window.size();
    window.insert(window.end(), rows.begin(), rows.end());
    window.erase(window.begin(), window.end() - static_cast<std::ptrdiff_t>(size));
  }

 private:
  std::optional<NpyFile> array_;
  std::optional<AudioFile> audio_;
  Shape shape_;
  std::int64_t next_ = 0;
};

}  // namespace fusefft::cli
