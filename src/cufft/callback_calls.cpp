#include "cufft/handle_table.hpp"
#include "cufft/status.hpp"

using namespace fusefft::cufft;

cufftResult cufftXtSetJITCallback(cufftHandle plan, const char* name, const void* code, std::size_t code_size,
                                  cufftXtCallbackType type, void** info) {
  return status_of(__func__,
                   [&] { find_handle(plan)->set_linked_callback(linked_callback(type, name, code, code_size, info)); });
}

cufftResult cufftXtSetCallback(cufftHandle plan, void** function, cufftXtCallbackType type, void** info) {
  return status_of(__func__, [&] { find_handle(plan)->set_pointer_callback(type, function, info); });
}

cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type) {
  return status_of(__func__, [&] { find_handle(plan)->clear_callback(type); });
}

cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, std::size_t bytes) {
  return status_of(__func__, [&] { find_handle(plan)->set_callback_shared_size(type, bytes); });
}
