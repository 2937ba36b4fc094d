// How a transform on the GPU gets at the elements of its input or its output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include <fusefft/device.hpp>
#include <fusefft/span.hpp>

namespace fusefft {

/// The format of each real in memory. Results are rounded once, after scaling. A `Problem` takes the 16-bit floats with
/// `Precision::float32`. A `Pipeline` takes them with either precision, and reads integers too, as they are.
enum class Storage { full, float16, bfloat16, int8, int16 };

/// A device function that is linked into the kernels and called once for each element, in place of the read or write:
///
///     T load(void* input, unsigned long long offset, void* info, void* shared);
///     void store(void* output, unsigned long long offset, T value, void* info, void* shared);
///
/// `T` is float, float2, double or double2, and `offset` counts elements from the pointer given at execution.
struct LinkedCallback {
  std::string name;  ///< As in the source, with its namespace if it has one.
  std::string code;  ///< LTO-IR, bare or in a fatbin.
  int most_shared_bytes = 0;
};

/// What an execution passes on to a callback.
struct CallbackArguments {
  void* info = nullptr;
  int shared_bytes = 0;  ///< For each block. With 0, `shared` is null.
};

/// Elements to be moved between the caller's array and a packed one.
struct Transfer {
  struct Extent {
    std::int64_t length = 1;
    std::int64_t stride = 0;
  };

  void* data = nullptr;        ///< The pointer given at execution.
  std::int64_t start = 0;      ///< The offset of the first element.
  Span<const Extent> extents;  ///< Of the caller's array, in the order of the packed one, fastest first.
  void* packed = nullptr;
  CallbackArguments arguments;
  Stream stream = nullptr;
};

/// Enqueues a kernel of the caller's own that carries out a transfer. It serves callbacks that cannot be linked.
using Relay = std::function<void(const Transfer&)>;

/// Set one member at most. Memory behind a callback or a relay is never touched, so its pointer may be anything.
struct Access {
  Storage storage = Storage::full;
  std::shared_ptr<const LinkedCallback> callback = {};
  Relay relay = {};

  bool is_indirect() const { return callback || relay; }
  bool is_plain() const { return storage == Storage::full && !is_indirect(); }
};

}  // namespace fusefft
