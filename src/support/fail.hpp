#pragma once

#include <utility>

#include <fmt/format.h>
#include <fusefft/error.hpp>

namespace fusefft {

template <class... Values>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Values...> message, Values&&... values) {
  throw Error(code, fmt::format(message, std::forward<Values>(values)...));
}

}  // namespace fusefft
