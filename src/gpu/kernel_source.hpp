#pragma once

#include <span>
#include <string_view>

#include "gpu/device.hpp"
#include "planner/recipe.hpp"

namespace fusefft::gpu {

/// The shape of each pass as a constant, and a kernel that runs them.
/// @param input, output  Of the whole transform, for their callbacks and for whether either is staged.
KernelSource source_of(const planner::Trip& trip, const Passage& input = {}, const Passage& output = {});

/// @param largest_radix  One of `kernel::general_radices`.
/// @param shared_bytes   The most that a block can have.
KernelSource general_source(Precision precision, int largest_radix, int shared_bytes = 0);

KernelSource chirp_source();

/// Those, which the build compiles into the library.
std::vector<KernelSource> built_in_sources();

struct Header {
  const char* name;
  const char* text;
};

/// The files of src/kernels, which the build embeds.
std::span<const Header> kernel_headers();

/// A SHA-256 of them all.
std::string_view kernel_headers_digest();

/// The same of all the source that a search depends on.
std::string_view planner_digest();

}  // namespace fusefft::gpu
