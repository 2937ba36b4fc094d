#include "cufft/handle_table.hpp"

#include <limits>
#include <unordered_map>

#include "cufft/status.hpp"

namespace fusefft::cufft {
namespace {

struct Table {
  std::mutex mutex;
  std::unordered_map<cufftHandle, std::shared_ptr<Handle>> handles;
  /// Far from NVIDIA's numbers, so that in a process with both libraries a stray handle is refused and runs no other
  /// plan.
  cufftHandle last = 1 << 30;

  auto find(cufftHandle number) {
    const auto found = handles.find(number);
    if (found == handles.end()) {
      refuse(CUFFT_INVALID_PLAN, "handle {} was never created, or has been destroyed.", number);
    }
    return found;
  }
};

Table& table() {
  static auto* const instance = new Table;  // never destroyed: static destructors of the program destroy plans
  return *instance;
}

}  // namespace

cufftHandle create_handle() {
  require_gpu();  // cuFFT, too, reports a missing GPU here
  Table& all = table();
  const std::scoped_lock lock(all.mutex);
  auto handle = std::make_shared<Handle>();
  do {
    all.last = all.last % std::numeric_limits<cufftHandle>::max() + 1;
  } while (!all.handles.try_emplace(all.last, handle).second);
  return all.last;
}

std::shared_ptr<Handle> find_handle(cufftHandle number) {
  const std::scoped_lock lock(table().mutex);
  return table().find(number)->second;
}

void destroy_handle(cufftHandle number) {
  std::shared_ptr<Handle> handle;  // destroyed after the lock is released, since freeing memory waits for the GPU
  const std::scoped_lock lock(table().mutex);
  handle = std::move(table().handles.extract(table().find(number)).mapped());
}

}  // namespace fusefft::cufft
