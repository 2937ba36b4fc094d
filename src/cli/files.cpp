#include "cli/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

namespace fusefft::cli {
namespace {

namespace fs = std::filesystem;

bool write_parts(const fs::path& path, std::initializer_list<std::string_view> parts) {
  std::ofstream file(path, std::ios::binary);
  for (const std::string_view part : parts) file << part;
  file.close();
  return file.good();
}

}  // namespace

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path)) stop("cannot read {}: {}.", path.string(), std::strerror(file ? EISDIR : errno));
  return (std::ostringstream() << file.rdbuf()).str();
}

void replace_file(const fs::path& path, std::initializer_list<std::string_view> parts) {
  const auto refuse = [&](int cause) { stop("cannot write {}: {}.", path.string(), std::strerror(cause)); };
  const fs::file_status old = fs::status(path);
  if (fs::exists(old) && access(path.c_str(), W_OK) != 0) refuse(errno);
  if (fs::exists(old) && !fs::is_regular_file(old)) {  // a pipe or a device cannot be replaced
    if (!write_parts(path, parts)) refuse(errno);
    return;
  }
  const fs::path target = fs::weakly_canonical(path);
  const fs::path draft = target.parent_path() / fmt::format(".fusefft-{}.partial", getpid());
  std::error_code error;
  if (!write_parts(draft, parts)) error.assign(errno, std::generic_category());
  if (!error && fs::exists(old)) fs::permissions(draft, old.permissions(), error);
  if (!error) fs::rename(draft, target, error);
  if (!error) return;
  unlink(draft.c_str());
  refuse(error.value());
}

}  // namespace fusefft::cli
