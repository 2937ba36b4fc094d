// A file with our header and a callback. The CUDA runtime cannot run on the mock driver, so it tells what it would
// read.
#include <cufftXt.h>

static __device__ cufftComplex load_zero(void* /*data*/, size_t /*offset*/, void* /*info*/, void* /*shared*/) {
  return {};
}

__device__ cufftCallbackLoadC load_zero_pointer = load_zero;

extern "C" fusefft_file* stand_in_for_the_runtime() {
  fusefft_file& file = fusefft_detail::registration.file;
  file.read_marker = [](void** marker) {
    *marker = reinterpret_cast<void*>(0x18a0);  // NOLINT(performance-no-int-to-ptr): an offset in the file's code
    return cudaSuccess;
  };
  file.read_architecture = [](int* /*architecture*/) { return cudaSuccess; };
  return &file;
}
