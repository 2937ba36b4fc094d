#include <fusefft/cache.hpp>

#include "api/cache.hpp"
#include "cuda/cuda_backend.hpp"
#include "gpu/gpu_backend.hpp"
#include "problem/validate.hpp"
#include "support/fail.hpp"
#include "support/parallel.hpp"

namespace fusefft {
namespace {

gpu::DiskCache default_cache() { return gpu::DiskCache(gpu::DiskCache::default_folder()); }

void require_writable(const gpu::DiskCache& cache) {
  if (cache.prepare()) return;
  fail(
      ErrorCode::invalid_argument,
      "cannot write to \"{}\", so every process compiles its kernels anew. Set FUSEFFT_CACHE_DIR to a writable folder.",
      cache.folder().string());
}

}  // namespace

std::string describe_cache() {
  const gpu::DiskCache cache = default_cache();
  require_writable(cache);
  if (const std::uintmax_t count = cache.untrusted_entries(); count > 0) {
    fail(ErrorCode::invalid_argument,
         "{} entries in \"{}\" are ignored and will be compiled again, since another user owns them or may write to "
         "them. If you trust them, make them yours or root's, and run `chmod -R go-w` on that folder.",
         count, cache.folder().string());
  }
  return cache.folder();
}

CacheInfo cache_info() {
  const gpu::DiskCache cache = default_cache();
  const auto [entries, bytes] = cache.usage();
  return {cache.folder(), entries, bytes, gpu::DiskCache::default_bytes};
}

void clear_cache() { default_cache().clear(); }

void warm_cache(Span<const Problem> problems, const Options& options, std::string_view gpu) {
  require_writable(default_cache());
  const planner::GpuModel model = gpu.empty() ? cuda::current_model() : planner::model_named(gpu);
  std::vector<Transform> transforms;
  for (const Problem& problem : problems) std::ranges::move(validate(problem, options), std::back_inserter(transforms));
  std::erase_if(transforms, [](const Transform& transform) { return point_count(transform.batch) == 0; });
  std::vector<std::function<int()>> compiles;
  for (gpu::KernelSource& source : gpu::sources_for(transforms, model, default_cache())) {
    compiles.emplace_back([&model, source = std::move(source)] {
      cuda::cache_kernel(source, model.architecture);
      return 0;
    });
  }
  in_parallel(compiles);
}

}  // namespace fusefft
