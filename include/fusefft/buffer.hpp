#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <fusefft/device.hpp>
#include <fusefft/export.hpp>
#include <fusefft/span.hpp>

namespace fusefft {

/// Uninitialised memory on one device, freed with the object. `Buffer` is the typed form.
class FUSEFFT_EXPORT Memory {
 public:
  /// @throws Error  If the device is unusable or has too little memory.
  Memory(std::size_t count, std::size_t element_bytes, Device device);
  Memory(Memory&& other) noexcept { *this = std::move(other); }
  Memory& operator=(Memory&& other) noexcept {
    address_ = std::move(other.address_);
    bytes_ = std::exchange(other.bytes_, 0);
    device_ = other.device_;
    return *this;
  }

  void* address() const { return address_.get(); }
  std::size_t bytes() const { return bytes_; }
  /// `cuda` or `cpu`.
  Device device() const { return device_; }

  /// Both copy the whole of the memory, after the work already on `stream`, and return when the copy is done.
  /// @throws Error  If `host` has another size.
  void write(Span<const std::byte> host, Stream stream = nullptr);
  void read(Span<std::byte> host, Stream stream = nullptr) const;

 private:
  std::shared_ptr<void> address_;
  std::size_t bytes_ = 0;
  Device device_ = Device::cpu;
};

/// An array of `T` on the GPU or the CPU.
template <class T>
class Buffer : public Memory {
 public:
  explicit Buffer(std::size_t size, Device device = Device::automatic) : Memory(size, sizeof(T), device) {}
  explicit Buffer(Span<const T> values, Device device = Device::automatic) : Buffer(values.size(), device) {
    assign(values);
  }

  T* data() { return static_cast<T*>(address()); }
  const T* data() const { return static_cast<const T*>(address()); }
  std::size_t size() const { return bytes() / sizeof(T); }

  void assign(Span<const T> values, Stream stream = nullptr) {
    write({reinterpret_cast<const std::byte*>(values.data()), values.size() * sizeof(T)}, stream);
  }

  /// Waits for the work on `stream` and returns the contents.
  std::vector<T> to_vector(Stream stream = nullptr) const {
    std::vector<T> values(size());
    read({reinterpret_cast<std::byte*>(values.data()), values.size() * sizeof(T)}, stream);
    return values;
  }
};

template <class T>
Buffer(const std::vector<T>&, Device = Device::automatic) -> Buffer<T>;

}  // namespace fusefft
