#include "cufft/files.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <vector>

#include "cufft/modules.hpp"
#include "cufft/status.hpp"

namespace fusefft::cufft {
namespace {

constexpr const char* one_module =
    "Build the CUDA files with -rdc=true (nvcc) or -fgpu-rdc (clang) and in one device link";

struct Registered {
  const fusefft_file* file;
  const void* library_base;
};

struct Registry {
  std::mutex mutex;
  std::vector<Registered> files;
};

Registry& registry() {
  static auto* const instance = new Registry;  // never destroyed: files leave from static destructors
  return *instance;
}

/// Without relocatable device code a pointer is an offset in its own file's code. Otherwise, and in debug builds, it
/// is a full address, though still only one module's kernels have the registers and constants that it needs.
bool is_file_relative(const void* function) { return reinterpret_cast<std::uintptr_t>(function) >> 32 == 0; }

struct Suspect {
  const fusefft_file* file = nullptr;
  const void* module = nullptr;  ///< Equal for the files of one module.
};

std::vector<Suspect> possible_owners(const void* function) {
  std::vector<Suspect> suspects;
  for (const auto& [file, library_base] : registry().files) {
    void* marker = nullptr;
    const cudaError_t status = file->read_marker(&marker);
    if (status == cudaErrorNoKernelImageForDevice) continue;  // nothing in it runs on this GPU
    if (status != cudaSuccess) {
      refuse(CUFFT_INTERNAL_ERROR, "cannot tell whether the pointer belongs to {}: CUDA runtime error {}.", file->name,
             static_cast<int>(status));
    }
    if (is_file_relative(marker) != is_file_relative(function)) continue;
    suspects.push_back({.file = file, .module = is_file_relative(marker) ? static_cast<const void*>(file) : marker});
  }
  return suspects;
}

/// A library that was loaded before ours has our header, but could not register its files.
bool is_registered(const Module& module) {
  return module.has_our_header &&
         std::ranges::contains(registry().files, module.library_base, &Registered::library_base);
}

void rule_out_other_modules(const void* function, const std::vector<Module>& modules) {
  for (const Module& module : modules) {
    if (is_registered(module) || !(is_file_relative(function) ? module.may_give_offsets : module.may_give_addresses))
      continue;
    refuse(CUFFT_NOT_SUPPORTED,
           "the pointer could belong to device code in {} that {}, and elsewhere it would run another function. {}, or "
           "use cufftXtSetJITCallback.",
           module.library, module.has_our_header ? "was loaded before this library" : "lacks FuseFFT's cufftXt.h",
           one_module);
  }
}

/// A file in which no kernel calls through pointers numbers its functions from 1, and has no code for them.
bool could_be_registered(const void* function, const std::vector<Module>& modules) {
  return reinterpret_cast<std::uintptr_t>(function) % 8 == 0 && std::ranges::any_of(modules, [](const Module& module) {
           return is_registered(module) && module.has_functions;
         });
}

}  // namespace

const fusefft_file& file_that_can_call(const void* function) {
  // Libraries register while the loader holds its lock, so the loader is asked before ours is taken.
  const std::shared_ptr<const std::vector<Module>> modules = loaded_modules();
  const std::scoped_lock lock(registry().mutex);
  const std::vector<Suspect> suspects = possible_owners(function);
  for (const Suspect& other : suspects) {
    if (other.module == suspects.front().module) continue;
    refuse(CUFFT_NOT_SUPPORTED,
           "the pointer could belong to {} or to {}, and in the wrong one it would run another function. {}, or use "
           "cufftXtSetJITCallback.",
           suspects.front().file->name, other.file->name, one_module);
  }
  const auto found =
      std::ranges::find_if(suspects, [](const Suspect& suspect) { return suspect.file->launch != nullptr; });
  if (found == suspects.end() || !could_be_registered(function, *modules)) {
    // A program that was built with NVIDIA's headers gets the status that NVIDIA's shared library gives.
    refuse(registry().files.empty() ? CUFFT_NOT_IMPLEMENTED : CUFFT_NOT_SUPPORTED,
           "no kernel of the program can call this pointer. Read it from a __device__ variable, and include FuseFFT's "
           "cufftXt.h in the callback's file. If that cannot be done: {} with a file that includes it.",
           one_module);
  }
  rule_out_other_modules(function, *modules);
  return *found->file;
}

}  // namespace fusefft::cufft

void fusefft_add_file(const fusefft_file* file) {
  Dl_info owner{};
  dladdr(file, &owner);
  const std::scoped_lock lock(fusefft::cufft::registry().mutex);
  fusefft::cufft::registry().files.push_back({file, owner.dli_fbase});
}

void fusefft_remove_file(const fusefft_file* file) {
  const std::scoped_lock lock(fusefft::cufft::registry().mutex);
  std::erase_if(fusefft::cufft::registry().files, [&](const auto& each) { return each.file == file; });
}
