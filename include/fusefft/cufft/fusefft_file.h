// Part of cufft.h: each CUDA source file makes itself known to the library.
//
// A pointer to a device function means something only in the module that it came from. That is one source file, or
// with relocatable device code all the files of a device link. So the library must know of every module that could be
// a callback's. Programs are compiled with these structures, so they never change.
// NOLINTBEGIN(modernize-*,readability-identifier-naming): C
#ifndef FUSEFFT_FILE_H
#define FUSEFFT_FILE_H
#ifndef __CUDACC_RTC__

#ifdef __cplusplus
extern "C" {
#endif

/// One launch of the kernel in fusefft_relay.h, which calls a callback for each element of `packed`.
typedef struct fusefft_transfer {
  void* callback;
  void* data;
  void* info;
  void* packed;
  long long start;  ///< The offset in `data` of the first element.
  unsigned long long count;
  unsigned long long lengths[4];  ///< Fastest first.
  long long strides[4];
  int axis_count;
  int type;  ///< A cufftXtCallbackType.
  unsigned blocks;
  unsigned threads;
  unsigned shared_bytes;
  unsigned starts_early;  ///< 1 only if the kernel was compiled for sm_90 or newer, and so knows to wait.
} fusefft_transfer;

typedef struct fusefft_file {
  const char* name;
  /// Reads a pointer to a function that every file defines, and that a device link keeps one copy of.
  cudaError_t (*read_marker)(void** marker);
  // These two are null unless the file includes cufftXt.h.
  cudaError_t (*read_architecture)(int* architecture);
  cudaError_t (*launch)(const fusefft_transfer* transfer, cudaStream_t stream);
} fusefft_file;

// Weak, so that a file which wants only the types does not need the library.
__attribute__((weak)) void CUFFTAPI fusefft_add_file(const fusefft_file* file);
__attribute__((weak)) void CUFFTAPI fusefft_remove_file(const fusefft_file* file);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
extern "C++" {  // some programs include cufft.h within extern "C"
namespace fusefft_detail {

inline __device__ void marker() {}
static __device__ void (*marker_pointer)() = marker;

/// Disturbs neither the program's streams nor a capture.
template <class Value>
static cudaError_t read_variable(void* host, const Value& variable) {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  cudaStream_t stream = nullptr;
  cudaError_t status = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  if (status == cudaSuccess) {
    status = cudaMemcpyFromSymbolAsync(host, variable, sizeof(Value), 0, cudaMemcpyDeviceToHost, stream);
  }
  if (status == cudaSuccess) status = cudaStreamSynchronize(stream);
  if (stream != nullptr) cudaStreamDestroy(stream);
  cudaThreadExchangeStreamCaptureMode(&mode);
  if (status != cudaSuccess) cudaGetLastError();  // the library reports it, if it matters
  return status;
}

static cudaError_t read_marker(void** value) { return read_variable(value, marker_pointer); }

/// Hidden, or the constructor could be that of a library that was loaded before ours, and so cannot reach it.
static struct __attribute__((visibility("hidden"))) Registration {
  fusefft_file file;

  Registration(const char* name, cudaError_t (*read)(void**)) : file{name, read, nullptr, nullptr} {
    if (fusefft_add_file != nullptr) fusefft_add_file(&file);
  }
  ~Registration() {
    if (fusefft_remove_file != nullptr) fusefft_remove_file(&file);
  }
} registration(__BASE_FILE__, read_marker);

}  // namespace fusefft_detail
}
#endif

#endif
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
