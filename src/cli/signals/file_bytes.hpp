// Looks into the headers of audio files, for what libsndfile does not tell.
#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace fusefft::cli {

/// The contents of a chunk, as its header states them. They may reach past the end of the file.
struct Chunk {
  std::int64_t start = 0;
  std::int64_t size = 0;

  std::int64_t end() const { return start + size; }
};

class FileBytes {
 public:
  /// Stated sizes are capped at this, so that sums of them cannot overflow.
  static constexpr std::int64_t largest = std::int64_t{1} << 60;

  explicit FileBytes(const std::filesystem::path& path);

  std::int64_t size() const { return size_; }
  /// Fewer at the end of the file.
  std::string at(std::int64_t offset, std::int64_t count) const;
  bool has(std::int64_t offset, std::string_view text) const { return at(offset, std::ssize(text)) == text; }
  std::int64_t number(std::int64_t offset, int bytes, std::endian order = std::endian::big) const;

  /// Where the contents go on after any ID3 tags at `offset`.
  std::int64_t past_tags(std::int64_t offset = 0) const;

  /// The chunk whose name is at `offset`, in a RIFF, IFF, Wave64 or CAF file.
  Chunk chunk_at(std::int64_t offset) const;
  /// The first chunk of such a file whose name starts with `name`.
  std::optional<Chunk> find_chunk(std::string_view name) const;

 private:
  struct ChunkFormat {
    int first = 12;
    int name_bytes = 4;
    int size_bytes = 4;
    std::endian order = std::endian::little;
    int alignment = 2;
    bool counts_header = false;
  };

  mutable std::ifstream file_;
  std::int64_t size_;
  ChunkFormat chunks_;
};

}  // namespace fusefft::cli
