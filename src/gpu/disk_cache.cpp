#include "gpu/disk_cache.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string_view>
#include <tuple>
#include <vector>

#include "support/log.hpp"

namespace fusefft::gpu {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".fusefft-kernel";

std::string hash_of(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>{}(text)); }

/// An entry is its key, a hash of its image, and the image.
std::string entry_of(const std::string& key, std::string_view image) {
  return fmt::format("{}{}{}", key, hash_of(image), image);
}

}  // namespace

fs::path DiskCache::default_folder() {
  if (const std::string named = environment("FUSEFFT_CACHE_DIR"); !named.empty()) return named;
  if (const fs::path base = environment("XDG_CACHE_HOME"); base.is_absolute()) return base / "fusefft";
  if (const fs::path home = environment("HOME"); home.is_absolute()) return home / ".cache" / "fusefft";
  return {};
}

fs::path DiskCache::path_of(const std::string& key) const { return folder_ / hash_of(key).append(extension); }

std::optional<std::string> DiskCache::find(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  const std::string entry = (std::ostringstream() << std::ifstream(path_of(key), std::ios::binary).rdbuf()).str();
  std::string image = entry.substr(std::min(entry.size(), entry_of(key, "").size()));
  if (entry != entry_of(key, image)) return std::nullopt;
  return image;
}

bool DiskCache::prepare() const {
  std::error_code error;
  if (fs::create_directories(folder_, error)) fs::permissions(folder_, fs::perms::owner_all, error);
  return fs::is_directory(folder_, error) && access(folder_.c_str(), W_OK | X_OK) == 0;
}

void DiskCache::store(const std::string& key, const std::string& image) const {
  std::string draft = (folder_ / "draft-XXXXXX").string().append(extension);
  const int file = prepare() ? mkstemps(draft.data(), extension.size()) : -1;
  if (file < 0) return log_line("cannot write to the kernel cache in \"{}\"", folder_.string());
  const std::string entry = entry_of(key, image);
  const bool whole = write(file, entry.data(), entry.size()) == std::ssize(entry);
  std::error_code error;
  if (close(file) == 0 && whole) fs::rename(draft, path_of(key), error);
  fs::remove(draft, error);
  trim();
}

void DiskCache::trim() const {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::directory_iterator file(folder_, error); file != fs::directory_iterator(); file.increment(error)) {
    const std::uintmax_t bytes = file->file_size(error);
    if (error || file->path().extension() != extension) continue;
    entries.emplace_back(file->last_write_time(error), bytes, file->path());
    total += bytes;
  }
  std::ranges::sort(entries);
  for (const auto& [written, bytes, path] : entries) {
    if (total <= most_bytes_) break;
    fs::remove(path, error);
    total -= bytes;
  }
}

}  // namespace fusefft::gpu
