#include "cufft/handle_table.hpp"
#include "cufft/status.hpp"

using namespace fusefft::cufft;

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return status_of(__func__, [&] { find_handle(plan)->set_stream(stream); });
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int enabled) {
  return status_of(__func__, [&] { find_handle(plan)->set_auto_allocation(enabled != 0); });
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* work_area) {
  return status_of(__func__, [&] { find_handle(plan)->set_work_area(work_area); });
}

cufftResult cufftXtSetWorkAreaPolicy(cufftHandle plan, cufftXtWorkAreaPolicy policy, std::size_t* /*size*/) {
  return status_of(__func__, [&] {
    const std::shared_ptr<Handle> handle = find_handle(plan);
    if (policy != CUFFT_WORKAREA_MINIMAL) {
      refuse(CUFFT_NOT_SUPPORTED, "policy {} is reserved. Pass CUFFT_WORKAREA_MINIMAL.", static_cast<int>(policy));
    }
    handle->replan_without_work_area();
  });
}

cufftResult cufftSetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long value) {
  return status_of(__func__, [&] { find_handle(plan)->set_property(property, value); });
}

cufftResult cufftGetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long* value) {
  return status_of(__func__, [&] { required(value, "value") = find_handle(plan)->property(property); });
}

cufftResult cufftResetPlanProperty(cufftHandle plan, cufftProperty property) {
  return status_of(__func__, [&] { find_handle(plan)->set_property(property, std::nullopt); });
}
