#include "cli/signals/speakers.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <map>
#include <numeric>
#include <sstream>

#include "support/text.hpp"

namespace fusefft::cli {
namespace {

/// By their bit in a WAV file's mask. FLAC and Apple number them alike.
constexpr std::array<int, 18> speakers_by_bit{SF_CHANNEL_MAP_LEFT,
                                              SF_CHANNEL_MAP_RIGHT,
                                              SF_CHANNEL_MAP_CENTER,
                                              SF_CHANNEL_MAP_LFE,
                                              SF_CHANNEL_MAP_REAR_LEFT,
                                              SF_CHANNEL_MAP_REAR_RIGHT,
                                              SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
                                              SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
                                              SF_CHANNEL_MAP_REAR_CENTER,
                                              SF_CHANNEL_MAP_SIDE_LEFT,
                                              SF_CHANNEL_MAP_SIDE_RIGHT,
                                              SF_CHANNEL_MAP_TOP_CENTER,
                                              SF_CHANNEL_MAP_TOP_FRONT_LEFT,
                                              SF_CHANNEL_MAP_TOP_FRONT_CENTER,
                                              SF_CHANNEL_MAP_TOP_FRONT_RIGHT,
                                              SF_CHANNEL_MAP_TOP_REAR_LEFT,
                                              SF_CHANNEL_MAP_TOP_REAR_CENTER,
                                              SF_CHANNEL_MAP_TOP_REAR_RIGHT};
constexpr int no_bit = speakers_by_bit.size();

constexpr std::string_view flac_mask_field = "WAVEFORMATEXTENSIBLE_CHANNEL_MASK=";
/// What FLAC means without that field, by the number of channels.
constexpr std::array<std::int64_t, 9> flac_masks{0, 0x4, 0x3, 0x7, 0x33, 0x607, 0x60f, 0x70f, 0x63f};

/// The kinds of layout in CAF and AIFF that are not one of the standard sets of speakers.
constexpr int apple_list = 0;
constexpr int apple_mask = 1;
constexpr int apple_ambisonic = 107;

int bit_of(int speaker) {
  return static_cast<int>(std::ranges::find(speakers_by_bit, speaker) - speakers_by_bit.begin());
}

/// Left, right or centre, with B for back, S for side, F for front and T for top.
Speakers speakers_named(const std::string& names) {
  constexpr std::array<std::string_view, no_bit> by_bit{"L",  "R",  "C",  "LFE", "BL",  "BR",  "LC",  "RC",  "BC",
                                                        "SL", "SR", "TC", "TFL", "TFC", "TFR", "TBL", "TBC", "TBR"};
  std::istringstream words(names);
  Speakers speakers;
  for (std::string name; words >> name;)
    speakers.push_back(speakers_by_bit.at(std::ranges::find(by_bit, name) - by_bit.begin()));
  return speakers;
}

Speakers speakers_in_mask(std::int64_t mask) {
  Speakers speakers;
  for (int bit = 0; bit < no_bit; ++bit) {
    if ((mask >> bit & 1) != 0) speakers.push_back(speakers_by_bit[bit]);
  }
  return speakers;
}

std::optional<Chunk> flac_comments(const FileBytes& bytes) {
  constexpr int comments = 4;
  constexpr int last_block = 0x80;
  for (std::int64_t offset = bytes.past_tags() + 4; offset < bytes.size();) {
    const Chunk block{offset + 4, bytes.number(offset + 1, 3)};
    const std::int64_t type = bytes.number(offset, 1);
    if ((type & ~last_block) == comments) return block;
    offset = (type & last_block) != 0 ? bytes.size() : block.end();
  }
  return std::nullopt;
}

Speakers flac_speakers(const FileBytes& bytes, int channels) {
  const Chunk block = flac_comments(bytes).value_or(Chunk{});
  std::string text = bytes.at(block.start, block.size);
  std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::toupper(letter); });
  const std::size_t field = text.find(flac_mask_field);
  if (field == std::string_view::npos) return speakers_in_mask(flac_masks.at(channels));
  const std::int64_t length = bytes.number(block.start + field - 4, 4, std::endian::little);
  return speakers_in_mask(
      std::strtoll(text.substr(field, length).erase(0, flac_mask_field.size()).c_str(), nullptr, 16));
}

/// Vorbis prescribes an order, which Opus shares in its mapping family 1.
Speakers ogg_speakers(const FileBytes& bytes, const SF_INFO& info) {
  static const std::map<int, std::string> orders{
      {3, "L C R"},           {4, "L R BL BR"},          {5, "L C R BL BR"},
      {6, "L C R BL BR LFE"}, {7, "L C R SL SR BC LFE"}, {8, "L C R SL SR BL BR LFE"}};
  constexpr int opus_family = 46;
  if (encoding_of(info) == SF_FORMAT_OPUS && bytes.number(bytes.past_tags() + opus_family, 1) != 1) return {};
  return orders.contains(info.channels) ? speakers_named(orders.at(info.channels)) : Speakers{};
}

Speakers ambisonic_speakers() {
  return {SF_CHANNEL_MAP_AMBISONIC_B_W, SF_CHANNEL_MAP_AMBISONIC_B_X, SF_CHANNEL_MAP_AMBISONIC_B_Y,
          SF_CHANNEL_MAP_AMBISONIC_B_Z};
}

/// CAF and AIFF have a list, a mask, or the number of a standard layout. libsndfile reads only some of the last, and
/// none that comes before the format.
Speakers apple_speakers(const FileBytes& bytes, const Chunk& layout, int channels) {
  static const std::map<std::int64_t, std::string> standard{{100, "C"},
                                                            {101, "L R"},
                                                            {102, "L R"},
                                                            {108, "L R BL BR"},
                                                            {109, "L R BL BR C"},
                                                            {110, "L R BL BR C BC"},
                                                            {111, "L R BL BR C BC SL SR"},
                                                            {112, "L R BL BR TFL TFR TBL TBR"},
                                                            {113, "L R C"},
                                                            {114, "C L R"},
                                                            {115, "L R C BC"},
                                                            {116, "C L R BC"},
                                                            {117, "L R C BL BR"},
                                                            {118, "L R BL BR C"},
                                                            {119, "L C R BL BR"},
                                                            {120, "C L R BL BR"},
                                                            {121, "L R C LFE BL BR"},
                                                            {122, "L R BL BR C LFE"},
                                                            {123, "L C R BL BR LFE"},
                                                            {124, "C L R BL BR LFE"},
                                                            {125, "L R C LFE BL BR BC"},
                                                            {126, "L R C LFE BL BR LC RC"},
                                                            {127, "C LC RC L R BL BR LFE"},
                                                            {128, "L R C LFE SL SR BL BR"},
                                                            {129, "L R BL BR C LFE LC RC"},
                                                            {131, "L R BC"},
                                                            {132, "L R BL BR"},
                                                            {133, "L R LFE"},
                                                            {134, "L R LFE BC"},
                                                            {135, "L R LFE BL BR"},
                                                            {136, "L R C LFE"},
                                                            {137, "L R C LFE BC"},
                                                            {138, "L R BL BR LFE"},
                                                            {139, "L R BL BR C BC"},
                                                            {140, "L R SL SR C BL BR"},
                                                            {141, "C L R BL BR BC"},
                                                            {142, "C L R BL BR BC LFE"},
                                                            {143, "C L R SL SR BL BR"},
                                                            {144, "C L R SL SR BL BR BC"}};
  const std::int64_t tag = bytes.number(layout.start, 2);
  if (tag == apple_mask) return speakers_in_mask(bytes.number(layout.start + 4, 4));
  if (tag == apple_ambisonic) return ambisonic_speakers();
  if (tag != apple_list) return standard.contains(tag) ? speakers_named(standard.at(tag)) : Speakers{};
  std::vector<int> bits;
  for (std::int64_t entry = layout.start + 12; entry < layout.end() && std::ssize(bits) < channels; entry += 20) {
    bits.push_back(static_cast<int>(bytes.number(entry, 4) - 1));
  }
  // Where Apple lists a rear pair, its surround pair is at the sides.
  constexpr int rear_left = 32;
  if (std::ranges::count(bits, rear_left) > 0) {
    for (const auto& [from, to] : {std::pair{4, 9}, {5, 10}, {rear_left, 4}, {rear_left + 1, 5}})
      std::ranges::replace(bits, from, to);
  }
  Speakers speakers;
  for (const int bit : bits) speakers.push_back(bit >= 0 && bit < no_bit ? speakers_by_bit[bit] : 0);
  return speakers;
}

Speakers stated_speakers(const FileBytes& bytes, SNDFILE* file, const SF_INFO& info) {
  const int container = container_of(info);
  if (container == SF_FORMAT_FLAC) return flac_speakers(bytes, info.channels);
  if (container == SF_FORMAT_OGG) return ogg_speakers(bytes, info);
  if (container == SF_FORMAT_CAF || container == SF_FORMAT_AIFF) {
    const std::optional<Chunk> layout = bytes.find_chunk(container == SF_FORMAT_CAF ? "chan" : "CHAN");
    return layout ? apple_speakers(bytes, *layout, info.channels) : Speakers{};
  }
  if (sndfile().sf_command(file, SFC_WAVEX_GET_AMBISONIC, nullptr, 0) == SF_AMBISONIC_B_FORMAT)
    return ambisonic_speakers();
  Speakers speakers(info.channels);
  sndfile().sf_command(file, SFC_GET_CHANNEL_MAP_INFO, speakers.data(),
                       static_cast<int>(std::span(speakers).size_bytes()));
  return speakers;
}

std::string four_bytes(std::uint32_t value, std::endian order) {
  const auto bytes = std::bit_cast<std::array<char, 4>>(order == std::endian::native ? value : std::byteswap(value));
  return {bytes.begin(), bytes.end()};
}

/// libsndfile writes the standard layouts that it knows. Any other is a mask if that keeps its order, or else a list.
void set_caf_speakers(SNDFILE* file, Speakers speakers, std::uint32_t mask) {
  const auto size = static_cast<int>(std::span(speakers).size_bytes());
  if (sndfile().sf_command(file, SFC_SET_CHANNEL_MAP_INFO, speakers.data(), size) == SF_TRUE) return;
  const auto word = [](std::size_t value) { return four_bytes(static_cast<std::uint32_t>(value), std::endian::big); };
  std::string layout = word(apple_mask << 16) + word(mask) + word(0);
  if (speakers != speakers_in_mask(mask)) {
    layout = word(apple_list) + word(0) + word(speakers.size());
    constexpr std::uint32_t unknown = 0xffffffff;
    for (const int speaker : speakers)
      layout += word(bit_of(speaker) == no_bit ? unknown : bit_of(speaker) + 1) + std::string(16, '\0');
  }
  const SF_CHUNK_INFO chunk{
      .id = "chan", .id_size = 4, .datalen = static_cast<unsigned>(layout.size()), .data = layout.data()};
  sndfile().sf_set_chunk(file, &chunk);
}

}  // namespace

Speakers speakers_of(const FileBytes& bytes, SNDFILE* file, const SF_INFO& info) {
  Speakers speakers = stated_speakers(bytes, file, info);
  speakers.resize(info.channels);
  return speakers;
}

bool names_any(const Speakers& speakers) {
  return std::ranges::any_of(speakers, [](int speaker) { return speaker != 0; });
}

bool are_in_different_orders(const Speakers& some, const Speakers& others) {
  return some.size() == others.size() && !std::ranges::equal(some, others, [&](int own, int other) {
           return own == 0 || own == other || std::ranges::count(others, own) == 0;
         });
}

SpeakerWriter::SpeakerWriter(SNDFILE* file, const SF_INFO& info, const Speakers& speakers)
    : order_(speakers.size()), container_(container_of(info)) {
  std::ranges::iota(order_, 0);
  std::uint32_t mask = 0;
  for (const int speaker : speakers) mask |= bit_of(speaker) == no_bit ? 0 : 1U << bit_of(speaker);
  const bool is_mono_or_stereo =
      info.channels <= 2 && (!names_any(speakers) || speakers == speakers_in_mask(flac_masks[info.channels]));
  if (is_mono_or_stereo) return;
  if (container_ == SF_FORMAT_CAF) {
    if (names_any(speakers)) set_caf_speakers(file, speakers, mask);
    return;
  }
  std::ranges::stable_sort(order_, {}, [&](int channel) { return bit_of(speakers[channel]); });
  if (container_ == SF_FORMAT_FLAC) {
    // libsndfile writes only the fields that it knows, so a comment of the same length keeps the place.
    patch_ = formatted("{}0x{:04X}", flac_mask_field, mask);
    sndfile().sf_set_string(file, SF_STR_COMMENT,
                            std::string(patch_.size() - std::string_view("comment=").size(), '-').c_str());
    return;
  }
  // libsndfile makes up a mask where it is given none, or one for only some of the channels.
  patch_ = four_bytes(mask, std::endian::little);
  using namespace std::string_view_literals;
  constexpr auto ambisonic_floats =
      "\x03\0\0\0\x21\x07\xd3\x11\x86\x44\xc8\xc1\xca\0\0\0"sv;  // the field after the mask
  if (speakers.front() == SF_CHANNEL_MAP_AMBISONIC_B_W) patch_ += ambisonic_floats;
}

bool SpeakerWriter::finish(const std::filesystem::path& path) const {
  if (patch_.empty()) return true;
  if (!std::filesystem::is_regular_file(path)) return false;
  const FileBytes bytes(path);
  const bool is_flac = container_ == SF_FORMAT_FLAC;
  const std::optional<Chunk> chunk = is_flac ? flac_comments(bytes) : bytes.find_chunk("fmt ");
  if (!chunk) return false;
  constexpr int mask_in_format = 20;
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  file.seekp(is_flac ? chunk->end() - std::ssize(patch_) : chunk->start + mask_in_format) << patch_;
  file.close();
  return file.good();
}

}  // namespace fusefft::cli
