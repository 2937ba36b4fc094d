// Any bytes as an entry of the disk cache, and as the result of a search in one.
#include <cstdlib>

#include "gpu/disk_cache.hpp"
#include "outcome.hpp"
#include "planner/trip_bytes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fusefft;
  using gpu::DiskCache;
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  if (const auto value = DiskCache::value_of("key", bytes); value && DiskCache::entry_of("key", *value) != bytes)
    std::abort();

  fuzz::was_accepted = DiskCache::value_of("key", bytes).has_value();

  std::string entry = DiskCache::entry_of("key", bytes);
  if (DiskCache::value_of("key", entry) != bytes) std::abort();
  entry[size == 0 ? 0 : std::size_t{data[0]} * 31 % entry.size()] ^= 1;
  if (DiskCache::value_of("key", entry)) std::abort();

  if (auto trips = planner::trips_from_bytes(bytes); trips && planner::to_bytes(std::move(*trips)).size() != size)
    std::abort();
  return 0;
}
