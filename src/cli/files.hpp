#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <utility>

#include "support/text.hpp"

namespace fusefft::cli {

template <class... Values>
[[noreturn]] void stop(std::format_string<const Values&...> message, const Values&... values) {
  throw std::runtime_error(formatted(message, values...));
}

/// With the cause that `errno` has.
[[noreturn]] void stop_writing(const std::filesystem::path& path);

/// Without its dot, and in lower case.
std::string extension_of(const std::filesystem::path& path);

/// Has `write` make the file under the name that it is given. If that throws, what was at `path` is still there, and
/// nothing else is.
void replace_file(const std::filesystem::path& path, const std::function<void(const std::filesystem::path&)>& write);

}  // namespace fusefft::cli
