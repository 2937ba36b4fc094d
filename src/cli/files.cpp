#include "cli/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <random>

namespace fusefft::cli {

namespace fs = std::filesystem;

namespace {

std::atomic<const char*> draft_in_progress = nullptr;

void remove_draft_and_end(int signal) {
  if (const char* draft = draft_in_progress) unlink(draft);
  if (getpid() == 1) _exit(128 + signal);  // the first process of a container is immune to the default action
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// A new, empty file beside `target`. Process numbers would not tell drafts apart, since containers share them.
fs::path create_draft(const fs::path& target, fs::perms permissions) {
  for (std::random_device random;;) {
    const fs::path path = target.parent_path() / formatted(".fusefft-{:08x}.partial", random());
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, static_cast<mode_t>(permissions));
    if (file >= 0 && close(file) == 0) return path;
    if (errno != EEXIST) stop_writing(target);
  }
}

/// Removed at the end of its scope, or if the user stops the program.
class Draft {
 public:
  Draft(const fs::path& target, fs::perms permissions) : path(create_draft(target, permissions)) {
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
  if (path.has_extension() && target.has_extension() && extension_of(path) != extension_of(target)) {
    stop("cannot write {}: it is a link to {}, whose name says another format.", path.string(), target.string());
  }
  // A long result is on disk for a while, and should be as private as the file that it replaces.
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): a mask
  const fs::perms usual{0666};
  const Draft draft(target,
                    fs::exists(old) ? old.permissions() | fs::perms::owner_read | fs::perms::owner_write : usual);
  write(draft.path);
  if (fs::exists(old)) fs::permissions(draft.path, old.permissions());
  if (std::rename(draft.path.c_str(), target.c_str()) != 0) stop_writing(path);
}

}  // namespace fusefft::cli
