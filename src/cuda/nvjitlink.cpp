#include "cuda/nvjitlink.hpp"

#include <memory>

#include <nvJitLink.h>

#include "cuda/nvrtc.hpp"
#include "cuda/toolkit.hpp"
#include "support/exit_guard.hpp"
#include "support/library.hpp"

/// The header's functions are wrappers. The library has them under the name of each release so far.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator
#define FUSEFFT_IMPORT_VERSIONED(name) decltype(&::name) name = library.function<decltype(&::name)>("__" #name "_13_0")

namespace fusefft::cuda {
namespace {

struct Linker {
  explicit Linker(Library opened) : library(std::move(opened)) {}

  Library library;

  FUSEFFT_IMPORT(nvJitLinkVersion);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkCreate);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkDestroy);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkAddData);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkComplete);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkGetErrorLogSize);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkGetErrorLog);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkGetLinkedCubinSize);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkGetLinkedCubin);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkGetLinkedPtxSize);
  FUSEFFT_IMPORT_VERSIONED(nvJitLinkGetLinkedPtx);
};

const Linker& linker() {
  static const Linker* const api = [] {  // never destroyed: plans may be made at exit
    const ExitGuard guard;
    return new Linker{
        Library(toolkit_paths("libnvJitLink", "FUSEFFT_NVJITLINK"), ErrorCode::missing_dependency,
                "Install nvJitLink from the CUDA toolkit, or set FUSEFFT_NVJITLINK to the path of its library.",
                "load nvJitLink")};
  }();
  return *api;
}

std::pair<int, int> release() {
  unsigned major = 0;
  unsigned minor = 0;
  linker().nvJitLinkVersion(&major, &minor);
  return {major, minor};
}

/// Empty if there is none.
template <class Size, class Get>
std::string result_of(nvJitLinkHandle handle, Size size, Get get) {
  std::size_t bytes = 0;
  if (handle == nullptr || size(handle, &bytes) != NVJITLINK_SUCCESS) return {};
  std::string result(bytes, '\0');
  return bytes > 0 && get(handle, result.data()) == NVJITLINK_SUCCESS ? result : std::string();
}

}  // namespace

std::string link(const std::vector<std::string_view>& pieces, std::string_view kernel, int architecture, bool as_ptx) {
  const Linker& api = linker();
  const ExitGuard guard;
  nvJitLinkHandle handle = nullptr;
  const auto check = [&](nvJitLinkResult result) {
    if (result == NVJITLINK_SUCCESS) return;
    if (release() < nvrtc_release()) {
      fail(ErrorCode::missing_dependency,
           "nvJitLink {} cannot link the code of the newer NVRTC {}.{}. Upgrade it, or set FUSEFFT_NVJITLINK to one as "
           "new.",
           nvjitlink_version(), nvrtc_release().first, nvrtc_release().second);
    }
    fail(ErrorCode::link_failed, "nvJitLink {} gave error {} for sm_{}. {}", nvjitlink_version(),
         static_cast<int>(result), architecture,
         result_of(handle, api.nvJitLinkGetErrorLogSize, api.nvJitLinkGetErrorLog).c_str());
  };
  const std::string target = formatted("-arch=sm_{}", architecture);
  const std::string kept = formatted("-kernels-used={}", kernel);
  std::vector<const char*> options{target.c_str(), kept.c_str(), "-lto", "-no-cache"};
  if (as_ptx) options.push_back("-ptx");
  check(api.nvJitLinkCreate(&handle, static_cast<std::uint32_t>(options.size()), options.data()));
  const std::unique_ptr<nvJitLinkHandle, decltype(api.nvJitLinkDestroy)> owner(&handle, api.nvJitLinkDestroy);
  for (const std::string_view piece : pieces) {
    check(api.nvJitLinkAddData(handle, NVJITLINK_INPUT_ANY, piece.data(), piece.size(), "callback"));
  }
  check(api.nvJitLinkComplete(handle));
  std::string image = as_ptx ? result_of(handle, api.nvJitLinkGetLinkedPtxSize, api.nvJitLinkGetLinkedPtx)
                             : result_of(handle, api.nvJitLinkGetLinkedCubinSize, api.nvJitLinkGetLinkedCubin);
  if (image.empty()) check(NVJITLINK_ERROR_INTERNAL);
  return image;
}

std::string nvjitlink_version() { return formatted("{}.{}", release().first, release().second); }

std::string link_key() { return formatted("nvJitLink {} {}\n", nvjitlink_version(), linker().library.file_bytes()); }

std::string describe_nvjitlink() {
  return formatted("version {}, loaded as {}", nvjitlink_version(), linker().library.path());
}

}  // namespace fusefft::cuda
