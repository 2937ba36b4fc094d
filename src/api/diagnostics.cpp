#include <fusefft/diagnostics.hpp>

#include <fusefft/error.hpp>

#include "api/backends.hpp"
#include "api/blueprints.hpp"
#include "api/cache.hpp"
#include "cuda/cuda_backend.hpp"
#include "gpu/gpu_backend.hpp"
#include "problem/validate.hpp"
#include "support/log.hpp"

namespace fusefft {
namespace {

Finding look_for(std::string subject, std::string (*describe)()) {
  try {
    return {.subject = subject, .usable = true, .detail = describe()};
  } catch (const Error& error) {
    return {.subject = std::move(subject), .usable = false, .detail = error.what()};
  }
}

}  // namespace

std::string_view version() { return FUSEFFT_VERSION; }

std::string explain(const Problem& problem, const Options& options, std::string_view gpu) {
  const std::vector<Transform> transforms = validate(problem, options);
  // A plan is described as it ends up.
  const Effort effort = resolve(options.effort) == Effort::quick ? Effort::quick : Effort::tuned;
  if (!gpu.empty()) {
    const planner::GpuModel& model = planner::model_named(gpu);
    const Planner plan = [&](const Transform& transform) { return gpu::outline(transform, model, effort); };
    return report(problem, model.name, transforms, draw_blueprints(plan, transforms));
  }
  const std::shared_ptr<Backend> backend = backend_for(options.device, options.threads)->with_effort(effort);
  return report(problem, backend->name(), transforms, draw_blueprints(*backend, transforms));
}

std::vector<std::string> known_gpus() {
  std::vector<std::string> names;
  for (const planner::GpuModel& model : planner::known_models()) names.push_back(model.name);
  return names;
}

std::vector<Finding> diagnose() {
  return {look_for("CUDA driver", cuda::describe_driver), look_for("GPU", cuda::describe_gpu),
          look_for("NVRTC", cuda::describe_compiler), look_for("nvJitLink, for callbacks", cuda::describe_linker),
          look_for("kernel cache", describe_cache)};
}

void log(std::string_view message) { write_to_log(message); }

}  // namespace fusefft
