#pragma once

#include <fusefft/error.hpp>

#include "support/text.hpp"

namespace fusefft {

template <class... Values>
[[noreturn]] void fail(ErrorCode code, std::format_string<const Values&...> message, const Values&... values) {
  throw Error(code, formatted(message, values...));
}

}  // namespace fusefft
