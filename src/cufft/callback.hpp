// The callback on one side of a handle.
#pragma once

#include <memory>

#include <cufftXt.h>
#include <fusefft/problem.hpp>

namespace fusefft::cufft {

inline constexpr int most_callback_shared_bytes = 16 << 10;

struct Callback {
  cufftXtCallbackType type = CUFFT_CB_UNDEFINED;  ///< Undefined if there is no callback.
  CallbackArguments arguments = {};
  std::shared_ptr<const LinkedCallback> linked = {};

  // Or, by pointer:
  void* function = nullptr;
  const fusefft_file* file = nullptr;
  int architecture = 0;  ///< That the file's kernel was compiled for.

  /// Enqueues the file's kernel.
  void relay(const Transfer& transfer) const;
};

Callback linked_callback(cufftXtCallbackType type, const char* name, const void* code, std::size_t size, void** info);
Callback pointer_callback(cufftXtCallbackType type, void** function, void** info);

/// @throws Refusal  If it is no type of callback.
bool is_store(cufftXtCallbackType type);

/// @throws Refusal  Unless the problem has elements of the callback's type on that side.
void check_fit(cufftXtCallbackType type, const Problem& problem);

}  // namespace fusefft::cufft
