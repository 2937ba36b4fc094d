// The device code in the process, whether or not it was compiled with our headers.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace fusefft::cufft {

/// One source file, or with relocatable device code one device link.
struct Module {
  std::string library;                 ///< The path of the library or program that holds it.
  const void* library_base = nullptr;  ///< As `dladdr` gives it.
  bool has_our_header = false;
  bool has_functions = false;  ///< Apart from those of our header and of the compiler.
  // Whether any of them could be a callback, by the form that a pointer to it has.
  bool may_give_offsets = false;
  bool may_give_addresses = false;
};

/// All but those of NVIDIA's libraries, which give out no callbacks.
std::shared_ptr<const std::vector<Module>> loaded_modules();

}  // namespace fusefft::cufft
