#pragma once

#include <memory>

#include "problem/backend.hpp"

namespace fusefft::cpu {

std::shared_ptr<Backend> make_backend();

}  // namespace fusefft::cpu
