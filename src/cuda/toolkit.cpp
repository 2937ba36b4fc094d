#include "cuda/toolkit.hpp"

#include <cuda.h>

#include "support/environment.hpp"
#include "support/text.hpp"

namespace fusefft::cuda {

std::vector<std::string> toolkit_paths(std::string_view library, const char* variable) {
  if (const std::string named = environment(variable); !named.empty()) return {named};
  const std::string file = formatted("{}.so.{}", library, CUDA_VERSION / 1000);
  std::vector<std::string> paths{file};
  if (const std::string home = environment("CUDA_HOME"); !home.empty()) paths.push_back(home + "/lib64/" + file);
  paths.push_back("/usr/local/cuda/lib64/" + file);
  paths.push_back(FUSEFFT_TOOLKIT_LIBRARY_DIR "/" + file);
  return paths;
}

}  // namespace fusefft::cuda
