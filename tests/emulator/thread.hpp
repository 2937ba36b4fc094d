#pragma once

namespace fusefft::emulator {

inline constexpr int block_variable_bytes = 64;

/// What a kernel sees of the thread that it runs in.
struct Thread {
  unsigned index = 0;
  unsigned block = 0;
  void* shared_memory = nullptr;
  void* block_variable = nullptr;

  virtual void synchronize_block() = 0;
  virtual void arrive_at_cluster() = 0;
  virtual void wait_for_cluster() = 0;
  virtual void wait_for_count(const unsigned* counter, unsigned count) = 0;
  virtual void* shared_memory_of(unsigned rank) = 0;

 protected:
  ~Thread() = default;
};

}  // namespace fusefft::emulator
