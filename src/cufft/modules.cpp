#include "cufft/modules.hpp"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <span>

#include "cufft/fatbin.hpp"
#include "support/library.hpp"
#include "support/shared_cache.hpp"

namespace fusefft::cufft {
namespace {

/// What a compiler hands to the CUDA runtime for each module. CUDA's fatbinary_section.h describes it.
struct FatbinWrapper {
  static constexpr int expected_magic = 0x466243b1;
  static constexpr int of_device_link = 2;

  int magic;
  int version;
  const std::byte* fatbin;
  const std::byte* const* linked;  ///< What a device link was made of, up to a null.
};

/// For each module, the files of its device link.
using Fatbins = std::map<const std::byte*, std::vector<const std::byte*>>;

bool is_nvidias(const std::filesystem::path& library) {
  constexpr std::array stems{"libcuda.so",  "libcudadebugger", "libcudart", "libnvidia-", "libnvJitLink", "libnvrtc",
                             "libcublas",   "libcudnn",        "libcufft",  "libcurand",  "libcusolver",  "libcusparse",
                             "libcutensor", "libnccl",         "libnpp",    "libnvjpeg",  "libnvshmem"};
  return std::ranges::any_of(stems, [&](const char* stem) { return library.filename().string().starts_with(stem); });
}

void add_fatbins(const dl_phdr_info& object, Fatbins& fatbins) {
  std::vector<std::span<const std::byte>> segments;
  std::vector<std::span<const std::byte>> searched;
  for (const ElfW(Phdr) & header : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
    if (header.p_type != PT_LOAD || (header.p_flags & PF_R) == 0) continue;
    segments.emplace_back(std::bit_cast<const std::byte*>(object.dlpi_addr + header.p_vaddr), header.p_memsz);
    // A wrapper has pointers, which the loader writes unless the program has a fixed address.
    if ((header.p_flags & PF_W) != 0 || object.dlpi_addr == 0)
      searched.push_back(segments.back().first(header.p_filesz));
  }
  const auto holds = [&](const void* address) {
    return std::ranges::any_of(segments, [&](std::span<const std::byte> segment) {
      return std::less_equal<const void*>{}(segment.data(), address) &&
             std::less<const void*>{}(address, segment.data() + segment.size());
    });
  };
  std::vector<const std::byte*> linked;
  for (const std::span<const std::byte> segment : searched) {
    constexpr std::size_t step = alignof(FatbinWrapper);
    const std::size_t first = -std::bit_cast<std::uintptr_t>(segment.data()) % step;
    for (std::size_t at = first; at + sizeof(FatbinWrapper) <= segment.size(); at += step) {
      const auto& wrapper = *reinterpret_cast<const FatbinWrapper*>(&segment[at]);
      if (wrapper.magic != FatbinWrapper::expected_magic || !holds(wrapper.fatbin) || !is_fatbin(wrapper.fatbin))
        continue;
      std::vector<const std::byte*>& parts = fatbins[wrapper.fatbin];
      if (wrapper.version != FatbinWrapper::of_device_link || !holds(wrapper.linked)) continue;
      for (const std::byte* const* part = wrapper.linked; *part != nullptr; ++part) parts.push_back(*part);
      linked.insert(linked.end(), parts.begin(), parts.end());
    }
  }
  for (const std::byte* part : linked) fatbins.erase(part);
}

/// A callback starts with a pointer and an offset, and ends with a pointer. A C name tells nothing.
bool could_be_callback(const std::string& function) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      function.starts_with("_Z") ? abi::__cxa_demangle(function.c_str(), nullptr, nullptr, nullptr) : nullptr,
      std::free);
  if (!text) return true;
  const std::string_view signature = text.get();
  return (signature.contains("*, unsigned long") || signature.contains("*, long")) && signature.ends_with("*)");
}

void add_functions(const std::byte* fatbin, Module& module) {
  const std::optional<FatbinSymbols> symbols = symbols_of(fatbin);
  if (!symbols) {
    module.may_give_offsets = module.may_give_addresses = true;
    return;
  }
  for (const std::string& symbol : symbols->functions) {
    const std::string function = symbol.substr(symbol.rfind('$') + 1);
    if (function.contains("fusefft_detail6marker")) module.has_our_header = true;
    if (function.contains("fusefft_detail") || (function.starts_with("__") && !function.contains("_Z"))) continue;
    module.has_functions = true;
    if (!could_be_callback(function)) continue;
    module.may_give_offsets |= symbols->is_ptx || symbol.starts_with('$');
    module.may_give_addresses |= symbols->is_ptx || !symbol.starts_with('$');
  }
}

Module module_of(const std::byte* fatbin, const std::vector<const std::byte*>& parts) {
  Dl_info owner{};
  dladdr(fatbin, &owner);
  Module module{.library = owner.dli_fname, .library_base = owner.dli_fbase};
  add_functions(fatbin, module);
  if (module.has_functions) return module;
  for (const std::byte* part : parts) add_functions(part, module);  // the driver links PTX only as it loads it
  return module;
}

std::shared_ptr<const std::vector<Module>> find_modules() {
  Fatbins fatbins;
  const auto visit = [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
    if (!is_nvidias(object->dlpi_name)) add_fatbins(*object, *static_cast<Fatbins*>(found));
    return 0;
  };
  dl_iterate_phdr(visit, &fatbins);
  const auto modules = std::make_shared<std::vector<Module>>();
  for (const auto& [fatbin, parts] : fatbins) modules->push_back(module_of(fatbin, parts));
  return modules;
}

}  // namespace

std::shared_ptr<const std::vector<Module>> loaded_modules() {
  static auto* const latest =
      new SharedCache<const std::vector<Module>>(1);  // never destroyed: plans may be made at exit
  return latest->get(std::to_string(loader_changes()), find_modules);
}

}  // namespace fusefft::cufft
