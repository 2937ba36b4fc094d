#include "cli/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

namespace fusefft::cli {

namespace fs = std::filesystem;

namespace {

std::atomic<const char*> draft_in_progress = nullptr;

void remove_draft_and_end(int signal) {
  if (const char* draft = draft_in_progress) unlink(draft);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Removed at the end of its scope, or if the user stops the program.
class Draft {
 public:
  explicit Draft(const fs::path& folder) : path(folder / formatted(".fusefft-{}.partial", getpid())) {
    draft_in_progress = path.c_str();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      if (std::signal(signal, remove_draft_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
  }
  Draft(const Draft&) = delete;
  ~Draft() {
    unlink(path.c_str());
    draft_in_progress = nullptr;
  }

  const fs::path path;
};

}  // namespace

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
  const Draft draft(target.parent_path());
  // A long result is on disk for a while, and should be as private as the file that it replaces.
  if (fs::exists(old) && std::ofstream(draft.path)) {
    fs::permissions(draft.path, old.permissions() | fs::perms::owner_read | fs::perms::owner_write);
  }
  write(draft.path);
  if (fs::exists(old)) fs::permissions(draft.path, old.permissions());
  if (std::rename(draft.path.c_str(), target.c_str()) != 0) stop_writing(path);
}

}  // namespace fusefft::cli
