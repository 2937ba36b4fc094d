// NVIDIA does not publish the container's layout. Whatever does not match it is unreadable, which callers refuse.
#include "cufft/fatbin.hpp"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "support/library.hpp"

namespace fusefft::cufft {
namespace {

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t bytes;
};

struct ImageHeader {
  static constexpr std::uint16_t ptx = 1;
  static constexpr std::uint16_t cubin = 2;
  static constexpr std::uint64_t lz4 = 0x2000;
  static constexpr std::uint64_t zstd = 0x8000;

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t padded_bytes;
  std::uint32_t compressed_bytes;
  std::uint32_t unused[5];
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t uncompressed_bytes;
};

/// All zeros past the end.
template <class Value>
Value value_at(std::string_view bytes, std::size_t offset) {
  Value value{};
  if (offset <= bytes.size() && bytes.size() - offset >= sizeof(Value))
    std::memcpy(&value, &bytes[offset], sizeof(Value));
  return value;
}

/// Empty if it is damaged.
/// @throws Error  If it is compressed, and the library for that is missing.
std::string contents_of(std::string_view image) {
  const auto header = value_at<ImageHeader>(image, 0);
  const std::string_view stored = image.substr(header.header_bytes);
  if ((header.flags & (ImageHeader::lz4 | ImageHeader::zstd)) == 0) return std::string(stored);
  const bool is_zstd = (header.flags & ImageHeader::zstd) != 0;
  const Library library({is_zstd ? "libzstd.so.1" : "liblz4.so.1"}, ErrorCode::missing_dependency, "Install it.",
                        "read the program's device code");
  std::string whole(header.uncompressed_bytes, '\0');
  const std::size_t bytes =
      is_zstd
          ? library.function<std::size_t (*)(void*, std::size_t, const void*, std::size_t)>("ZSTD_decompress")(
                whole.data(), whole.size(), stored.data(), header.compressed_bytes)
          : library.function<int (*)(const char*, char*, int, int)>("LZ4_decompress_safe")(
                stored.data(), whole.data(), static_cast<int>(header.compressed_bytes), static_cast<int>(whole.size()));
  return bytes == whole.size() ? whole : std::string();
}

std::vector<std::string> functions_in_cubin(std::string_view cubin) {
  constexpr unsigned char is_kernel = 0x10;
  const auto file = value_at<Elf64_Ehdr>(cubin, 0);
  const auto section = [&](std::size_t index) {
    return value_at<Elf64_Shdr>(cubin, file.e_shoff + index * sizeof(Elf64_Shdr));
  };
  std::vector<std::string> names;
  for (std::size_t index = 0; index < file.e_shnum; ++index) {
    const Elf64_Shdr table = section(index);
    for (std::size_t at = 0; table.sh_type == SHT_SYMTAB && at < table.sh_size; at += sizeof(Elf64_Sym)) {
      const auto symbol = value_at<Elf64_Sym>(cubin, table.sh_offset + at);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || (symbol.st_other & is_kernel) != 0 || symbol.st_size == 0)
        continue;
      const std::string_view name = cubin.substr(section(table.sh_link).sh_offset + symbol.st_name);
      names.emplace_back(name.substr(0, name.find('\0')));
    }
  }
  return names;
}

/// Each is declared on one line, as `.func (result) name`, and with `.extern` before that if it is defined elsewhere.
std::vector<std::string> functions_in_ptx(std::string_view ptx) {
  std::vector<std::string> names;
  for (std::size_t at = ptx.find(".func "); at != std::string_view::npos; at = ptx.find(".func ", at + 1)) {
    if (ptx.substr(0, at).ends_with(".extern ")) continue;
    std::string_view line = ptx.substr(at, ptx.find('\n', at) - at);
    line = line.substr(0, line.find_last_not_of("() ") + 1);
    names.emplace_back(line.substr(line.rfind(' ') + 1));
  }
  return names;
}

}  // namespace

bool is_fatbin(const std::byte* address) {
  const auto header = value_at<FatbinHeader>({reinterpret_cast<const char*>(address), sizeof(FatbinHeader)}, 0);
  return header.magic == 0xba55ed50;
}

std::optional<FatbinSymbols> symbols_of(const std::byte* fatbin) {
  const auto* start = reinterpret_cast<const char*>(fatbin);
  const auto header = value_at<FatbinHeader>({start, sizeof(FatbinHeader)}, 0);
  std::string_view ptx;
  // Every image is of the same source, so the first cubin will do.
  for (std::string_view rest(start + header.header_bytes, header.bytes); !rest.empty();) {
    const auto entry = value_at<ImageHeader>(rest, 0);
    const std::string_view image = rest.substr(0, entry.header_bytes + entry.padded_bytes);
    if (entry.header_bytes < sizeof(ImageHeader) || entry.header_bytes > image.size()) return std::nullopt;
    rest.remove_prefix(image.size());
    if (entry.kind == ImageHeader::ptx) ptx = image;
    if (entry.kind != ImageHeader::cubin) continue;
    const std::string cubin = contents_of(image);
    if (!cubin.starts_with(ELFMAG)) return std::nullopt;
    return FatbinSymbols{.functions = functions_in_cubin(cubin)};
  }
  if (ptx.empty()) return FatbinSymbols{};  // nothing that a driver can load
  const std::string text = contents_of(ptx);
  if (!text.contains(".version")) return std::nullopt;
  return FatbinSymbols{.functions = functions_in_ptx(text), .is_ptx = true};
}

}  // namespace fusefft::cufft
