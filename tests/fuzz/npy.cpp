// Any bytes as a .npy file.
#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>

#include "cli/npy.hpp"
#include "outcome.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("npy", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) std::abort();
  try {
    fusefft::cli::NpyFile array("/proc/self/fd/" + std::to_string(file));
    const std::int64_t count = fusefft::product(array.shape());
    if (std::ssize(array.values<float>(0, count, true)) != 2 * count) std::abort();
    if (!array.shape().empty() && std::ssize(array.rows<double>(0, array.shape().front(), true)) != 2 * count)
      std::abort();
    fusefft::fuzz::was_accepted = true;
  } catch (const std::runtime_error& error) {
    if (!std::string_view(error.what()).starts_with("cannot read")) std::abort();
  }
  return 0;
}
