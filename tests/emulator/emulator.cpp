#include "emulator/emulator.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include "emulator/block.hpp"
#include "gpu/kernel_source.hpp"
#include "support/shared_cache.hpp"

namespace fusefft::emulator {
namespace {

using boost::context::fiber;

thread_local Block block;
thread_local fiber scheduler;

void run_program(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error("the host compiler failed on " + words.back());
  }
}

/// The code of a callback is its source here. Built kernels are kept in the build tree, where test processes share
/// them.
std::filesystem::path build_library(const gpu::KernelSource& source) {
  std::string text = "struct float2 { float x, y; };\nstruct double2 { double x, y; };\n";
  for (const gpu::Import& import : source.imports) text += import.callback->code;
  text += source.text;
  const std::filesystem::path folder =
      std::filesystem::path(EMULATOR_CACHE) / gpu::kernel_headers_digest().substr(0, 16);
  std::filesystem::path library = folder / fmt::format("{:x}.so", std::hash<std::string>{}(text + EMULATOR_DIGEST));
  if (std::filesystem::exists(library)) return library;
  std::filesystem::create_directories(folder);
  const std::string draft = fmt::format("{}.{}", library.string(), gettid());
  std::ofstream(draft + ".cpp") << text;
  const std::string root = SOURCE_ROOT;
  // Fibers switch stacks behind the sanitizer's back, so it checks only the heap.
  run_program({EMULATOR_COMPILER, "-std=c++20", "-shared", "-fPIC", "-fvisibility-inlines-hidden", "-fno-exceptions",
               "-fsanitize=address,alignment,bounds,signed-integer-overflow", "-fsanitize-undefined-trap-on-error",
               "--param=asan-stack=0", "--param=asan-globals=0", "-nostdlib", "-Wl,-Bsymbolic",
               "-I" + root + "/tests/emulator", "-I" + root + "/tests", "-I" + root + "/src", "-o", draft,
               draft + ".cpp"});
  std::filesystem::rename(draft, library);
  std::filesystem::remove(draft + ".cpp");
  return library;
}

class EmulatedKernel final : public gpu::Kernel {
 public:
  explicit EmulatedKernel(const gpu::KernelSource& source)
      : threads_(source.threads), most_shared_bytes_(source.shared_bytes + source.callback_shared_bytes) {
    void* library = dlopen(build_library(source).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw std::runtime_error(dlerror());
    *static_cast<Block* (**)()>(dlsym(library, "current_block")) = [] { return &block; };
    entry_ = reinterpret_cast<void (*)(const void*)>(dlsym(library, source.name.c_str()));
  }

  /// Successive launches take the blocks in opposite orders, and successive blocks the threads. Each thread runs on
  /// to its next barrier, so a missing one reads stale data in one order or the other.
  void launch(const gpu::Launch& launch, const void* argument) const override {
    if (launch.shared_bytes > most_shared_bytes_) {
      throw std::logic_error("a launch asks for more shared memory than its kernel may have");
    }
    thread_local bool backwards = false;
    backwards = !backwards;
    for (unsigned count = 0; count < launch.blocks; ++count) {
      run_block(backwards ? launch.blocks - 1 - count : count, argument, launch.shared_bytes,
                backwards == (count % 2 == 0));
    }
  }

 private:
  void run_block(unsigned index, const void* argument, int shared_bytes, bool backwards) const {
    thread_local boost::context::pooled_fixedsize_stack stacks(std::size_t{64} << 10);
    std::vector<unsigned char> shared_memory(shared_bytes, 0xff);  // NaN
    block = {.index = index, .shared_memory = shared_memory.data(), .synchronize = [] {
               scheduler = std::move(scheduler).resume();
             }};
    std::vector<fiber> threads;
    threads.reserve(threads_);
    for (unsigned thread = 0; thread < threads_; ++thread) {
      threads.emplace_back(std::allocator_arg, stacks, [&](fiber&& caller) {
        scheduler = std::move(caller);
        entry_(argument);
        return std::move(scheduler);
      });
    }
    for (unsigned waiting = threads_; waiting > 0;) {
      waiting = 0;
      for (unsigned count = 0; count < threads_; ++count) {
        block.thread = backwards ? threads_ - 1 - count : count;
        fiber& thread = threads[block.thread];
        thread = std::move(thread).resume();
        waiting += thread ? 1 : 0;
      }
      if (waiting != 0 && waiting != threads_) throw std::logic_error("only some threads of a block reached a barrier");
    }
  }

  unsigned threads_;
  int most_shared_bytes_;
  void (*entry_)(const void*) = nullptr;
};

/// Launches are synchronous, so there is nothing to wait for.
class NoFence final : public gpu::Fence {
  void pass(Stream /*stream*/, const std::function<void()>& enqueue) override { enqueue(); }
};

class EmulatedDevice final : public gpu::Device {
 public:
  explicit EmulatedDevice(planner::GpuModel model) : model_(std::move(model)) {}

  const planner::GpuModel& model() const override { return model_; }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    return {::operator new(bytes), [](void* memory) { ::operator delete(memory); }};
  }

  std::shared_ptr<const void> upload(const void* host, std::size_t bytes) override {
    const std::shared_ptr<void> memory = allocate(bytes);
    std::memcpy(memory.get(), host, bytes);
    return memory;
  }

  void copy(void* to, const void* from, std::size_t bytes, Stream /*stream*/) override { std::memcpy(to, from, bytes); }
  bool can_reach(const void* /*address*/) const override { return true; }

  std::shared_ptr<const gpu::Kernel> compile(const gpu::KernelSource& source) override {
    if (source.shared_bytes + source.callback_shared_bytes > model_.shared_bytes_per_block || source.threads > 1024) {
      throw std::logic_error("a kernel is past the limits of the GPU: " + source.text);
    }
    return kernels_.get(source.identity(), [&] { return std::make_shared<EmulatedKernel>(source); });
  }

  std::unique_ptr<gpu::Fence> make_fence() override { return std::make_unique<NoFence>(); }
  void submit(const std::function<void()>& launches) const override { launches(); }

 private:
  planner::GpuModel model_;
  SharedCache<const gpu::Kernel> kernels_;
};

}  // namespace

std::unique_ptr<gpu::Device> make_device(planner::GpuModel model) {
  return std::make_unique<EmulatedDevice>(std::move(model));
}

}  // namespace fusefft::emulator
