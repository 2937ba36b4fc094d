#include "cli/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace fusefft::cli {

namespace fs = std::filesystem;

void stop_writing(const fs::path& path) { stop("cannot write {}: {}.", path.string(), std::strerror(errno)); }

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension().string().erase(0, 1);
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const fs::file_status old = fs::status(path);
  if (fs::exists(old) && access(path.c_str(), W_OK) != 0) stop_writing(path);
  if (fs::exists(old) && !fs::is_regular_file(old)) return write(path);  // a pipe or a device cannot be replaced
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft = target.parent_path() / fmt::format(".fusefft-{}.partial", getpid());
  try {
    write(draft);
    if (fs::exists(old)) fs::permissions(draft, old.permissions());
    if (std::rename(draft.c_str(), target.c_str()) != 0) stop_writing(path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace fusefft::cli
