// Part of cufftXt.h: the kernel that calls callbacks by pointer. It is compiled into each CUDA source file, by the
// program's own compiler for the program's own architecture, so there is nothing to device-link and nothing to match.
#ifndef FUSEFFT_RELAY_H
#define FUSEFFT_RELAY_H
#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)

extern "C++" {
namespace fusefft_detail {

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

static __global__ void relay(const fusefft_transfer transfer) {
  extern __shared__ double2 fusefft_callback_memory[];
  void* shared = transfer.shared_bytes > 0 ? static_cast<void*>(fusefft_callback_memory) : nullptr;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x; index < transfer.count; index += threads) {
    size_t offset = static_cast<size_t>(transfer.start);
    size_t rest = index;
#pragma unroll
    for (int axis = 0; axis < 4; ++axis) {
      const size_t above = axis + 1 < transfer.axis_count ? rest / transfer.lengths[axis] : 0;
      offset += (rest - above * transfer.lengths[axis]) * static_cast<size_t>(transfer.strides[axis]);
      if (axis + 1 >= transfer.axis_count) break;
      rest = above;
    }
    switch (transfer.type % CUFFT_CB_ST_COMPLEX) {
      case CUFFT_CB_LD_COMPLEX: relay_element<cufftComplex>(transfer, index, offset, shared); break;
      case CUFFT_CB_LD_COMPLEX_DOUBLE: relay_element<cufftDoubleComplex>(transfer, index, offset, shared); break;
      case CUFFT_CB_LD_REAL: relay_element<cufftReal>(transfer, index, offset, shared); break;
      default: relay_element<cufftDoubleReal>(transfer, index, offset, shared); break;
    }
  }
}

static cudaError_t launch_relay(const fusefft_transfer* transfer, cudaStream_t stream) {
  void* argument = const_cast<fusefft_transfer*>(transfer);
  return cudaLaunchKernel(relay, dim3(transfer->blocks), dim3(transfer->threads), &argument, transfer->shared_bytes,
                          stream);
}

__attribute__((unused)) static const bool has_relay = (registration.file.launch = launch_relay) != nullptr;

}  // namespace fusefft_detail
}

#endif
#endif
