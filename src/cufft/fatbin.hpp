// Reads the names of the device functions in a fatbin, the container in which a compiler embeds a module.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace fusefft::cufft {

bool is_fatbin(const std::byte* address);

struct FatbinSymbols {
  /// All but kernels. Without relocatable code, each kernel has copies of its own, named "$kernel$function".
  std::vector<std::string> functions;
  bool is_ptx = false;  ///< It has no machine code, so those names are plain either way.
};

/// None if no image in it can be read.
std::optional<FatbinSymbols> symbols_of(const std::byte* fatbin);

}  // namespace fusefft::cufft
