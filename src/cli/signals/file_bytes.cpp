#include "cli/signals/file_bytes.hpp"

#include <algorithm>

namespace fusefft::cli {

FileBytes::FileBytes(const std::filesystem::path& path)
    : file_(path, std::ios::binary), size_(static_cast<std::int64_t>(std::filesystem::file_size(path))) {
  const std::string magic = at(past_tags(), 4);
  if (magic == "FORM" || magic == "RIFX") chunks_ = {.order = std::endian::big};
  if (magic == "caff") chunks_ = {.first = 8, .size_bytes = 8, .order = std::endian::big, .alignment = 1};
  if (magic == "riff")
    chunks_ = {.first = 40, .name_bytes = 16, .size_bytes = 8, .alignment = 8, .counts_header = true};
}

std::string FileBytes::at(std::int64_t offset, std::int64_t count) const {
  std::string text(std::max<std::int64_t>(std::min(count, size_ - offset), 0), '\0');
  file_.clear();
  text.resize(file_.seekg(offset).read(text.data(), std::ssize(text)).gcount());
  return text;
}

std::int64_t FileBytes::number(std::int64_t offset, int bytes, std::endian order) const {
  std::string digits = at(offset, bytes);
  if (order == std::endian::little) std::ranges::reverse(digits);
  std::uint64_t value = 0;
  for (const unsigned char digit : digits) value = value << 8 | digit;
  return static_cast<std::int64_t>(std::min<std::uint64_t>(value, largest));
}

std::int64_t FileBytes::past_tags(std::int64_t offset) const {
  while (has(offset, "TAG") || has(offset, "ID3")) {
    if (has(offset, "TAG")) {
      offset += 128;
      continue;
    }
    std::int64_t length = 0;
    for (const char digit : at(offset + 6, 4)) length = length << 7 | (digit & 0x7f);
    const bool has_footer = (number(offset + 5, 1) & 0x10) != 0;
    offset += length + (has_footer ? 20 : 10);
  }
  return offset;
}

Chunk FileBytes::chunk_at(std::int64_t offset) const {
  const int header = chunks_.name_bytes + chunks_.size_bytes;
  const std::int64_t stated = number(offset + chunks_.name_bytes, chunks_.size_bytes, chunks_.order);
  return {offset + header, std::max<std::int64_t>(stated - (chunks_.counts_header ? header : 0), 0)};
}

std::optional<Chunk> FileBytes::find_chunk(std::string_view name) const {
  for (std::int64_t offset = past_tags() + chunks_.first; offset < size_;) {
    const Chunk chunk = chunk_at(offset);
    if (has(offset, name)) return chunk;
    const std::int64_t padding = -chunk.size & (chunks_.alignment - 1);
    offset = chunk.end() + (has(chunk.end(), name) ? 0 : padding);  // some writers forget it
  }
  return std::nullopt;
}

}  // namespace fusefft::cli
