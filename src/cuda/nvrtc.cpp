#include "cuda/nvrtc.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include <nvrtc.h>

#include "cuda/toolkit.hpp"
#include "gpu/kernel_source.hpp"
#include "support/background.hpp"
#include "support/exit_guard.hpp"
#include "support/library.hpp"

namespace fusefft::cuda {
namespace {

struct Nvrtc {
  /// NVRTC opens its builtins by their bare name, which finds them beside it only if they are already loaded.
  explicit Nvrtc(Library opened) : library(std::move(opened)) {
    nvrtcVersion(&major, &minor);
    int count = 0;
    nvrtcGetNumSupportedArchs(&count);
    architectures.resize(count);
    nvrtcGetSupportedArchs(architectures.data());
    const std::string builtins = formatted("libnvrtc-builtins.so.{}.{}", major, minor);
    dlopen(std::filesystem::path(library.path()).replace_filename(builtins).c_str(), RTLD_LAZY | RTLD_LOCAL);
  }

  Library library;
  int major = 0;
  int minor = 0;
  std::vector<int> architectures;  ///< In rising order.

  FUSEFFT_IMPORT(nvrtcVersion);
  FUSEFFT_IMPORT(nvrtcGetErrorString);
  FUSEFFT_IMPORT(nvrtcGetNumSupportedArchs);
  FUSEFFT_IMPORT(nvrtcGetSupportedArchs);
  FUSEFFT_IMPORT(nvrtcCreateProgram);
  FUSEFFT_IMPORT(nvrtcDestroyProgram);
  FUSEFFT_IMPORT(nvrtcSetFlowCallback);
  FUSEFFT_IMPORT(nvrtcCompileProgram);
  FUSEFFT_IMPORT(nvrtcGetProgramLogSize);
  FUSEFFT_IMPORT(nvrtcGetProgramLog);
  FUSEFFT_IMPORT(nvrtcGetCUBINSize);
  FUSEFFT_IMPORT(nvrtcGetCUBIN);
  FUSEFFT_IMPORT(nvrtcGetPTXSize);
  FUSEFFT_IMPORT(nvrtcGetPTX);
  FUSEFFT_IMPORT(nvrtcGetLTOIRSize);
  FUSEFFT_IMPORT(nvrtcGetLTOIR);
};

const Nvrtc& nvrtc() {
  static const Nvrtc* const api = [] {  // never destroyed: plans may be made at exit
    const ExitGuard guard;
    return new Nvrtc{Library(toolkit_paths("libnvrtc", "FUSEFFT_NVRTC"), ErrorCode::missing_dependency,
                             "Install NVRTC from the CUDA toolkit, or set FUSEFFT_NVRTC to the path of its library.",
                             "load NVRTC")};
  }();
  return *api;
}

void check(nvrtcResult result) {
  if (result == NVRTC_SUCCESS) return;
  fail(ErrorCode::compile_failed, "cannot compile a kernel: {}.", nvrtc().nvrtcGetErrorString(result));
}

std::string version() { return formatted("{}.{}", nvrtc().major, nvrtc().minor); }

std::vector<std::string> options_for(const gpu::KernelSource& source, int architecture) {
  const int target = target_for(architecture);
  return {
      formatted("--gpu-architecture={}_{}", target == architecture ? "sm" : "compute", target), "--std=c++20",
      // See `multiply_add`. The user's code is compiled as its author expects, and has no general kernel to agree with.
      formatted("--fmad={}", source.has_user_code), "--device-as-default-execution-space", "--device-int128",
      "--ptxas-options=--verbose",
      "--modify-stack-limit=false",  // it would do so for the whole process, while that runs
      "--no-cache"};
}

template <class Size, class Get>
std::string result_of(nvrtcProgram program, Size size, Get get) {
  std::size_t bytes = 0;
  check(size(program, &bytes));
  std::string result(bytes, '\0');
  check(get(program, result.data()));
  return result;
}

}  // namespace

std::pair<int, int> nvrtc_release() { return {nvrtc().major, nvrtc().minor}; }

int target_for(int architecture) {
  const std::vector<int>& known = nvrtc().architectures;
  return *std::prev(std::upper_bound(known.begin() + 1, known.end(), architecture));
}

Compiled compile(const gpu::KernelSource& source, int architecture, Product product) {
  const Nvrtc& api = nvrtc();
  const ExitGuard guard;
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const gpu::Header& header : gpu::kernel_headers()) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  check(api.nvrtcCreateProgram(&program, source.text.c_str(), "pass.cu", static_cast<int>(names.size()), texts.data(),
                               names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(&program, api.nvrtcDestroyProgram);
  check(api.nvrtcSetFlowCallback(
      program, [](void* /*payload*/, void* /*unused*/) { return background_job_should_stop() ? 1 : 0; }, nullptr));

  std::vector<std::string> options = options_for(source, architecture);
  if (product == Product::linkable) {
    options.insert(options.end(), {"--dlink-time-opt", "--relocatable-device-code=true"});
  }
  std::vector<const char*> pointers(options.size());
  std::ranges::transform(options, pointers.begin(), &std::string::c_str);
  const nvrtcResult result = api.nvrtcCompileProgram(program, static_cast<int>(pointers.size()), pointers.data());
  std::string log = result_of(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
  if (result != NVRTC_SUCCESS) {
    fail(ErrorCode::compile_failed, "cannot compile kernel {} for sm_{} with NVRTC {}: {}\n{}", source.name,
         architecture, version(), api.nvrtcGetErrorString(result), log.c_str());
  }
  if (product == Product::linkable) {
    return {.image = result_of(program, api.nvrtcGetLTOIRSize, api.nvrtcGetLTOIR), .log = std::move(log)};
  }
  return {.image = target_for(architecture) == architecture && product != Product::ptx
                       ? result_of(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                       : result_of(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX),
          .log = std::move(log)};
}

std::string compile_key(const gpu::KernelSource& source, int architecture) {
  return formatted("FuseFFT {} {}\nNVRTC {} {} {}\n{}", FUSEFFT_VERSION, gpu::kernel_headers_digest(), version(),
                   nvrtc().library.file_bytes(), joined(options_for(source, architecture), " "), source.identity());
}

std::string_view lack_of_nvrtc() {
  if (ExitGuard::are_compilers_gone) return "the process is exiting";
  static const std::string* const lack = new std::string([]() -> std::string {  // never destroyed, as above
    try {
      nvrtc();
      return {};
    } catch (const Error& error) {
      return error.what();
    }
  }());
  return *lack;
}

std::string describe_nvrtc() { return formatted("version {}, loaded as {}", version(), nvrtc().library.path()); }

}  // namespace fusefft::cuda
