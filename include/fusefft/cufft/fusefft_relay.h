// Part of cufftXt.h: the kernel that calls callbacks by pointer. It is compiled into each CUDA source file, by the
// program's own compiler for the program's own architecture, so there is nothing to device-link and nothing to match.
#ifndef FUSEFFT_RELAY_H
#define FUSEFFT_RELAY_H
#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

extern "C++" {
namespace fusefft_detail {

static __device__ size_t offset_of(const fusefft_transfer& transfer, size_t index) {
  auto offset = static_cast<size_t>(transfer.start);
#pragma unroll
  for (int axis = 0; axis < 4; ++axis) {
    const size_t above = axis + 1 < transfer.axis_count ? index / transfer.lengths[axis] : 0;
    offset += (index - above * transfer.lengths[axis]) * static_cast<size_t>(transfer.strides[axis]);
    if (axis + 1 >= transfer.axis_count) break;
    index = above;
  }
  return offset;
}

template <class Element>
static __device__ void relay_element(const fusefft_transfer& transfer, size_t index, size_t offset, void* shared) {
  Element* packed = static_cast<Element*>(transfer.packed) + index;
  if (transfer.type < CUFFT_CB_ST_COMPLEX) {
    const auto load = reinterpret_cast<Element (*)(void*, size_t, void*, void*)>(transfer.callback);
    *packed = load(transfer.data, offset, transfer.info, shared);
  } else {
    const auto store = reinterpret_cast<void (*)(void*, size_t, Element, void*, void*)>(transfer.callback);
    store(transfer.data, offset, *packed, transfer.info, shared);
  }
}

/// A call waits for its own reads, so only many threads keep memory busy. Keep this within 32 registers.
static __global__ void relay(const fusefft_transfer transfer) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  // It may have started while the kernel before it was finishing.
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
  extern __shared__ double2 fusefft_callback_memory[];
  void* shared = transfer.shared_bytes > 0 ? static_cast<void*>(fusefft_callback_memory) : nullptr;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x; index < transfer.count; index += threads) {
    const size_t offset = offset_of(transfer, index);
    switch (transfer.type % CUFFT_CB_ST_COMPLEX) {
      case CUFFT_CB_LD_COMPLEX: relay_element<cufftComplex>(transfer, index, offset, shared); break;
      case CUFFT_CB_LD_COMPLEX_DOUBLE: relay_element<cufftDoubleComplex>(transfer, index, offset, shared); break;
      case CUFFT_CB_LD_REAL: relay_element<cufftReal>(transfer, index, offset, shared); break;
      default: relay_element<cufftDoubleReal>(transfer, index, offset, shared); break;
    }
  }
}

#ifdef __CUDA_ARCH__
static __device__ int compiled_for = __CUDA_ARCH__ / 10;
#else
static __device__ int compiled_for = 0;
#endif

static cudaError_t read_architecture(int* architecture) { return read_variable(architecture, compiled_for); }

static cudaError_t launch_relay(const fusefft_transfer* transfer, cudaStream_t stream) {
  cudaLaunchAttribute early_start;
  early_start.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early_start.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{dim3(transfer->blocks), dim3(transfer->threads), transfer->shared_bytes, stream,
                                  &early_start,           transfer->starts_early};
  return cudaLaunchKernelEx(&config, relay, *transfer);
}

static bool add_relay() {
  registration.file.read_architecture = read_architecture;
  registration.file.launch = launch_relay;
  return true;
}

__attribute__((unused)) static const bool has_relay = add_relay();

}  // namespace fusefft_detail
}

#endif
#endif
