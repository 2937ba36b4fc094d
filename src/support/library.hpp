#pragma once

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/fail.hpp"

// Two steps, so that a name which a CUDA header defines as a macro (cuMemAlloc is cuMemAlloc_v2) is expanded first.
#define FUSEFFT_QUOTE(name) #name
/// Declares a member that has the name and type of a C function and is bound to it in `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator
#define FUSEFFT_IMPORT(name) decltype(&::name) name = library.function<decltype(&::name)>(FUSEFFT_QUOTE(name))

namespace fusefft {

/// Changes whenever the process loads or unloads a library.
inline unsigned long long loader_changes() {
  unsigned long long count = 0;
  const auto read = [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
    *static_cast<unsigned long long*>(result) = object->dlpi_adds + object->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(read, &count);
  return count;
}

/// A shared library opened at run time. It is never closed, since plans may outlive static destructors.
class Library {
 public:
  /// Opens the first of `paths` that loads.
  /// @throws Error  With `code`, and with `advice` in its text, if none does or a function is missing.
  Library(const std::vector<std::string>& paths, ErrorCode code, std::string advice,
          std::string purpose = "use the GPU")
      : code_(code), advice_(std::move(advice)), purpose_(std::move(purpose)) {
    std::string reasons;
    for (const std::string& path : paths) {
      handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
      if (handle_ != nullptr) return;
      reasons += formatted("{}{}", reasons.empty() ? "" : "; ", dlerror());
    }
    fail(code_, "cannot {}: {}. {}", purpose_, reasons, advice_);
  }

  template <class Function>
  Function function(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) fail(code_, "cannot {}: {} is too old to have {}. {}", purpose_, path(), name, advice_);
    return reinterpret_cast<Function>(address);
  }

  bool has(const char* name) const { return dlsym(handle_, name) != nullptr; }

  /// Where the loader found it.
  std::string path() const {
    const link_map* loaded = nullptr;
    dlinfo(handle_, RTLD_DI_LINKMAP, &loaded);
    return std::filesystem::path(loaded->l_name).lexically_normal();
  }

  /// It tells apart releases that report one version.
  std::uintmax_t file_bytes() const {
    std::error_code error;
    return std::filesystem::file_size(path(), error);
  }

 private:
  ErrorCode code_;
  std::string advice_;
  std::string purpose_;
  void* handle_ = nullptr;
};

}  // namespace fusefft
