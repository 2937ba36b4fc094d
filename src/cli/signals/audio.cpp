#include "cli/signals/audio.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "cli/files.hpp"

namespace fusefft::cli {
namespace {

/// RF64 is written as plain WAV unless it comes to 4 GiB.
int format_for(const std::filesystem::path& path, int floats) {
  const std::map<std::string, int> formats{{"wav", SF_FORMAT_RF64 | floats},
                                           {"caf", SF_FORMAT_CAF | floats},
                                           {"flac", int{SF_FORMAT_FLAC} | SF_FORMAT_PCM_24}};
  const auto found = formats.find(extension_of(path));
  if (found == formats.end()) stop("cannot write {}: end its name in .npy, .wav, .caf or .flac.", path.string());
  return found->second;
}

/// Shows libsndfile an excerpt as if it were a file.
class ExcerptReader {
 public:
  ExcerptReader(const std::filesystem::path& path, const Excerpt& excerpt) : bytes_(path), excerpt_(excerpt) {}

  SNDFILE* open(SF_INFO& info) {
    SF_VIRTUAL_IO calls{
        .get_filelen = [](void* self) { return from(self).size(); },
        .seek = [](sf_count_t offset, int origin, void* self) { return from(self).seek(offset, origin); },
        .read = [](void* to, sf_count_t count, void* self) { return from(self).read(static_cast<char*>(to), count); },
        .write = nullptr,
        .tell = [](void* self) { return from(self).position_; }};
    info.format = excerpt_.raw_format;
    return sndfile().sf_open_virtual(&calls, SFM_READ, &info, this);
  }

 private:
  static ExcerptReader& from(void* self) { return *static_cast<ExcerptReader*>(self); }

  sf_count_t size() const { return excerpt_.end - excerpt_.start; }

  sf_count_t seek(sf_count_t offset, int origin) {
    if (origin != SEEK_CUR) position_ = origin == SEEK_END ? size() : 0;
    position_ += offset;
    // The MPEG decoder guesses a length from the size and the first frame's bit rate, and libsndfile stops there.
    // Bit rates differ by less than this factor, so the guess becomes one that it never reaches.
    constexpr int overstatement = 128;
    return origin == SEEK_END && offset == 0 && excerpt_.raw_format == 0 ? overstatement * size() : position_;
  }

  sf_count_t read(char* to, sf_count_t count) {
    const std::string text = bytes_.at(excerpt_.start + position_, std::min(count, size() - position_));
    std::ranges::copy(text, to);
    position_ += std::ssize(text);
    return std::ssize(text);
  }

  FileBytes bytes_;
  Excerpt excerpt_;
  sf_count_t position_ = 0;
};

}  // namespace

AudioFile::AudioFile(const std::filesystem::path& path) try : path_(path) {
  open();
  if (!std::filesystem::is_regular_file(path)) stop("it must be in a file, not a pipe.");
  const FileBytes bytes(path);
  const Extent extent = extent_of(bytes, file_.get(), info_);
  speakers_ = speakers_of(bytes, file_.get(), info_);
  excerpt_ = extent.excerpt;
  if (excerpt_) open();
  count_frames(extent.frames);
  open();
} catch (const std::runtime_error& error) {
  stop("cannot read {} as audio: {}", path.string(), error.what());
}

void AudioFile::open() {
  std::shared_ptr<ExcerptReader> reader;
  if (excerpt_) {
    reader = std::make_shared<ExcerptReader>(path_, *excerpt_);
  } else {
    info_ = {};
  }
  SNDFILE* file = reader ? reader->open(info_) : sndfile().sf_open(path_.c_str(), SFM_READ, &info_);
  if (file == nullptr) {
    if (std::filesystem::is_regular_file(path_)) diagnose_refusal(FileBytes(path_));
    stop("{}", sndfile().sf_strerror(nullptr));
  }
  file_ = {file, [reader](SNDFILE* open_file) { sndfile().sf_close(open_file); }};  // the reader lives as long
}

void AudioFile::count_frames(std::int64_t promised) {
  constexpr std::int64_t block = 4096;
  std::vector<double> samples(block * channels());
  // A decoder that is asked for more than was promised takes a tag at the end for damage.
  while (frames_ < info_.frames) {
    const std::int64_t count =
        sndfile().sf_readf_double(file_.get(), samples.data(), std::min(block, info_.frames - frames_));
    if (sndfile().sf_error(file_.get()) != SF_ERR_NO_ERROR) {
      stop("it is truncated or damaged after sample {} ({}). Copy or save it again.", frames_,
           sndfile().sf_strerror(file_.get()));
    }
    if (count == 0) break;
    frames_ += count;
  }
  if (frames_ < promised) {
    stop("it is truncated or damaged: it should have {} samples and has {}. Copy or save it again.", promised, frames_);
  }
}

bool AudioFile::is_single() const {
  const int samples = encoding_of(info_);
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
void write_audio(const std::filesystem::path& path, int rate, const Speakers& speakers, bool is_single,
                 const std::function<void(const Sink<Real>&)>& produce) {
  SF_INFO info{};
  info.samplerate = rate;
  info.channels = static_cast<int>(speakers.size());
  info.format = format_for(path, is_single ? SF_FORMAT_FLOAT : SF_FORMAT_DOUBLE);
  const bool has_integers = encoding_of(info) == SF_FORMAT_PCM_24;
  replace_file(path, [&](const std::filesystem::path& draft) {
    const Sndfile& api = sndfile();
    std::unique_ptr<SNDFILE, decltype(api.sf_close)> file(api.sf_open(draft.c_str(), SFM_WRITE, &info), api.sf_close);
    if (!file) stop("cannot write {}: {}", path.string(), api.sf_strerror(nullptr));
    api.sf_command(file.get(), SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
    api.sf_command(file.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
    const SpeakerWriter layout(file.get(), info, speakers);
    produce([&](std::span<const Real> values) {
      constexpr double rounding = 1e-6;
      const auto loud = std::ranges::find_if(values, [](Real value) { return !(std::abs(value) <= 1 + rounding); });
      if (has_integers && loud != values.end()) {
        stop("cannot write {}: a sample of {:.3g} is past its full scale. Write a .wav, which holds floats.",
             path.string(), *loud);
      }
      const std::vector<double> samples = layout.in_order(values);
      if (api.sf_write_double(file.get(), samples.data(), std::ssize(samples)) != std::ssize(samples)) {
        stop("cannot write {}: {}", path.string(), api.sf_strerror(file.get()));
      }
    });
    if (api.sf_close(file.release()) != 0) stop_writing(path);
    if (!layout.finish(draft)) stop("cannot write the channel layout of {}. Write to a regular file.", path.string());
  });
}

template std::vector<float> AudioFile::read(std::int64_t);
template std::vector<double> AudioFile::read(std::int64_t);
template void write_audio(const std::filesystem::path&, int, const Speakers&, bool,
                          const std::function<void(const Sink<float>&)>&);
template void write_audio(const std::filesystem::path&, int, const Speakers&, bool,
                          const std::function<void(const Sink<double>&)>&);

}  // namespace fusefft::cli
