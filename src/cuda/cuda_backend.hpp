// All that the interface sees of CUDA. A build without the toolkit has cuda_absent.cpp behind it.
#pragma once

#include <memory>
#include <string>

#include "gpu/device.hpp"
#include "problem/backend.hpp"
#include "problem/queue.hpp"

namespace fusefft::cuda {

// Each of these throws an Error that says what is missing.

/// For the current context, or else the primary context of GPU 0.
std::shared_ptr<Backend> current_backend();

planner::GpuModel current_model();

/// Sees to it that the kernel will not have to be compiled. It needs no GPU.
void cache_kernel(const gpu::KernelSource& source, int architecture);

/// Pushes that GPU's primary context, or the partition of it that is current.
void enter_gpu(int ordinal);
void leave_gpu() noexcept;

/// The graph that the stream is capturing, or null.
Graph graph_on(Stream stream);

/// In the same context as `current_backend`.
std::unique_ptr<Queue> current_queue();

/// Lets the GPU of the current context copy straight to another, where the cards allow it.
void open_way_to(int ordinal);

std::string describe_driver();
std::string describe_gpu();
std::string describe_compiler();
std::string describe_linker();

}  // namespace fusefft::cuda
