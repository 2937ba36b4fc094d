#pragma once

#include <cstdio>
#include <string_view>
#include <utility>

#include "support/environment.hpp"
#include "support/text.hpp"

namespace fusefft {

inline bool logging() {
  static const bool enabled = !environment("FUSEFFT_LOG").empty() && environment("FUSEFFT_LOG") != "0";
  return enabled;
}

/// Allocates nothing, so that it can report that memory has run out.
inline void write_to_log(std::string_view line) {
  if (logging()) std::fprintf(stderr, "fusefft: %.*s\n", static_cast<int>(line.size()), line.data());
}

template <class... Values>
void log_line(std::format_string<const Values&...> message, const Values&... values) {
  if (logging()) write_to_log(formatted(message, values...));
}

}  // namespace fusefft
