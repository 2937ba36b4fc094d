#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fusefft/any_plan.hpp>
#include <fusefft/export.hpp>
#include <fusefft/problem.hpp>

namespace fusefft {

/// As "major.minor.patch".
FUSEFFT_EXPORT std::string_view version();

/// The passes, radices, trips to memory and work area of a plan, as lines of text. Compiles nothing.
/// @param gpu  One of `known_gpus()`, in any case, which need not be present. Empty selects `options.device`.
FUSEFFT_EXPORT std::string explain(const Problem& problem, const Options& options = {}, std::string_view gpu = {});

FUSEFFT_EXPORT std::vector<std::string> known_gpus();

/// One thing that running on a GPU depends on.
struct Finding {
  std::string subject;
  bool usable = false;
  std::string detail;  ///< What was found, or what is wrong and how to mend it.
};

/// Looks for the CUDA driver, a GPU, NVRTC, nvJitLink and the kernel cache.
FUSEFFT_EXPORT std::vector<Finding> diagnose();

/// Writes a line to standard error if the environment variable FUSEFFT_LOG is set to anything but 0.
FUSEFFT_EXPORT void log(std::string_view message);

}  // namespace fusefft
