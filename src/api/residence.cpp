#include "api/residence.hpp"

#include <cstdint>

#include "api/backends.hpp"
#include "support/log.hpp"

namespace fusefft {
namespace {

const char* device_name(Device device) { return device == Device::cuda ? "GPU" : "CPU"; }

}  // namespace

Residence::Residence(std::string description, Precision precision, const Options& options)
    : description_(std::move(description)),
      precision_(precision),
      device_(options.beside != nullptr ? options.beside->device() : resolve(options.device)),
      backend_(
          (options.beside != nullptr ? options.beside->residence().backend_ : backend_for(device_, options.threads))
              ->with_effort(resolve(options.effort))) {}

void Residence::set_work_area(std::size_t bytes, const Options& options) {
  work_bytes_ = bytes;
  if (options.own_work_area && bytes > 0) work_area_ = backend_->make_work_area(bytes, options.shares_work_area);
}

void Residence::check_pointer(const char* role, const void* pointer, std::int64_t alignment, Stream stream) const {
  if (pointer == nullptr) refuse("the {} is a null pointer. Allocate it first.", role);
  if (reinterpret_cast<std::intptr_t>(pointer) % alignment != 0) {
    refuse("the {} at {} is misaligned. Align it to {} bytes.", role, pointer, alignment);
  }
  if (!backend_->can_reach(pointer, stream)) {
    refuse("the {} at {} is not memory that {} can reach. Copy the data to the GPU, or plan for the CPU.", role,
           pointer, backend_->name());
  }
}

void Residence::check_data(const char* role, const void* pointer, std::int64_t element_bytes, bool is_real,
                           Stream stream) const {
  // A GPU moves a complex value in one access. The CPU takes it as two reals, which is how std::complex is aligned.
  check_pointer(role, pointer, device_ == Device::cuda || is_real ? element_bytes : element_bytes / 2, stream);
}

void Residence::check_buffer(const char* role, const Memory& memory, const Footprint& needed) const {
  if (memory.device() != device_) {
    refuse("the plan is on the {} and the {} on the {}. Make both on one device.", device_name(device_), role,
           device_name(memory.device()));
  }
  if (needed.begin < 0 || static_cast<std::size_t>(needed.end) > memory.bytes()) {
    refuse("its {} spans bytes {} to {}, but the buffer has {}. {}", role, needed.begin, needed.end, memory.bytes(),
           needed.begin < 0 ? "With negative strides, pass a pointer to the first element." : "Enlarge the buffer.");
  }
}

void Residence::check_apart(const Spread& input, const void* input_pointer, const Spread& output,
                            const void* output_pointer) const {
  if (provably_overlap(input, input_pointer, output, output_pointer)) {
    refuse("the output at {} overlaps the input at {} in part. Give it memory of its own.", output_pointer,
           input_pointer);
  }
}

void Residence::run(const std::shared_ptr<const Executor>& executor, const Call& call) const {
  backend_->keep_for_graph(call.stream, executor);
  if (work_bytes_ == 0 || call.work_area != nullptr) {
    if (work_bytes_ > 0) check_pointer("work area", call.work_area, complex_bytes(precision_), call.stream);
    executor->run(call);
  } else if (work_area_) {
    executor->may_use_work_area() ? work_area_->run(*executor, call) : executor->run(call);
  } else {
    fail(ErrorCode::no_work_area, "cannot execute a {}: it needs a work area of {} bytes and owns none. Pass one.",
         description_, work_bytes_);
  }
  if (logging()) log_line("executed a {} on {}", description_, backend_->name());
}

}  // namespace fusefft
