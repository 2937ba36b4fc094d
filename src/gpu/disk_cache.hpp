// Compiled kernels and the planner's searches, kept between processes. Whatever goes wrong with the cache costs only
// time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace fusefft::gpu {

class DiskCache {
 public:
  static constexpr std::uintmax_t default_bytes = std::uintmax_t{256} << 20;

  /// FUSEFFT_CACHE_DIR, or else fusefft in the XDG cache folder. Empty, which keeps nothing, if there is no home.
  static std::filesystem::path default_folder();

  /// Past `most_bytes`, or about 16,000 entries, those used longest ago are removed.
  explicit DiskCache(std::filesystem::path folder = {}, std::uintmax_t most_bytes = default_bytes)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  /// None unless the entry is whole, has exactly this key, and could have been written only by this user or by root.
  std::optional<std::string> find(const std::string& key) const;

  /// Atomic, so that processes may share the folder. False if it was not kept.
  bool store(const std::string& key, const std::string& value) const;

  /// Creates the folder, for its owner alone. False if it cannot be written.
  bool prepare() const;

  struct Usage {
    std::uintmax_t entries = 0;
    std::uintmax_t bytes = 0;
  };
  Usage usage() const;

  /// How many `find` ignores because another user could have written them.
  std::uintmax_t untrusted_entries() const;

  /// Removes the entries of every version, and no other file.
  void clear() const;

  const std::filesystem::path& folder() const { return folder_; }

  /// An entry is its key, a checksum of its value, and the value.
  static std::string entry_of(const std::string& key, std::string_view value);
  static std::optional<std::string> value_of(const std::string& key, std::string_view entry);

 private:
  std::filesystem::path path_of(const std::string& key) const;
  void trim(const std::filesystem::path& shelf) const;

  std::filesystem::path folder_;
  std::uintmax_t most_bytes_;
};

}  // namespace fusefft::gpu
