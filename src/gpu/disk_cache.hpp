// Compiled kernels, kept between processes. Whatever goes wrong with the cache costs only time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace fusefft::gpu {

class DiskCache {
 public:
  /// FUSEFFT_CACHE_DIR, or else fusefft in the XDG cache folder. Empty, which keeps nothing, if there is no home.
  static std::filesystem::path default_folder();

  /// Past `most_bytes`, the entries written longest ago are removed.
  explicit DiskCache(std::filesystem::path folder, std::uintmax_t most_bytes = std::uintmax_t{256} << 20)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  /// None unless the entry is whole and has exactly this key.
  std::optional<std::string> find(const std::string& key) const;

  /// Atomic, so that processes may share the folder.
  void store(const std::string& key, const std::string& image) const;

  /// Creates the folder, for its owner alone. False if it cannot be written.
  bool prepare() const;

 private:
  std::filesystem::path path_of(const std::string& key) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uintmax_t most_bytes_;
};

}  // namespace fusefft::gpu
