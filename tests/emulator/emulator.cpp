#include "emulator/emulator.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

#include "emulator/grid.hpp"
#include "gpu/kernel_source.hpp"
#include "support/child_process.hpp"
#include "support/shared_cache.hpp"
#include "support/text.hpp"

namespace fusefft::emulator {
namespace {

/// The code of a callback is its source here. Built kernels are kept in the build tree, where test processes share
/// them.
std::filesystem::path build_library(const gpu::KernelSource& source) {
  std::string text = "struct float2 { float x, y; };\nstruct double2 { double x, y; };\n";
  for (const gpu::Import& import : source.imports) text += import.callback->code;
  text += source.text;
  const std::filesystem::path folder =
      std::filesystem::path(EMULATOR_CACHE) / gpu::kernel_headers_digest().substr(0, 16);
  std::filesystem::path library = folder / formatted("{:x}.so", std::hash<std::string>{}(text + EMULATOR_DIGEST));
  if (std::filesystem::exists(library)) return library;
  std::filesystem::create_directories(folder);
  const std::string draft = formatted("{}.{}", library.string(), gettid());
  std::ofstream(draft + ".cpp") << text;
  const std::string root = SOURCE_ROOT;
  // Fibers switch stacks behind the sanitizer's back, so it checks only the heap.
  const bool is_built = run_child({EMULATOR_COMPILER,
                                   "-std=c++20",
                                   "-shared",
                                   "-fPIC",
                                   "-fvisibility-inlines-hidden",
                                   "-fno-exceptions",
                                   "-ffp-contract=off",
                                   "-fsanitize=address,alignment,bounds,signed-integer-overflow",
                                   "-fsanitize-undefined-trap-on-error",
                                   "--param=asan-stack=0",
                                   "--param=asan-globals=0",
                                   "--param=asan-instrumentation-with-call-threshold=0",
                                   "-fno-asynchronous-unwind-tables",
                                   "-pipe",
                                   "-nostdlib",
                                   "-Wl,-Bsymbolic",
                                   "-I" + root + "/tests/emulator",
                                   "-I" + root + "/tests",
                                   "-I" + root + "/src",
                                   "-o",
                                   draft,
                                   draft + ".cpp"});
  if (!is_built) throw std::runtime_error("the host compiler failed on " + draft + ".cpp");
  std::filesystem::rename(draft, library);
  std::filesystem::remove(draft + ".cpp");
  return library;
}

std::atomic<int> specialised_launch_count = 0;

class EmulatedKernel final : public gpu::Kernel {
 public:
  explicit EmulatedKernel(const gpu::KernelSource& source)
      : is_built_in_(source.is_built_in),
        cluster_blocks_(source.cluster_blocks),
        threads_(source.threads),
        most_shared_bytes_(source.shared_bytes + source.callback_shared_bytes) {
    void* library = dlopen(build_library(source).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw std::runtime_error(dlerror());
    *static_cast<Thread* (**)()>(dlsym(library, "current_thread")) = running_thread;
    entry_ = reinterpret_cast<void (*)(const void*)>(dlsym(library, source.name.c_str()));
  }

  void launch(const gpu::Launch& launch, const void* argument) const override {
    if (launch.shared_bytes > most_shared_bytes_ || launch.threads > threads_) {
      throw std::logic_error("a launch asks for more shared memory or threads than its kernel may have");
    }
    if (cluster_blocks_ > 1 && launch.stream == narrow_stream()) throw std::logic_error("a cluster does not fit");
    if (!is_built_in_) ++specialised_launch_count;
    std::ranges::fill(launch.counters, 0);
    run_grid({.blocks = launch.blocks,
              .cluster_blocks = cluster_blocks_,
              .threads = launch.threads,
              .shared_bytes = launch.shared_bytes,
              .blocks_wait = !launch.counters.empty()},
             [&] { entry_(argument); });
  }

 private:
  bool is_built_in_;
  unsigned cluster_blocks_;
  unsigned threads_;
  int most_shared_bytes_;
  void (*entry_)(const void*) = nullptr;
};

/// Launches are synchronous, so there is nothing to wait for.
class NoFence final : public gpu::Fence {
 public:
  void pass(Stream /*stream*/, const std::function<void()>& enqueue) override { enqueue(); }
  bool is_passed() const override { return true; }
};

class HostCompiler final : public gpu::Compiler {
 public:
  std::string_view lack() const override { return {}; }
  bool is_ready(const gpu::KernelSource& source) override { return built_.peek(source.identity()) != nullptr; }
  void make_ready(const gpu::KernelSource& source) override {
    built_.get(source.identity(), [&] { return std::make_shared<std::filesystem::path>(build_library(source)); });
  }

 private:
  SharedCache<std::filesystem::path> built_{1000};
};

class EmulatedDevice final : public gpu::Device {
 public:
  explicit EmulatedDevice(planner::GpuModel model) : model_(std::move(model)) {}

  const planner::GpuModel& model() const override { return model_; }

  std::shared_ptr<void> allocate(std::size_t bytes) override {
    return {::operator new(bytes), [](void* memory) { ::operator delete(memory); }};
  }

  void when_memory_is_short(std::function<void()> /*release*/) override {}

  std::shared_ptr<const void> upload(const void* host, std::size_t bytes) override {
    const std::shared_ptr<void> memory = allocate(bytes);
    std::memcpy(memory.get(), host, bytes);
    return memory;
  }

  void copy(void* to, const void* from, std::size_t bytes, Stream /*stream*/) override { std::memcpy(to, from, bytes); }
  bool can_reach(const void* /*address*/) const override { return true; }

  std::shared_ptr<gpu::Compiler> compiler() const override { return compiler_; }

  std::shared_ptr<const gpu::Kernel> load(const gpu::KernelSource& source) override {
    if (source.shared_bytes + source.callback_shared_bytes > model_.shared_bytes_per_block || source.threads > 1024 ||
        source.cluster_blocks > model_.cluster_blocks) {
      throw std::logic_error("a kernel is past the limits of the GPU: " + source.text);
    }
    return kernels_.get(source.identity(), [&] { return std::make_shared<EmulatedKernel>(source); });
  }

  std::unique_ptr<gpu::Fence> make_fence() override { return std::make_unique<NoFence>(); }
  Graph graph_on(Stream /*stream*/) const override { return nullptr; }
  int cluster_blocks_on(Stream stream) override { return stream == narrow_stream() ? 1 : model_.cluster_blocks; }
  void submit(const std::function<void()>& launches) const override { launches(); }
  void run_now(const std::function<void(Stream)>& launches) override { launches(nullptr); }

 private:
  planner::GpuModel model_;
  std::shared_ptr<HostCompiler> compiler_ = std::make_shared<HostCompiler>();
  SharedCache<const gpu::Kernel> kernels_;
};

}  // namespace

int specialised_launches() { return specialised_launch_count; }

Stream narrow_stream() {
  static char stream = 0;
  return reinterpret_cast<Stream>(&stream);
}

std::unique_ptr<gpu::Device> make_device(planner::GpuModel model) {
  return std::make_unique<EmulatedDevice>(std::move(model));
}

}  // namespace fusefft::emulator
