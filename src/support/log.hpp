#pragma once

#include <cstdio>
#include <utility>

#include <fmt/format.h>

#include "support/environment.hpp"

namespace fusefft {

inline bool logging() {
  static const bool enabled = !environment("FUSEFFT_LOG").empty() && environment("FUSEFFT_LOG") != "0";
  return enabled;
}

template <class... Values>
void log_line(fmt::format_string<Values...> message, Values&&... values) {
  if (logging()) std::fprintf(stderr, "fusefft: %s\n", fmt::format(message, std::forward<Values>(values)...).c_str());
}

}  // namespace fusefft
