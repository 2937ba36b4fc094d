#include <fusefft/diagnostics.hpp>

#include "api/backends.hpp"
#include "api/blueprints.hpp"
#include "problem/validate.hpp"
#include "support/log.hpp"

namespace fusefft {

std::string_view version() { return FUSEFFT_VERSION; }

std::string explain(const Problem& problem, const Options& options, std::string_view /*gpu*/) {
  const std::vector<Transform> transforms = validate(problem, options.may_overwrite_input);
  const std::shared_ptr<Backend> backend = backend_for(options.device);
  return report(problem, backend->name(), transforms, draw_blueprints(*backend, transforms));
}

std::vector<std::string> known_gpus() { return {}; }

std::vector<Finding> diagnose() { return {}; }

void log(std::string_view message) { log_line("{}", message); }

}  // namespace fusefft
