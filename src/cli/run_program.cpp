#include "cli/run_program.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "support/environment.hpp"
#include "support/text.hpp"

namespace fusefft::cli {
namespace {

void append(const char* variable, const std::string& entry) {
  const std::string earlier = environment(variable);
  setenv(variable, (earlier.empty() ? entry : earlier + ":" + entry).c_str(), 1);
}

}  // namespace

int run_on_drop_in(std::vector<std::string> command) {
  const std::filesystem::path programs = std::filesystem::canonical("/proc/self/exe").parent_path();
  const std::filesystem::path library =
      (programs / FUSEFFT_LIBRARIES_FROM_PROGRAMS "/fusefft/libfusefft_cufft.so").lexically_normal();
  const std::string folder = library.parent_path();
  if (!std::filesystem::exists(library)) {
    throw std::runtime_error(
        formatted("cannot find the drop-in in {}. Build FuseFFT where a CUDA 13 toolkit is installed.", folder));
  }
  if (folder.find_first_of(":;$") != std::string::npos) {
    throw std::runtime_error(
        formatted("cannot preload from {}: the loader reads its : ; or $ as syntax. Move FuseFFT.", folder));
  }
  // Only a preloaded library wins over the copies that Python wheels open by path. What is preloaded already stays
  // first, as sanitizers require. That list is split at spaces too, but the search path is not.
  const bool has_space = folder.contains(' ');
  if (has_space) append("LD_LIBRARY_PATH", folder);
  append("LD_PRELOAD", has_space ? library.filename() : library);

  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  execvp(words.front(), words.data());
  const int error = errno;
  print(stderr, "fusefft: cannot run {}: {}.\n", command.front(), std::strerror(error));
  return error == ENOENT ? 127 : 126;
}

}  // namespace fusefft::cli
