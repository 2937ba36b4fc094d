// The folder where compiled kernels and the planner's choices are kept between processes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <fusefft/any_plan.hpp>
#include <fusefft/export.hpp>
#include <fusefft/problem.hpp>
#include <fusefft/span.hpp>

namespace fusefft {

struct CacheInfo {
  std::string folder;  ///< Empty if there is no home and no FUSEFFT_CACHE_DIR.
  std::uintmax_t entries = 0;
  std::uintmax_t bytes = 0;
  std::uintmax_t most_bytes = 0;
};

FUSEFFT_EXPORT CacheInfo cache_info();

/// Removes the entries of every version, and no other file.
FUSEFFT_EXPORT void clear_cache();

/// Plans the problems and compiles their kernels into the cache, in parallel. It allocates nothing on a GPU.
/// @param gpu  One of `known_gpus()`, which need not be present. Empty selects the current GPU.
/// @throws Error  If a problem is invalid, NVRTC is missing or the cache cannot be written.
FUSEFFT_EXPORT void warm_cache(Span<const Problem> problems, const Options& options = {}, std::string_view gpu = {});

}  // namespace fusefft
