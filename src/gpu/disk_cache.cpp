// Entries are dealt out to shelves, each a folder with its share of the size, so that a store has few files to look at.
#include "gpu/disk_cache.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <tuple>
#include <utility>
#include <vector>

#include "support/integers.hpp"
#include "support/log.hpp"

namespace fusefft::gpu {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".fusefft-kernel";
constexpr std::size_t shelves = 32;
constexpr std::size_t most_on_shelf = 512;
constexpr std::uintmax_t block_bytes = 4096;  ///< The least that a file takes.

std::size_t hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }
fs::path shelf_of(const fs::path& folder, std::size_t hash) {
  return folder / formatted("shelf-{:02}", hash % shelves);
}

std::uintmax_t room_for(std::uintmax_t bytes) { return round_up(bytes + 1, block_bytes); }

struct File {
  std::pair<std::time_t, long> used;
  std::uintmax_t bytes;
  fs::path path;

  auto operator<=>(const File&) const = default;
};

std::vector<File> entries_in(const fs::path& folder) {
  std::vector<File> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); file != fs::directory_iterator(); file.increment(error)) {
    struct stat status{};
    if (file->path().extension() != extension || stat(file->path().c_str(), &status) != 0 || !S_ISREG(status.st_mode))
      continue;
    entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, room_for(status.st_size), file->path()});
  }
  return entries;
}

std::vector<File> all_entries(const fs::path& folder) {
  std::vector<File> entries = entries_in(folder);
  for (std::size_t shelf = 0; shelf < shelves && !folder.empty(); ++shelf) {
    std::ranges::move(entries_in(shelf_of(folder, shelf)), std::back_inserter(entries));
  }
  return entries;
}

bool make_private_folder(const fs::path& folder) {
  std::error_code error;
  if (folder.has_parent_path()) fs::create_directories((folder / "").parent_path().parent_path(), error);
  mkdir(folder.c_str(), S_IRWXU);
  return fs::is_directory(folder, error) && access(folder.c_str(), W_OK | X_OK) == 0;
}

/// Entries hold code, so no other user may have been able to change one. Permission to write it is of no use without
/// permission to search the folders above it.
bool is_trusted(const fs::path& entry, const struct stat& status) {
  const auto is_ours = [](const struct stat& file) { return file.st_uid == geteuid() || file.st_uid == 0; };
  if (!is_ours(status)) return false;
  if ((status.st_mode & (S_IWGRP | S_IWOTH)) == 0) return true;
  struct stat shelf{};
  return status.st_nlink == 1 && stat(entry.parent_path().c_str(), &shelf) == 0 && is_ours(shelf) &&
         (shelf.st_mode & (S_IXGRP | S_IXOTH)) == 0;
}

/// A longer write would raise SIGXFSZ, which ends a process.
bool may_write(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

}  // namespace

fs::path DiskCache::default_folder() {
  if (std::string named = environment("FUSEFFT_CACHE_DIR"); !named.empty()) return named;
  if (const fs::path base = environment("XDG_CACHE_HOME"); base.is_absolute()) return base / "fusefft";
  if (const fs::path home = environment("HOME"); home.is_absolute()) return home / ".cache" / "fusefft";
  return {};
}

fs::path DiskCache::path_of(const std::string& key) const {
  return shelf_of(folder_, hash_of(key)) / formatted("{:016x}{}", hash_of(key), extension);
}

std::string DiskCache::entry_of(const std::string& key, std::string_view value) {
  return formatted("{}{:016x}{}", key, hash_of(value), value);
}

std::optional<std::string> DiskCache::value_of(const std::string& key, std::string_view entry) {
  const std::string_view value = entry.substr(std::min(entry.size(), entry_of(key, "").size()));
  if (entry != entry_of(key, value)) return std::nullopt;
  return std::string(value);
}

std::optional<std::string> DiskCache::find(const std::string& key) const {
  const int file = folder_.empty() ? -1 : open(path_of(key).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return std::nullopt;
  struct stat status{};
  const bool is_entry = fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                        std::cmp_less_equal(status.st_size, most_bytes_ / shelves);
  const bool is_ours = is_entry && is_trusted(path_of(key), status);
  if (is_entry && !is_ours) log_line("ignoring \"{}\", which another user could have changed", path_of(key).string());
  std::string entry(is_ours ? status.st_size : 0, '\0');
  const bool is_whole = read(file, entry.data(), entry.size()) == std::ssize(entry);
  if (is_ours) futimens(file, nullptr);  // marks it as used
  close(file);
  return is_whole ? value_of(key, entry) : std::nullopt;
}

bool DiskCache::prepare() const { return !folder_.empty() && make_private_folder(folder_); }

bool DiskCache::store(const std::string& key, const std::string& value) const {
  if (folder_.empty()) return false;
  const fs::path path = path_of(key);
  const std::string entry = entry_of(key, value);
  std::string draft = (path.parent_path() / "draft-XXXXXX").string().append(extension);
  const bool has_room = room_for(entry.size()) <= most_bytes_ / shelves && may_write(entry.size()) && prepare() &&
                        make_private_folder(path.parent_path());
  const int file = has_room ? mkostemps(draft.data(), extension.size(), O_CLOEXEC) : -1;
  if (file < 0) {
    log_line("cannot write to the kernel cache in \"{}\"", folder_.string());
    return false;
  }
  const bool is_whole = write(file, entry.data(), entry.size()) == std::ssize(entry);
  const bool is_kept = close(file) == 0 && is_whole && rename(draft.c_str(), path.c_str()) == 0;
  if (!is_kept) unlink(draft.c_str());
  trim(path.parent_path());
  return is_kept;
}

void DiskCache::trim(const fs::path& shelf) const {
  std::vector<File> entries = entries_in(shelf);
  std::ranges::sort(entries, std::greater{});
  std::uintmax_t total = 0;
  std::size_t count = 0;
  std::error_code error;
  for (const File& entry : entries) {
    total += entry.bytes;
    if (++count > most_on_shelf || total > most_bytes_ / shelves) fs::remove(entry.path, error);
  }
}

DiskCache::Usage DiskCache::usage() const {
  Usage usage;
  for (const File& entry : all_entries(folder_)) usage = {usage.entries + 1, usage.bytes + entry.bytes};
  return usage;
}

std::uintmax_t DiskCache::untrusted_entries() const {
  return std::ranges::count_if(all_entries(folder_), [](const File& entry) {
    struct stat status{};
    return stat(entry.path.c_str(), &status) == 0 && !is_trusted(entry.path, status);
  });
}

void DiskCache::clear() const {
  std::error_code error;
  for (const File& entry : all_entries(folder_)) fs::remove(entry.path, error);
}

}  // namespace fusefft::gpu
