// std::format behind one compiled function. Called directly, it adds seconds to the build of every file.
#pragma once

#include <cstdio>
#include <format>
#include <string>
#include <string_view>
#include <utility>

namespace fusefft {

std::string format_arguments(std::string_view pattern, std::format_args arguments);

template <class... Values>
std::string formatted(std::format_string<const Values&...> pattern, const Values&... values) {
  return format_arguments(pattern.get(), std::make_format_args(values...));
}

template <class... Values>
void print(std::FILE* file, std::format_string<const Values&...> pattern, const Values&... values) {
  std::fputs(formatted(pattern, values...).c_str(), file);
}

template <class... Values>
void print(std::format_string<const Values&...> pattern, const Values&... values) {
  print(stdout, pattern, values...);
}

/// @param pattern  For each item.
template <class Range>
std::string joined(const Range& items, std::string_view separator, std::string_view pattern = "{}") {
  std::string text;
  for (std::string_view before; const auto& item : items) {
    text += std::exchange(before, separator);
    text += format_arguments(pattern, std::make_format_args(item));
  }
  return text;
}

}  // namespace fusefft
