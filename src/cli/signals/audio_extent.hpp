// How much audio a file should hold. libsndfile reads the lesser of what a header states and what is there, and
// reports no error when they differ.
#pragma once

#include <cstdint>
#include <optional>

#include "cli/signals/file_bytes.hpp"
#include "cli/signals/sndfile_api.hpp"

namespace fusefft::cli {

/// Bytes to decode in place of the file, where libsndfile would stop at the wrong place in that.
struct Excerpt {
  std::int64_t start = 0;
  std::int64_t end = 0;
  int raw_format = 0;  ///< 0 for MPEG frames, which describe themselves.
};

struct Extent {
  std::int64_t frames = 0;  ///< The fewest that decoding must give.
  std::optional<Excerpt> excerpt = std::nullopt;
};

/// @throws std::runtime_error  With the cause, if the file is truncated or goes on past its stated end.
Extent extent_of(const FileBytes& bytes, SNDFILE* file, const SF_INFO& info);

/// For a file that libsndfile does not open, and would only call malformed.
/// @throws std::runtime_error  With the cause, if that is its length.
void diagnose_refusal(const FileBytes& bytes);

}  // namespace fusefft::cli
