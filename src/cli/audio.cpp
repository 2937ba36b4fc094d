#include "cli/audio.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "cli/files.hpp"
#include "support/library.hpp"

namespace fusefft::cli {
namespace {

struct Sndfile {
  Library library{{"libsndfile.so.1"}, ErrorCode::missing_dependency, "Install libsndfile.", "read or write audio"};

  FUSEFFT_IMPORT(sf_open);
  FUSEFFT_IMPORT(sf_close);
  FUSEFFT_IMPORT(sf_command);
  FUSEFFT_IMPORT(sf_error);
  FUSEFFT_IMPORT(sf_strerror);
  FUSEFFT_IMPORT(sf_readf_double);
  FUSEFFT_IMPORT(sf_write_double);
};

const Sndfile& sndfile() {
  static const Sndfile api;
  return api;
}

/// RF64 is written as plain WAV unless it comes to 4 GiB.
int format_for(const std::filesystem::path& path, int floats) {
  const std::map<std::string, int> formats{{"wav", SF_FORMAT_RF64 | floats},
                                           {"caf", SF_FORMAT_CAF | floats},
                                           {"flac", int{SF_FORMAT_FLAC} | SF_FORMAT_PCM_24}};
  const auto found = formats.find(extension_of(path));
  if (found == formats.end()) stop("cannot write {}: end its name in .npy, .wav, .caf or .flac.", path.string());
  return found->second;
}

}  // namespace

AudioFile::AudioFile(const std::filesystem::path& path) : path_(path) {
  open();
  if (!std::filesystem::is_regular_file(path))
    stop("cannot read {}: audio must be in a file, not a pipe.", path.string());
  constexpr std::int64_t block = 4096;
  std::vector<double> samples(block * channels());
  while (const std::int64_t count = sndfile().sf_readf_double(file_.get(), samples.data(), block)) {
    if (sndfile().sf_error(file_.get()) != SF_ERR_NO_ERROR) break;
    frames_ += count;
  }
  if (sndfile().sf_error(file_.get()) != SF_ERR_NO_ERROR) {
    stop("cannot read {} past sample {}: {}", path.string(), frames_, sndfile().sf_strerror(file_.get()));
  }
  open();
}

void AudioFile::open() {
  info_ = {};
  SNDFILE* file = sndfile().sf_open(path_.c_str(), SFM_READ, &info_);
  if (file == nullptr) stop("cannot read {} as audio: {}", path_.string(), sndfile().sf_strerror(nullptr));
  file_ = {file, sndfile().sf_close};
}

bool AudioFile::is_single() const {
  const int samples = info_.format & SF_FORMAT_SUBMASK;
  return samples != SF_FORMAT_DOUBLE && samples != SF_FORMAT_PCM_32;
}

template <class Real>
std::vector<Real> AudioFile::read(std::int64_t count) {
  std::vector<double> samples(count * channels());
  if (count > 0 && sndfile().sf_readf_double(file_.get(), samples.data(), count) != count) {
    stop("cannot read {}: it changed while it was being read.", path_.string());
  }
  return {samples.begin(), samples.end()};
}

template <class Real>
void write_audio(const std::filesystem::path& path, int rate, int channels, bool is_single,
                 const std::function<void(const Sink<Real>&)>& produce) {
  SF_INFO info{};
  info.samplerate = rate;
  info.channels = channels;
  info.format = format_for(path, is_single ? SF_FORMAT_FLOAT : SF_FORMAT_DOUBLE);
  const bool has_integers = (info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_24;
  replace_file(path, [&](const std::filesystem::path& draft) {
    const Sndfile& api = sndfile();
    std::unique_ptr<SNDFILE, decltype(api.sf_close)> file(api.sf_open(draft.c_str(), SFM_WRITE, &info), api.sf_close);
    if (!file) stop("cannot write {}: {}", path.string(), api.sf_strerror(nullptr));
    api.sf_command(file.get(), SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
    api.sf_command(file.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
    produce([&](std::span<const Real> values) {
      constexpr double rounding = 1e-6;
      const auto loud = std::ranges::find_if(values, [](Real value) { return !(std::abs(value) <= 1 + rounding); });
      if (has_integers && loud != values.end()) {
        stop("cannot write {}: a sample of {:.3g} is past its full scale. Write a .wav, which holds floats.",
             path.string(), *loud);
      }
      const std::vector<double> samples(values.begin(), values.end());
      if (api.sf_write_double(file.get(), samples.data(), std::ssize(samples)) != std::ssize(samples)) {
        stop("cannot write {}: {}", path.string(), api.sf_strerror(file.get()));
      }
    });
    if (api.sf_close(file.release()) != 0) stop_writing(path);
  });
}

template std::vector<float> AudioFile::read(std::int64_t);
template std::vector<double> AudioFile::read(std::int64_t);
template void write_audio(const std::filesystem::path&, int, int, bool, const std::function<void(const Sink<float>&)>&);
template void write_audio(const std::filesystem::path&, int, int, bool,
                          const std::function<void(const Sink<double>&)>&);

}  // namespace fusefft::cli
