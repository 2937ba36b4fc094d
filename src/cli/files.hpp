#pragma once

#include <filesystem>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace fusefft::cli {

template <class... Values>
[[noreturn]] void stop(fmt::format_string<Values...> message, Values&&... values) {
  throw std::runtime_error(fmt::format(message, std::forward<Values>(values)...));
}

std::string read_file(const std::filesystem::path& path);

/// Writes the parts one after another. If that fails, what was at `path` is still there, and nothing else is.
void replace_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

}  // namespace fusefft::cli
