#pragma once

namespace fusefft::emulator {

/// What a kernel sees of the block that it runs in.
struct Block {
  unsigned index = 0;
  unsigned thread = 0;
  void* shared_memory = nullptr;
  void (*synchronize)() = nullptr;
};

}  // namespace fusefft::emulator
