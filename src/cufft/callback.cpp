#include "cufft/callback.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include "cufft/files.hpp"
#include "cufft/status.hpp"

namespace fusefft::cufft {
namespace {

/// In the order of cufftXtCallbackType, for loads and then again for stores.
constexpr std::array element_names{"Complex", "DoubleComplex", "Real", "DoubleReal"};

std::size_t element_of(cufftXtCallbackType type) { return type % element_names.size(); }

CallbackArguments arguments_from(void** info) { return {.info = info == nullptr ? nullptr : *info}; }

}  // namespace

bool is_store(cufftXtCallbackType type) {
  if (static_cast<unsigned>(type) >= CUFFT_CB_UNDEFINED) {
    refuse(CUFFT_INVALID_TYPE, "{} is not a type of callback.", static_cast<int>(type));
  }
  return type >= CUFFT_CB_ST_COMPLEX;
}

void check_fit(cufftXtCallbackType type, const Problem& problem) {
  if (problem.input.storage != Storage::full) {
    refuse(CUFFT_NOT_SUPPORTED, "a 16-bit plan has no callbacks. Plan in float, and convert in the callback.");
  }
  const bool real = problem.kind == (is_store(type) ? Kind::complex_to_real : Kind::real_to_complex);
  const std::size_t element = (real ? 2 : 0) + (problem.precision == Precision::float64 ? 1 : 0);
  if (element != element_of(type)) {
    refuse(CUFFT_INVALID_TYPE, "the callback is for {} elements, but the plan's {} has {} ones.",
           element_names.at(element_of(type)), is_store(type) ? "output" : "input", element_names.at(element));
  }
}

Callback linked_callback(cufftXtCallbackType type, const char* name, const void* code, std::size_t size, void** info) {
  const std::string default_name =
      formatted("cufftJITCallback{}{}", is_store(type) ? "Store" : "Load", element_names.at(element_of(type)));
  if (code == nullptr || size == 0) {
    refuse(CUFFT_INVALID_VALUE, "the callback has no code. Pass its LTO-IR and the size of that.");
  }
  // The size of its shared memory may be set after planning, so there is always room for the most.
  const LinkedCallback linked{.name = name == nullptr ? default_name : name,
                              .code = {static_cast<const char*>(code), size},
                              .most_shared_bytes = most_callback_shared_bytes};
  return {.type = type, .arguments = arguments_from(info), .linked = std::make_shared<LinkedCallback>(linked)};
}

Callback pointer_callback(cufftXtCallbackType type, void** function, void** info) {
  if (required(function, "function") == nullptr) {
    refuse(
        CUFFT_INVALID_VALUE,
        "the callback is a null pointer. Read it from a __device__ variable, in a file that includes cufftXt.h or is "
        "built with -rdc=true (nvcc) or -fgpu-rdc (clang).");
  }
  Callback callback{
      .type = type, .arguments = arguments_from(info), .function = *function, .file = &file_that_can_call(*function)};
  if (const cudaError_t status = callback.file->read_architecture(&callback.architecture); status != cudaSuccess) {
    refuse(CUFFT_INTERNAL_ERROR, "cannot load the kernel in {} that calls the callback: CUDA runtime error {}.",
           callback.file->name, static_cast<int>(status));
  }
  return callback;
}

void Callback::relay(const Transfer& transfer) const {
  constexpr unsigned threads = 256;  // few enough for a callback with the most registers that there can be
  constexpr unsigned elements_per_thread = 4;
  fusefft_transfer launch{};
  launch.callback = function;
  launch.data = transfer.data;
  launch.info = transfer.arguments.info;
  launch.packed = transfer.packed;
  launch.start = transfer.start;
  launch.count = 1;
  for (const Transfer::Extent& extent : transfer.extents) {
    launch.lengths[launch.axis_count] = extent.length;
    launch.strides[launch.axis_count++] = extent.stride;
    launch.count *= extent.length;
  }
  launch.type = type;
  launch.blocks = static_cast<unsigned>(
      std::min<unsigned long long>((launch.count - 1) / threads / elements_per_thread + 1, INT_MAX));
  launch.threads = threads;
  launch.shared_bytes = transfer.arguments.shared_bytes;
  launch.starts_early = architecture >= 90 ? 1 : 0;
  // The program's file may be built to take a null stream for the per-thread one.
  const cudaError_t status = file->launch(&launch, transfer.stream == nullptr ? cudaStreamLegacy : transfer.stream);
  if (status != cudaSuccess) {
    refuse(CUFFT_EXEC_FAILED, "cannot launch the kernel in {} that calls the callback: CUDA runtime error {}.",
           file->name, static_cast<int>(status));
  }
}

}  // namespace fusefft::cufft
