#include "support/text.hpp"

namespace fusefft {

std::string format_arguments(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

}  // namespace fusefft
