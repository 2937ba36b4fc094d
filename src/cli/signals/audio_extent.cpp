#include "cli/signals/audio_extent.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <regex>

#include "cli/files.hpp"

namespace fusefft::cli {
namespace {

constexpr std::int64_t four_gibibytes = std::int64_t{1} << 32;

[[noreturn]] void stop_at_second_recording() {
  stop("it is several recordings joined end to end. Split it, or encode it again as one.");
}

void require_present(const FileBytes& bytes, const Chunk& samples) {
  if (samples.end() <= bytes.size()) return;
  stop("it is truncated: it should have {} bytes and has {}. Copy or save it again.", samples.end(), bytes.size());
}

/// What programs state when they write to a pipe, and so cannot go back: SoX, GStreamer, arecord, FFmpeg and others.
bool is_placeholder(std::int64_t size) {
  constexpr std::array<std::int64_t, 6> placeholders{0x7f000000, 0x7fff0000, 0x7ffff000,
                                                     0x80000000, 0xffffffff, FileBytes::largest};
  constexpr int slack = 256;  // some round it to whole frames, or take the header off
  return std::ranges::any_of(placeholders, [&](std::int64_t usual) { return std::abs(size - usual) <= slack; });
}

/// True if the file goes on from `offset` with tags, chunks or padding, and not with more samples.
bool is_trailer(const FileBytes& bytes, std::int64_t offset) {
  constexpr int widest_alignment = 8;
  constexpr int longest_padding = 1 << 16;
  const std::string rest = bytes.at(offset, longest_padding + 1);
  if (rest.size() < widest_alignment) return true;
  if (rest.size() <= longest_padding && rest.find_first_not_of(rest.back(), 1) == std::string_view::npos) return true;
  for (int skipped = 0; skipped < widest_alignment; ++skipped) {
    const std::string name = rest.substr(skipped, 4);
    if (name == bytes.at(0, 4)) stop_at_second_recording();
    if (name == "LIST" || name == "APET" || name.starts_with("ID3") || name.starts_with("TAG")) return true;
    const bool is_text = std::ranges::all_of(name, [](unsigned char letter) { return std::isprint(letter) != 0; });
    if (is_text && bytes.chunk_at(offset + skipped).end() <= bytes.size()) return true;
    if (skipped > 0 && name[0] != 0) break;
  }
  return false;
}

/// For reading the samples without their header. None for encodings that depend on it.
std::optional<int> raw_format_of(SNDFILE* file, const SF_INFO& info) {
  constexpr std::array<int, 9> plain{SF_FORMAT_PCM_S8, SF_FORMAT_PCM_U8, SF_FORMAT_PCM_16,
                                     SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_FLOAT,
                                     SF_FORMAT_DOUBLE, SF_FORMAT_ULAW,   SF_FORMAT_ALAW};
  if (std::ranges::count(plain, encoding_of(info)) == 0) return std::nullopt;
  const bool swaps = sndfile().sf_command(file, SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) == SF_TRUE;
  const bool is_little = swaps != (std::endian::native == std::endian::little);
  return SF_FORMAT_RAW | encoding_of(info) | (is_little ? SF_ENDIAN_LITTLE : SF_ENDIAN_BIG);
}

/// Only a first frame marked Xing or Info states a length. Without one, every frame has to be decoded.
Extent mpeg_extent(const FileBytes& bytes, const SF_INFO& info, std::int64_t start, std::int64_t end) {
  const auto is_frame = [&](std::int64_t offset) { return bytes.number(offset, 2) >= 0xffe0; };
  while (start < end && !is_frame(start)) ++start;
  constexpr int has_frames = 1;
  constexpr int has_bytes = 2;
  for (const int side_information : {9, 17, 32}) {
    const std::int64_t mark = start + 4 + side_information;
    if (!bytes.has(mark, "Xing") && !bytes.has(mark, "Info")) continue;
    const std::int64_t flags = bytes.number(mark + 4, 4);
    if ((flags & has_frames) == 0 || bytes.number(mark + 8, 4) == 0) break;
    const std::int64_t stated = (flags & has_bytes) != 0 ? bytes.number(mark + 12, 4) : 0;
    const std::int64_t next = bytes.past_tags(start + stated);
    constexpr int longest_frame = 1441;  // some encoders do not count the marked one
    if (stated > 0 && end - next > longest_frame && is_frame(next)) stop_at_second_recording();
    return {.frames = info.frames};
  }
  return {.excerpt = Excerpt{start, end}};
}

/// For the containers that state how many bytes of samples they have.
Extent stated_extent(const FileBytes& bytes, SNDFILE* file, const SF_INFO& info, Chunk samples) {
  const std::int64_t excess = bytes.size() - samples.end();
  const bool is_streamed =
      (samples.size <= 0 || is_placeholder(samples.size)) && (excess < 0 || !is_trailer(bytes, samples.end()));
  if (is_streamed) {
    samples.size = bytes.size() - samples.start;
  } else {
    require_present(bytes, samples);
    if (excess >= four_gibibytes) {
      stop("it has more than 4 GiB of samples, and the length in its header has wrapped. Convert it to RF64 or CAF.");
    }
    if (!is_trailer(bytes, samples.end())) {
      stop("it goes on for {} bytes past the length in its header, as an unfinished recording does. Repair its header.",
           excess);
    }
  }
  if (encoding_of(info) == SF_FORMAT_MPEG_LAYER_III) return mpeg_extent(bytes, info, samples.start, samples.end());
  // In Wave64, libsndfile takes later chunks for samples.
  const std::optional<int> raw_format = raw_format_of(file, info);
  if (raw_format && (is_streamed || container_of(info) == SF_FORMAT_W64)) {
    return {.excerpt = Excerpt{samples.start, samples.end(), *raw_format}};
  }
  if (is_streamed && excess > 0)
    stop("its header does not state the length of its compressed samples. Save it again, to a file.");
  return {};
}

std::optional<Chunk> stated_samples(const FileBytes& bytes, int container) {
  const auto without = [](Chunk chunk, std::int64_t preamble) {
    return Chunk{chunk.start + preamble, std::max<std::int64_t>(chunk.size - preamble, 0)};
  };
  switch (container) {
    case SF_FORMAT_WAV:
    case SF_FORMAT_WAVEX:
    case SF_FORMAT_W64: return bytes.find_chunk("data");
    case SF_FORMAT_RF64: {
      std::optional<Chunk> samples = bytes.find_chunk("data");
      const std::optional<Chunk> sizes = bytes.find_chunk("ds64");
      if (samples && sizes) samples->size = bytes.number(sizes->start + 8, 8, std::endian::little);
      return samples;
    }
    case SF_FORMAT_CAF: return bytes.find_chunk("data").transform([&](Chunk chunk) { return without(chunk, 4); });
    case SF_FORMAT_AIFF:
      return bytes.find_chunk("SSND").transform(
          [&](Chunk chunk) { return without(chunk, 8 + bytes.number(chunk.start, 4)); });
    case SF_FORMAT_SVX: return bytes.find_chunk("BODY");
    case SF_FORMAT_AU: {
      const std::int64_t header = bytes.past_tags();
      const std::endian order = bytes.has(header, ".snd") ? std::endian::big : std::endian::little;
      return Chunk{header + bytes.number(header + 4, 4, order), bytes.number(header + 8, 4, order)};
    }
    default: return std::nullopt;
  }
}

/// Ogg states no length, but marks the first and the last page of a stream. libsndfile reads only the first stream.
void require_one_whole_ogg_stream(const FileBytes& bytes) {
  constexpr int header = 27;
  constexpr int last_page = 4;
  std::int64_t page = bytes.past_tags();
  const std::string stream = bytes.at(page + 14, 4);
  bool has_ended = false;
  while (bytes.has(page, "OggS")) {
    const std::int64_t flags = bytes.number(page + 5, 1);
    constexpr int first_page = 2;
    if (has_ended && (flags & first_page) != 0) stop_at_second_recording();
    const bool ends_stream = (flags & last_page) != 0 && bytes.has(page + 14, stream);
    const std::int64_t segments = bytes.number(page + header - 1, 1);
    for (const unsigned char length : bytes.at(page + header, segments)) page += length;
    page += header + segments;
    has_ended = has_ended || (ends_stream && page <= bytes.size());
  }
  if (!has_ended) stop("it is truncated or damaged: its Ogg stream has no last page. Copy or save it again.");
}

/// libsndfile takes the headers of later blocks for samples.
void require_one_voc_block(const FileBytes& bytes) {
  const auto after = [&](std::int64_t block) { return block + 4 + bytes.number(block + 1, 3, std::endian::little); };
  const std::int64_t second = after(bytes.number(20, 2, std::endian::little));
  constexpr int continuation = 2;
  if (bytes.number(second, 1) == continuation && after(second) <= bytes.size())
    stop("its samples are in several VOC blocks. Convert it to WAV.");
}

/// The last number in `text` that follows `label`, which is a regular expression. 0 if there is none.
std::int64_t number_after(const std::string& label, const std::string& text) {
  const std::regex pattern(label + R"(\s*(\d{1,18}))");
  std::int64_t number = 0;
  for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end; ++match)
    number = std::stoll((*match)[1]);
  return number;
}

/// libsndfile's notes on a header. They are cut off after 2 KiB, so they serve only for containers without tags.
std::string header_notes(SNDFILE* file) {
  std::array<char, 2048> notes{};
  sndfile().sf_command(file, SFC_GET_LOG_INFO, notes.data(), notes.size());
  return notes.data();
}

}  // namespace

void diagnose_refusal(const FileBytes& bytes) {
  if (bytes.has(0, "OggS")) require_one_whole_ogg_stream(bytes);
  if (!bytes.has(0, "RIFF") && !bytes.has(0, "FORM") && !bytes.has(0, "caff")) return;
  const std::optional<Chunk> samples = bytes.find_chunk(bytes.has(0, "FORM") ? "SSND" : "data");
  if (samples && samples->size == FileBytes::largest) stop("its header states no length. Save it again, to a file.");
  if (!samples || is_placeholder(samples->size)) return;
  require_present(bytes, *samples);
  if (bytes.has(samples->end(), bytes.at(0, 4))) stop_at_second_recording();
}

Extent extent_of(const FileBytes& bytes, SNDFILE* file, const SF_INFO& info) {
  if (const auto samples = stated_samples(bytes, container_of(info))) return stated_extent(bytes, file, info, *samples);
  switch (container_of(info)) {
    case SF_FORMAT_MPEG: return mpeg_extent(bytes, info, bytes.past_tags(), bytes.size());
    case SF_FORMAT_NIST: return {.frames = number_after("sample_count -i", bytes.at(0, 1024))};
    case SF_FORMAT_AVR:
    case SF_FORMAT_MPC2K: return {.frames = number_after("Frames *:", header_notes(file))};
    case SF_FORMAT_MAT4:
    case SF_FORMAT_MAT5: return {.frames = number_after("Cols *:", header_notes(file))};
    case SF_FORMAT_WVE: return {.frames = number_after("Data length", header_notes(file))};
    case SF_FORMAT_OGG: require_one_whole_ogg_stream(bytes); break;
    case SF_FORMAT_VOC:
      if (header_notes(file).contains("truncated")) stop("it is truncated. Copy or save it again.");
      require_one_voc_block(bytes);
      break;
    case SF_FORMAT_XI:
      require_present(
          bytes, {number_after("Data Offset :", header_notes(file)), number_after("  size *:", header_notes(file))});
      break;
    case SF_FORMAT_SDS: {
      // After a header of 21 bytes come packets of 127, each with 120 bytes that carry 7 bits.
      const std::int64_t per_packet = 120 / ((bytes.number(6, 1) + 6) / 7);
      require_present(bytes, {21, (info.frames + per_packet - 1) / per_packet * 127});
      break;
    }
    default: break;
  }
  return {.frames = info.frames == SF_COUNT_MAX ? 0 : info.frames};
}

}  // namespace fusefft::cli
