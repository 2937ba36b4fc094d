#include "cuda/images.hpp"

#include <algorithm>
#include <chrono>

#include <fusefft/error.hpp>

#include "cuda/nvjitlink.hpp"
#include "cuda/nvrtc.hpp"
#include "gpu/disk_cache.hpp"
#include "support/fail.hpp"
#include "support/log.hpp"
#include "support/shared_cache.hpp"

namespace fusefft::cuda {
namespace {

std::string declaration_of(const gpu::Import& import, std::string_view linkage, std::string_view offset) {
  const std::string& name = import.callback->name;
  const std::size_t scope = name.rfind("::");
  const std::string function = scope == std::string::npos ? name : name.substr(scope + 2);
  const std::string text =
      import.stores ? formatted("{}void {}(void*, {}, {}, void*, void*);", linkage, function, offset, import.element)
                    : formatted("{}{} {}(void*, {}, void*, void*);", linkage, import.element, function, offset);
  return scope == std::string::npos ? text : formatted("namespace {} {{ {} }}", name.substr(0, scope), text);
}

/// A symbol spells out its function's linkage and parameters, which the caller does not tell. So each likely
/// declaration is tried, in a kernel that is quick to build.
std::string find_declaration(const gpu::Import& import, int architecture) {
  const std::string& name = import.callback->name;
  const std::string call = import.stores ? formatted("::{}(data, 0, *data, data, data)", name)
                                         : formatted("*data = ::{}(data, 0, data, data)", name);
  const std::string usual = declaration_of(import, "", "unsigned long long");
  std::string reason;
  for (const std::string& declaration :
       {usual, declaration_of(import, "", "size_t"), declaration_of(import, "extern \"C\" ", "size_t")}) {
    const gpu::KernelSource probe{
        .name = "fusefft_probe",
        .text = formatted("{}\nextern \"C\" __global__ void fusefft_probe({}* data) {{ {}; }}", declaration,
                          import.element, call)};
    const std::string caller = compile(probe, architecture, Product::linkable).image;
    try {
      link({caller, import.callback->code}, probe.name, architecture, false);
      return declaration;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::link_failed) throw;
      if (reason.empty()) reason = error.what();
    }
  }
  fail(ErrorCode::link_failed,
       "cannot link the callback {}. Its code must be LTO-IR for this GPU or an older one (nvcc -dc -fatbin with "
       "code=lto_XX, or NVRTC -dlto) that defines `{}` {}",
       name, usual, reason);
}

struct Found {
  std::string image;
  bool is_kept = true;
};

gpu::DiskCache disk_cache() { return gpu::DiskCache(gpu::DiskCache::default_folder()); }

std::string disk_key(const gpu::KernelSource& source, int architecture) {
  return (source.imports.empty() ? "" : link_key()) + compile_key(source, architecture);
}

Found find_or_build(const gpu::KernelSource& source, int architecture) {
  const gpu::DiskCache cache = disk_cache();
  const std::string key = disk_key(source, architecture);
  if (std::optional<std::string> image = cache.find(key)) return {std::move(*image)};
  const auto start = std::chrono::steady_clock::now();
  std::string image = build_image(source, architecture);
  log_line("compiled {} in {} ms", source.name,
           (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1));
  const bool is_kept = cache.store(key, image);
  return {std::move(image), is_kept};
}

/// They wait here to be loaded, since there may be no disk cache.
SharedCache<const std::string>& recent_images() {
  static auto* const recent = new SharedCache<const std::string>(128);  // never destroyed: plans may be made at exit
  return *recent;
}

std::string recent_key(const gpu::KernelSource& source, int architecture) {
  return formatted("{} {}", architecture, source.identity());
}

class NvrtcCompiler final : public gpu::Compiler {
 public:
  explicit NvrtcCompiler(int architecture) : architecture_(architecture) {}

  std::string_view lack() const override { return lack_of_nvrtc(); }

  bool is_ready(const gpu::KernelSource& source) override {
    const std::string key = recent_key(source, architecture_);
    if (recent_images().peek(key)) return true;
    std::optional<std::string> image =
        lack().empty() ? disk_cache().find(disk_key(source, architecture_)) : std::nullopt;
    if (image) recent_images().get(key, [&] { return std::make_shared<std::string>(*image); });
    return image.has_value();
  }

  void make_ready(const gpu::KernelSource& source) override { image_of(source, architecture_); }

 private:
  int architecture_;
};

}  // namespace

std::shared_ptr<gpu::Compiler> make_compiler(int architecture) { return std::make_shared<NvrtcCompiler>(architecture); }

std::string build_image(const gpu::KernelSource& source, int architecture) {
  if (source.imports.empty()) return compile(source, architecture).image;
  const int target = target_for(architecture);
  gpu::KernelSource declared = source;
  std::vector<std::string_view> pieces;
  for (const gpu::Import& import : source.imports) {
    declared.text.insert(0, find_declaration(import, target) + "\n");
    // One piece may serve both sides, and would then define everything twice.
    if (std::ranges::count(pieces, import.callback->code) == 0) pieces.emplace_back(import.callback->code);
  }
  const std::string kernel = compile(declared, target, Product::linkable).image;
  pieces.emplace_back(kernel);
  try {
    return link(pieces, source.name, target, target != architecture);
  } catch (const Error& error) {
    fail(error.code(), "cannot link the callbacks into kernel {}: {}", source.name, error.what());
  }
}

std::shared_ptr<const std::string> image_of(const gpu::KernelSource& source, int architecture) {
  return recent_images().get(recent_key(source, architecture),
                             [&] { return std::make_shared<std::string>(find_or_build(source, architecture).image); });
}

void keep_image(const gpu::KernelSource& source, int architecture) {
  if (find_or_build(source, architecture).is_kept) return;
  fail(ErrorCode::invalid_argument, "cannot write a kernel to \"{}\". Make room there, or set FUSEFFT_CACHE_DIR.",
       gpu::DiskCache::default_folder().string());
}

}  // namespace fusefft::cuda
