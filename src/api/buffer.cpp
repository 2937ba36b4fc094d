#include <fusefft/buffer.hpp>

#include <cstdint>

#include "api/backends.hpp"
#include "support/fail.hpp"

namespace fusefft {
namespace {

/// Keeps the back end with the memory, so that copies run in its context whichever one is current.
struct Owner {
  std::shared_ptr<Backend> backend;
  std::shared_ptr<void> memory;

  void operator()(void* /*address*/) { memory.reset(); }
};

void copy(const std::shared_ptr<void>& address, std::size_t bytes, void* to, const void* from, std::size_t host_bytes,
          Stream stream) {
  if (host_bytes != bytes) {
    fail(ErrorCode::invalid_argument, "cannot copy between {} bytes on the host and a buffer of {}. Make them equal.",
         host_bytes, bytes);
  }
  if (bytes > 0) std::get_deleter<Owner>(address)->backend->copy(to, from, bytes, stream);
}

}  // namespace

Memory::Memory(std::size_t count, std::size_t element_bytes, Device device) : device_(resolve(device)) {
  if (__builtin_mul_overflow(count, element_bytes, &bytes_) || bytes_ > PTRDIFF_MAX) {
    fail(ErrorCode::invalid_size, "cannot allocate {} elements of {} bytes: that is past any memory. Check the count.",
         count, element_bytes);
  }
  const std::shared_ptr<Backend> backend = backend_for(device_);
  if (bytes_ == 0) return;
  const std::shared_ptr<void> memory = backend->allocate(bytes_);
  address_ = {memory.get(), Owner{.backend = backend, .memory = memory}};
}

void Memory::write(Span<const std::byte> host, Stream stream) {
  copy(address_, bytes_, address(), host.data(), host.size(), stream);
}

void Memory::read(Span<std::byte> host, Stream stream) const {
  copy(address_, bytes_, host.data(), address(), host.size(), stream);
}

}  // namespace fusefft
