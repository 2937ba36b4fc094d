#include "cli/cache.hpp"

#include <algorithm>

#include <fusefft/cache.hpp>

#include "cli/files.hpp"
#include "cli/shapes.hpp"
#include "support/text.hpp"

namespace fusefft::cli {

void print_cache_info() {
  const CacheInfo info = cache_info();
  if (info.folder.empty()) stop("there is no cache, since there is no home folder. Set FUSEFFT_CACHE_DIR.");
  print("{}: {} entries, {:.1f} of {} MiB\n", info.folder, info.entries, static_cast<double>(info.bytes) / (1 << 20),
        info.most_bytes >> 20);
}

void empty_cache() {
  clear_cache();
  if (const CacheInfo info = cache_info(); info.entries > 0) {
    stop("{} entries remain in {}. It is read-only, or another process is writing to it.", info.entries, info.folder);
  }
  print_cache_info();
}

void warm_cache_for(const std::filesystem::path& shapes, const std::string& gpu) {
  std::vector<Problem> problems;
  std::ranges::transform(read_shapes(shapes), std::back_inserter(problems), &ShapeRow::problem);
  for (const bool overwrites : {true, false}) warm_cache(problems, {.may_overwrite_input = overwrites}, gpu);
  print_cache_info();
}

}  // namespace fusefft::cli
